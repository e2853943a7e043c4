package authoring

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/grader"
)

// maxHistory is the most versions that a State lists.
const maxHistory = 100

// State is where an exercise stands.
type State struct {
	Entry
	// Check is the newest version's, or nil if it has had none.
	Check *grader.ExerciseCheck `json:"check"`
	// Outdated counts the submissions whose results come from before the published version.
	Outdated int64 `json:"outdated"`
	// History starts with the newest version.
	History []Revision `json:"history"`
}

// Revision says where a version came from.
type Revision struct {
	Number int64     `json:"number"`
	At     time.Time `json:"at"`
	Author string    `json:"author"`
	// Means is "editor", "upload", or empty for a version that was installed or copied.
	Means string `json:"means"`
}

// State returns where an exercise stands, to staff.
func (l *Library) State(ctx context.Context, who account.Person, courseID int64, slug string) (State, error) {
	e, err := l.Find(ctx, who, courseID, slug)
	if err != nil {
		return State{}, err
	}
	return l.state(ctx, e)
}

func (l *Library) state(ctx context.Context, e Entry) (State, error) {
	q, s := query.New(l.db), State{Entry: e}
	report, err := q.FindCheck(ctx, e.row.VersionID)
	if err == nil {
		err = json.Unmarshal([]byte(report), &s.Check)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return State{}, err
	}
	if s.Outdated, err = q.CountOutdated(ctx, e.row.ID); err != nil {
		return State{}, err
	}
	rows, err := q.ListVersions(ctx, query.ListVersionsParams{ExerciseID: e.row.ID, Most: maxHistory})
	for _, row := range rows {
		s.History = append(s.History, Revision{Number: row.Number, At: time.UnixMilli(row.CreatedAt).UTC(), Author: row.Author.String, Means: row.Means.String})
	}
	return s, err
}
