// Package audit keeps the log of what staff did that bears on a grade or a
// person. Each feature records its own actions, in the transaction that does them.
package audit

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/audit/internal/query"
	"sparkler/classroom/db"
)

// MaxListed is the most entries in one list.
const MaxListed = 200

// Event is something that was done.
type Event struct {
	CourseID int64
	ActorID  int64
	// SubjectID is the person whom it concerns, or 0.
	SubjectID int64
	// Action is a short, stable name, such as "override".
	Action string
	// Detail is a sentence with the old and the new value and the reason. It
	// names no student, so that erasing one leaves no trace in others' entries.
	Detail string
	At     time.Time
}

// Record adds an event to the log.
func Record(ctx context.Context, tx *db.Tx, e Event) error {
	return query.New(tx).Record(ctx, query.RecordParams{
		CourseID: e.CourseID, ActorID: sql.NullInt64{Int64: e.ActorID, Valid: e.ActorID != 0},
		SubjectID: e.SubjectID, Action: e.Action, Detail: e.Detail, Now: e.At.UnixMilli(),
	})
}

// Entry is an event in the log. A name is empty where there is nobody, or they were erased.
type Entry struct {
	Event
	ID                     int64
	ActorName, SubjectName string
}

// Filter picks entries to list.
type Filter struct {
	CourseID int64
	// SubjectID is 0 for everybody.
	SubjectID int64
	// Before, unless 0, continues a list after the entry with that ID.
	Before int64
}

// List returns up to MaxListed of a course's entries, newest first, and none to anybody but its staff.
func List(ctx context.Context, d *db.DB, who account.Person, f Filter) ([]Entry, error) {
	rows, err := query.New(d).ListEntries(ctx, query.ListEntriesParams{
		Viewer: who.ID, CourseID: f.CourseID, SubjectID: f.SubjectID, Before: cmp.Or(f.Before, math.MaxInt64), Most: MaxListed,
	})
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry{
			Event: Event{
				CourseID: row.CourseID, ActorID: row.ActorID.Int64, SubjectID: row.SubjectID.Int64,
				Action: row.Action, Detail: row.Detail, At: time.UnixMilli(row.CreatedAt),
			},
			ID: row.ID, ActorName: row.ActorName.String, SubjectName: row.SubjectName.String,
		}
	}
	return entries, err
}
