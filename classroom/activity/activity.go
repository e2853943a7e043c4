// Package activity keeps a person's latest runs and tries of each exercise, for
// the live class and for replay. It checks nobody's rights: its callers do.
package activity

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"sparkler/classroom/activity/internal/query"
	"sparkler/classroom/db"
)

// The limits on what is kept.
const (
	// MaxEvents is for one person and exercise. The oldest make room.
	MaxEvents = 500
	// MaxDetail is in bytes.
	MaxDetail = 16 << 10
	// MaxSummary is in characters.
	MaxSummary = 200
)

// pruneStep is how many events one write deletes.
const pruneStep = 200

// Kind is what a person did.
type Kind string

// The kinds of event.
const (
	Run Kind = "run"
	// Try is a run of the visible tests, which is no submission.
	Try Kind = "try"
)

// Event is one run or try. Its person gets to see all of it, so nothing in it
// may come from a hidden test.
type Event struct {
	PersonID   int64     `json:"-"`
	ExerciseID int64     `json:"-"`
	Kind       Kind      `json:"kind"`
	At         time.Time `json:"at"`
	OK         bool      `json:"ok"`
	// Summary is cut to its first line, and to MaxSummary.
	Summary string `json:"summary"`
	// Detail is the caller's own. Replay shows its field "output", if that is a string.
	Detail json.RawMessage `json:"detail,omitempty"`
}

// Record stores an event. One without a time happens now.
func Record(ctx context.Context, d *db.DB, e Event) error {
	switch {
	case e.Kind != Run && e.Kind != Try:
		return fmt.Errorf("%q is not a kind of activity", e.Kind)
	case len(e.Detail) > MaxDetail:
		return fmt.Errorf("the detail of a %s has %d bytes, and may have %d", e.Kind, len(e.Detail), MaxDetail)
	case len(e.Detail) > 0 && !json.Valid(e.Detail):
		return fmt.Errorf("the detail of a %s is not JSON", e.Kind)
	}
	if e.At.IsZero() {
		e.At = d.Now()
	}
	row := query.CreateEventParams{
		PersonID: e.PersonID, ExerciseID: e.ExerciseID, Kind: string(e.Kind), CreatedAt: e.At.UnixMilli(),
		Summary: oneLine(e.Summary), Detail: string(e.Detail),
	}
	if e.OK {
		row.Ok = 1
	}
	return d.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if err := q.CreateEvent(ctx, row); err != nil {
			return err
		}
		return q.DeleteSurplus(ctx, query.DeleteSurplusParams{PersonID: e.PersonID, ExerciseID: e.ExerciseID, Kept: MaxEvents})
	})
}

func oneLine(text string) string {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	line := []rune(strings.TrimSpace(first))
	if len(line) > MaxSummary {
		line = append(line[:MaxSummary-1], '…')
	}
	return string(line)
}

// Latest returns each person's last perPerson events in an exercise from since on, oldest first.
func Latest(ctx context.Context, d *db.DB, exerciseID int64, since time.Time, perPerson int) ([]Event, error) {
	q := query.New(d)
	people, err := q.ListPeople(ctx, query.ListPeopleParams{ExerciseID: exerciseID, Since: since.UnixMilli()})
	if err != nil {
		return nil, err
	}
	var events []Event
	for _, id := range people {
		own, err := list(ctx, q, query.ListLatestParams{PersonID: id, ExerciseID: exerciseID, Since: since.UnixMilli(), Most: int64(max(perPerson, 0))})
		if err != nil {
			return nil, err
		}
		events = append(events, own...)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.At.UnixMilli(), b.At.UnixMilli()) })
	return events, nil
}

// Of returns all of one person's events in an exercise, oldest first.
func Of(ctx context.Context, d *db.DB, personID, exerciseID int64) ([]Event, error) {
	return list(ctx, query.New(d), query.ListLatestParams{PersonID: personID, ExerciseID: exerciseID, Since: math.MinInt64, Most: math.MaxInt64})
}

func list(ctx context.Context, q *query.Queries, which query.ListLatestParams) ([]Event, error) {
	rows, err := q.ListLatest(ctx, which)
	events := make([]Event, len(rows))
	for i, row := range rows {
		events[len(rows)-1-i] = Event{
			PersonID: which.PersonID, ExerciseID: which.ExerciseID, Kind: Kind(row.Kind), At: time.UnixMilli(row.CreatedAt).UTC(),
			OK: row.Ok == 1, Summary: row.Summary, Detail: json.RawMessage(row.Detail),
		}
	}
	return events, err
}

// Prune deletes the events from before cutoff, in small writes, and counts them.
func Prune(ctx context.Context, d *db.DB, cutoff time.Time) (total int64, err error) {
	for {
		var deleted int64
		err := d.Write(ctx, func(tx *db.Tx) (err error) {
			deleted, err = query.New(tx).DeleteOld(ctx, query.DeleteOldParams{Cutoff: cutoff.UnixMilli(), Most: pruneStep})
			return err
		})
		if err != nil {
			return total, err
		}
		if total += deleted; deleted < pruneStep {
			return total, nil
		}
	}
}
