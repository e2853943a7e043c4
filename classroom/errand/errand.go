// Package errand runs long work for a course's staff in the background, and keeps
// what it has come to, so that they can leave the page. An errand is its asker's
// alone. What it does is left to the packages under assistant.
package errand

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/errand/internal/query"
)

const (
	// MaxRequest is the most characters in a request.
	MaxRequest = 2000
	// maxRunning is the most errands of one kind that a person has running, and maxKept the most that they keep in a course.
	maxRunning = 2
	maxKept    = 50
	patience   = 20 * time.Minute
)

// Kind is what errands are for.
type Kind string

// The kinds.
const (
	Drafting Kind = "drafting"
	Inquiry  Kind = "inquiry"
)

// State is how far an errand has come.
type State string

// The states.
const (
	Running State = "running"
	Done    State = "done"
	Failed  State = "failed"
)

// Errand is a request with what it has come to.
type Errand[Report any] struct {
	ID, CourseID int64
	Request      string
	Started      time.Time
	State        State
	// Failure says why it Failed.
	Failure string
	Report  Report
}

// Work does an errand, and calls keep whenever it has more to report. It ends if that fails.
type Work[Report any] func(ctx context.Context, request string, keep func(Report) error) error

// Desk keeps the errands of one kind. A server has one of each, since it also knows which are running.
type Desk[Report any] struct {
	db      *db.DB
	courses *course.Catalog
	crew    *Crew
	kind    Kind

	mu      sync.Mutex
	running map[int64]job
}

type job struct {
	personID int64
	stop     func()
}

// NewDesk returns a desk whose work is done by crew.
func NewDesk[Report any](d *db.DB, courses *course.Catalog, crew *Crew, kind Kind) *Desk[Report] {
	return &Desk[Report]{db: d, courses: courses, crew: crew, kind: kind, running: map[int64]job{}}
}

// Start begins work for one of a course's staff, and returns the errand's id.
func (d *Desk[Report]) Start(ctx context.Context, who account.Person, courseID int64, request string, work Work[Report]) (id int64, err error) {
	in, err := d.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	if request = strings.TrimSpace(strings.ReplaceAll(request, "\r\n", "\n")); request == "" || utf8.RuneCountInString(request) > MaxRequest {
		return 0, classroom.Errorf(classroom.Invalid, "Say what you want, in at most %d characters.", MaxRequest)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	own := 0
	for _, j := range d.running {
		if j.personID == who.ID {
			own++
		}
	}
	if own >= maxRunning {
		return 0, classroom.Errorf(classroom.Throttled, "You have %d of these running already. Wait for one, or stop it.", own)
	}
	err = d.db.Write(ctx, func(tx *db.Tx) (err error) {
		q, kind := query.New(tx), string(d.kind)
		if id, err = q.CreateErrand(ctx, query.CreateErrandParams{CourseID: in.ID, PersonID: who.ID, Kind: kind, Request: request, Now: d.db.Now().UnixMilli()}); err != nil {
			return err
		}
		return q.DropOlder(ctx, query.DropOlderParams{PersonID: who.ID, CourseID: in.ID, Kind: kind, Kept: maxKept})
	})
	if err != nil {
		return 0, err
	}
	stop, err := d.crew.Go(patience, func(ctx context.Context) error {
		return work(ctx, request, func(r Report) error { return d.keep(context.WithoutCancel(ctx), id, r) })
	}, func(failure string) { d.end(id, failure) })
	if err == nil {
		d.running[id] = job{who.ID, stop}
	}
	return id, err
}

var errNoErrand = classroom.Errorf(classroom.NotFound, "You have asked for no such thing, or it is no longer kept.")

func (d *Desk[Report]) keep(ctx context.Context, id int64, r Report) error {
	text, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return d.db.Write(ctx, func(tx *db.Tx) error {
		changed, err := query.New(tx).SetReport(ctx, query.SetReportParams{ID: id, Report: string(text)})
		if err == nil && changed == 0 {
			return errNoErrand
		}
		return err
	})
}

func (d *Desk[Report]) end(id int64, failure string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.running, id)
	ctx, row := context.Background(), query.EndErrandParams{ID: id, State: string(Done), Failure: failure}
	if failure != "" {
		row.State = string(Failed)
	}
	if err := d.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).EndErrand(ctx, row) }); err != nil {
		d.crew.log.Error("the end of an errand was not stored", "errand", id, "error", err)
	}
}

// Get returns one of the asker's errands, while they are of its course's staff.
func (d *Desk[Report]) Get(ctx context.Context, who account.Person, id int64) (none Errand[Report], err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	row, err := query.New(d.db).FindErrand(ctx, query.FindErrandParams{ID: id, PersonID: who.ID, Kind: string(d.kind)})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoErrand
	}
	if err != nil {
		return none, err
	}
	if _, err := d.courses.AsStaff(ctx, who, row.CourseID); err != nil {
		return none, err
	}
	return d.errandOf(row)
}

// List returns the asker's errands in a course, newest first.
func (d *Desk[Report]) List(ctx context.Context, who account.Person, courseID int64) ([]Errand[Report], error) {
	in, err := d.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	rows, err := query.New(d.db).ListErrands(ctx, query.ListErrandsParams{PersonID: who.ID, CourseID: in.ID, Kind: string(d.kind)})
	list := make([]Errand[Report], len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		list[i], err = d.errandOf(rows[i])
	}
	return list, err
}

// Stop ends one of the asker's errands, if it is running.
func (d *Desk[Report]) Stop(ctx context.Context, who account.Person, id int64) error {
	if _, err := d.Get(ctx, who, id); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if j, ok := d.running[id]; ok {
		j.stop()
	}
	return nil
}

// errandOf needs mu. A row that is running with nobody at it was cut off by a crash.
func (d *Desk[Report]) errandOf(row query.Errand) (Errand[Report], error) {
	e := Errand[Report]{ID: row.ID, CourseID: row.CourseID, Request: row.Request, Started: time.UnixMilli(row.StartedAt), State: State(row.State), Failure: row.Failure}
	if _, attended := d.running[row.ID]; e.State == Running && !attended {
		e.State, e.Failure = Failed, errStopping.Error()
	}
	if err := json.Unmarshal([]byte(row.Report), &e.Report); err != nil {
		return e, fmt.Errorf("read the report of errand %d: %w", row.ID, err)
	}
	return e, nil
}
