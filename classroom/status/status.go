// Package status tells an operator how the server stands: what waits, what is
// stuck, and how much room is left. It spans all courses and asks for no rights,
// so its callers admit administrators alone. It changes nothing.
package status

import (
	"context"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/status/internal/query"
	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// Source is where the figures come from.
type Source struct {
	DB        *db.DB
	Pool      *pool.Pool
	Isolation vmm.Isolation
	Version   string
	// Workers is nil for a server that takes none.
	Workers *fleet.Fleet
}

// Report is the server at one moment.
type Report struct {
	Version   string
	Isolation vmm.Isolation
	Pool      pool.Stats
	Disk      db.Disk
	// Queued counts the submissions that wait or are being graded, and OldestWait is the age of the oldest.
	Queued     int
	OldestWait time.Duration
	// Held has the submissions that could not be graded, and Undelivered the
	// grades that are due to an LMS and have not reached it.
	Held, Undelivered Backlog
	// Workers is nil for a server that takes none. Otherwise Pool is of this host alone, which runs no code if WorkersOnly.
	Workers     []fleet.Status
	WorkersOnly bool
}

// Backlog has the courses in which something is stuck.
type Backlog []Stuck

// Stuck is one course's part of a Backlog.
type Stuck struct {
	CourseID int64
	Title    string
	// Failing counts those of Count that have been tried, and Problem is why one of them failed.
	Count, Failing int
	Problem        string
}

// Totals adds up all courses.
func (b Backlog) Totals() (count, failing int) {
	for _, s := range b {
		count, failing = count+s.Count, failing+s.Failing
	}
	return count, failing
}

// Read returns the present state.
func (s Source) Read(ctx context.Context) (r Report, err error) {
	r = Report{Version: s.Version, Isolation: s.Isolation, Pool: s.Pool.Stats()}
	if s.Workers != nil {
		r.Workers, r.WorkersOnly, r.Pool = s.Workers.Workers(), !s.Workers.HasStandby(), s.Workers.StandbyStats()
	}
	if r.Disk, err = s.DB.Disk(); err != nil {
		return Report{}, err
	}
	read := query.New(s.DB)
	queue, err := read.MeasureQueue(ctx)
	if err != nil {
		return Report{}, err
	}
	if r.Queued = int(queue.Queued); r.Queued > 0 {
		r.OldestWait = max(0, s.DB.Now().Sub(time.UnixMilli(queue.Oldest)))
	}
	held, err := read.CountHeld(ctx)
	if err != nil {
		return Report{}, err
	}
	for _, row := range held {
		r.Held = append(r.Held, Stuck{CourseID: row.ID, Title: row.Title, Count: int(row.Held)})
	}
	owed, err := read.CountUndelivered(ctx)
	for _, row := range owed {
		r.Undelivered = append(r.Undelivered, Stuck{CourseID: row.ID, Title: row.Title, Count: int(row.Waiting), Failing: int(row.Failing), Problem: row.Problem})
	}
	return r, err
}
