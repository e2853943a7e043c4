package record

import (
	"context"
	"encoding/json"
	"time"

	"sparkler/classroom/record/internal/query"
)

func (a *Archive) addExams(ctx context.Context) (err error) {
	type sitting struct {
		Exam      string    `json:"exam"`
		StartedAt time.Time `json:"started_at"`
		EndsAt    time.Time `json:"ends_at"`
		Ending    string    `json:"ending,omitempty"`
		Address   string    `json:"address"`
	}
	type late struct {
		Exercise  string          `json:"exercise"`
		TypedAt   time.Time       `json:"typed_at"`
		ArrivedAt time.Time       `json:"arrived_at"`
		Address   string          `json:"address"`
		Decision  string          `json:"decision"`
		Files     json.RawMessage `json:"files"`
	}
	var all struct {
		ExtraTime int64     `json:"extra_time_percent"`
		Sittings  []sitting `json:"sittings,omitempty"`
		Collected []int64   `json:"collected_submissions,omitempty"`
		Late      []late    `json:"late_edits,omitempty"`
	}
	at := a.Student.place()
	if all.ExtraTime, err = a.q.FindExtraTime(ctx, query.FindExtraTimeParams(at)); err != nil {
		return err
	}
	if all.Collected, err = a.q.ListCollected(ctx, query.ListCollectedParams(at)); err != nil {
		return err
	}
	sittings, err := a.q.ListSittings(ctx, query.ListSittingsParams(at))
	if err != nil {
		return err
	}
	for _, row := range sittings {
		all.Sittings = append(all.Sittings, sitting{row.Title, moment(row.StartedAt), moment(row.EndsAt), row.Ending, row.Address})
	}
	work, err := a.q.ListLateWork(ctx, query.ListLateWorkParams(at))
	if err != nil {
		return err
	}
	for _, row := range work {
		all.Late = append(all.Late, late{row.Slug, moment(row.TypedAt), moment(row.ArrivedAt), row.Address, row.State, json.RawMessage(row.Files)})
	}
	return a.addJSON("exams.json", all)
}
