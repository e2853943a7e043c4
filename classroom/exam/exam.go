// Package exam runs timed assignments: each student's sitting and its clock, the
// browsers that are let into it, the collection of drafts at its end, edits that
// arrive later, and what invigilators do. An exam's settings and its grade rule are
// package assignment's, and closing routes to those who sit one is left to package door.
package exam

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/exam/internal/query"
	"sparkler/classroom/submission"
	"sparkler/classroom/throttle"
)

// Config is what a Hall needs.
type Config struct {
	DB          *db.DB
	Courses     *course.Catalog
	Submissions *submission.Queue
	Log         *slog.Logger
}

// Hall keeps the exams of one database. A server has one, since it also knows who was last heard from when.
type Hall struct {
	db          *db.DB
	courses     *course.Catalog
	assignments *assignment.Store
	submissions *submission.Queue
	log         *slog.Logger
	guesses     *throttle.Throttle

	// opened stands in for the last word from a student until there is one.
	opened time.Time
	mu     sync.Mutex
	heard  map[int64]contact // by sitting

	stop    context.CancelFunc
	stopped chan struct{}
}

// Start returns a Hall that collects drafts until Close, beginning with the sittings that ended while no server ran.
func Start(config Config) *Hall {
	ctx, stop := context.WithCancel(context.Background())
	h := &Hall{
		db: config.DB, courses: config.Courses, submissions: config.Submissions, log: config.Log,
		assignments: assignment.New(config.DB, config.Courses),
		guesses:     throttle.New(config.DB.Clock(), "wrong room passwords", guessBurst, guessEvery),
		opened:      config.DB.Now(), heard: map[int64]contact{}, stop: stop, stopped: make(chan struct{}),
	}
	go h.keepTime(ctx)
	return h
}

// Close stops collecting. What is due then waits for the next Start.
func (h *Hall) Close() {
	h.stop()
	<-h.stopped
}

// Ending is how a sitting ended.
type Ending string

// The endings. A sitting that is running has none.
const (
	TimeUp   Ending = "time_up"
	HandedIn Ending = "handed_in"
	// Stopped is by an invigilator.
	Stopped Ending = "stopped"
)

// Sitting is one student's go at an exam. The zero Sitting has not been started.
type Sitting struct {
	ID            int64
	Started, Ends time.Time
	Ending        Ending
	// Address is that of the computer that was last let in.
	Address string
}

// Running reports whether the student is in mid-exam.
func (s Sitting) Running() bool { return s.ID != 0 && s.Ending == "" }

// sittingOf goes by the clock, and so does not wait for the drafts to be collected.
func sittingOf(row query.Sitting, now time.Time) Sitting {
	if row.ID == 0 {
		return Sitting{}
	}
	s := Sitting{ID: row.ID, Started: time.UnixMilli(row.StartedAt), Ends: time.UnixMilli(row.EndsAt), Ending: Ending(row.Ending), Address: row.Address}
	if s.Ending == "" && row.EndsAt < endedBy(now) {
		s.Ending = TimeUp
	}
	return s
}

// endedBy is the time before which a sitting must end to be over now.
func endedBy(now time.Time) int64 { return now.Add(-classroom.ExamGrace).UnixMilli() }

// findSitting returns the zero row for a student who has not started.
func findSitting(ctx context.Context, read *query.Queries, examID, personID int64) (query.Sitting, error) {
	row, err := read.FindSitting(ctx, query.FindSittingParams{AssignmentID: examID, PersonID: personID})
	if errors.Is(err, sql.ErrNoRows) {
		return query.Sitting{}, nil
	}
	return row, err
}

var errNoExam = classroom.Errorf(classroom.NotFound, "There is no such exam in your courses.")

// courseOf returns an exam's course as who sees it.
func (h *Hall) courseOf(ctx context.Context, who account.Person, id int64) (course.Course, error) {
	if who.InExam() && who.Sitting.ExamID != id {
		return course.Course{}, classroom.ErrInExam
	}
	courseID, err := query.New(h.db).FindCourse(ctx, query.FindCourseParams{ID: id, Viewer: who.ID})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoExam
	}
	if err != nil {
		return course.Course{}, err
	}
	return h.courses.Course(ctx, who, courseID)
}

func (h *Hall) record(ctx context.Context, tx *db.Tx, who account.Person, courseID, subjectID int64, action, detail string) error {
	return audit.Record(ctx, tx, audit.Event{CourseID: courseID, ActorID: who.ID, SubjectID: subjectID, Action: action, Detail: detail, At: h.db.Now()})
}

func conflict(format string, args ...any) error {
	return classroom.Errorf(classroom.Conflict, format, args...)
}

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}
