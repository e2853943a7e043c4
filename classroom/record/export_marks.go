package record

import (
	"context"
	"database/sql"
	"errors"
	"time"
)

type mark struct {
	Points     float64    `json:"points"`
	OutOf      float64    `json:"out_of"`
	Items      []markItem `json:"items,omitempty"`
	Adjustment float64    `json:"adjustment,omitempty"`
	Note       string     `json:"note,omitempty"`
	By         string     `json:"by,omitempty"`
	At         time.Time  `json:"at"`
}

type markItem struct {
	Title  string  `json:"title"`
	Points float64 `json:"points"`
}

type secondLook struct {
	Reason     string    `json:"reason"`
	AskedAt    time.Time `json:"asked_at"`
	Answer     string    `json:"answer,omitempty"`
	By         string    `json:"by,omitempty"`
	AnsweredAt time.Time `json:"answered_at,omitzero"`
}

// addMarking gives a submission its mark and second looks. While marks are held, it gets the student's own words alone.
func (a *Archive) addMarking(ctx context.Context, s *submitted, held bool) error {
	asked, err := a.q.ListSecondLooks(ctx, s.ID)
	if err != nil {
		return err
	}
	for _, row := range asked {
		look := secondLook{Reason: row.Reason, AskedAt: moment(row.AskedAt)}
		if !held {
			look.Answer, look.By, look.AnsweredAt = row.Answer, row.Author.String, optionalMoment(row.AnsweredAt)
		}
		s.SecondLooks = append(s.SecondLooks, look)
	}
	if held {
		s.MarkWithheld, a.holdingMarks = true, true
		return nil
	}
	row, err := a.q.FindMark(ctx, s.ID)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	s.Mark = &mark{Points: row.Points, OutOf: row.OutOf, Adjustment: row.Adjustment, Note: row.Note, By: row.Author.String, At: moment(row.MarkedAt)}
	items, err := a.q.ListTicked(ctx, s.ID)
	for _, item := range items {
		s.Mark.Items = append(s.Mark.Items, markItem(item))
	}
	return err
}
