package record

import (
	"context"
	"time"

	"sparkler/classroom/record/internal/query"
)

func (a *Archive) addMessages(ctx context.Context) error {
	type message struct {
		Exercise string    `json:"exercise"`
		At       time.Time `json:"at"`
		By       string    `json:"by,omitempty"`
		About    string    `json:"about,omitempty"`
		Text     string    `json:"text"`
		ReadAt   time.Time `json:"read_at,omitzero"`
	}
	rows, err := a.q.ListMessages(ctx, query.ListMessagesParams(a.Student.place()))
	if err != nil {
		return err
	}
	messages := make([]message, len(rows))
	for i, row := range rows {
		messages[i] = message{row.Slug, moment(row.CreatedAt), row.Author.String, row.About, row.Body, optionalMoment(row.ReadAt)}
	}
	return a.addJSON("messages.json", messages)
}
