package record

import (
	"context"
	"time"

	"sparkler/classroom/record/internal/query"
)

// addTraces leaves out the steps, which hold what the tutor withheld.
func (a *Archive) addTraces(ctx context.Context) error {
	type use struct {
		Kind   string    `json:"kind"`
		Title  string    `json:"title"`
		Model  string    `json:"model"`
		At     time.Time `json:"at"`
		Tokens int64     `json:"tokens"`
	}
	rows, err := a.q.ListTraces(ctx, query.ListTracesParams(a.Student.place()))
	if err != nil || len(rows) == 0 {
		return err
	}
	uses := make([]use, len(rows))
	for i, row := range rows {
		uses[i] = use{row.Kind, row.Title, row.Model, moment(row.BeganAt), row.InputTokens + row.OutputTokens}
	}
	return a.addJSON("assistant.json", uses)
}
