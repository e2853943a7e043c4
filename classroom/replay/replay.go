// Package replay shows how a draft was written, to its owner and to the staff
// of its course, and decides how long that history is kept. The log itself is
// package draft's. See docs/replay.md.
package replay

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/replay/internal/query"
	"sparkler/classroom/submission"
	"sparkler/classroom/throttle"
	"sparkler/exercises"
)

// A person may read 200 outlines and pages at once, and then two a second.
const readBurst, readEvery = 200, 500 * time.Millisecond

// Store reads the histories of one database.
type Store struct {
	db          *db.DB
	courses     *course.Catalog
	submissions *submission.Queue
	reads       *throttle.Throttle
	bytes       draft.Reads
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog, submissions *submission.Queue) *Store {
	return &Store{
		db: d, courses: courses, submissions: submissions,
		reads: throttle.New(d.Clock(), "replays", readBurst, readEvery), bytes: draft.NewReads(d.Clock()),
	}
}

// Subject is a draft that somebody may replay, whether or not it has been begun.
type Subject struct {
	// Exercise is zero for a project.
	Exercise course.Entry
	// Archived exercises have no workspace, and only staff reach their drafts.
	Archived  bool
	OwnerID   int64
	OwnerName string
	// starter is nil for a project and for an archived exercise.
	starter []exercises.File
}

// Subject checks that who is the owner of the draft at an address, or one of the course's staff.
// Every way to a history comes through here: the replay page, and History in the workspace.
func (s *Store) Subject(ctx context.Context, who account.Person, at draft.Address) (Subject, error) {
	if at.Project != nil {
		return Subject{OwnerID: who.ID, OwnerName: who.Name}, at.Project.Admit(ctx, who)
	}
	exercise, err := s.courses.Exercise(ctx, who, at.CourseID, at.Slug)
	subject := Subject{Exercise: exercise.Entry, OwnerID: who.ID, OwnerName: who.Name}
	if err == nil {
		subject.starter = exercise.Content.Starter
	} else if classroom.CodeOf(err) == classroom.NotFound {
		if entry, found := s.archived(ctx, who, at); found {
			subject.Exercise, subject.Archived, err = entry, true, nil
		}
	}
	if err != nil || at.StudentID == 0 || at.StudentID == who.ID {
		return subject, err
	}
	if !subject.Archived && !exercise.Role.Staff() {
		return Subject{}, classroom.Errorf(classroom.Forbidden, "Only the course's staff can replay somebody else's draft.")
	}
	subject.OwnerID = at.StudentID
	subject.OwnerName, err = query.New(s.db).FindOwner(ctx, query.FindOwnerParams{PersonID: at.StudentID, CourseID: subject.Exercise.CourseID})
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.NotFound, "There is no such student in this course.")
	}
	return subject, err
}

func (s *Store) archived(ctx context.Context, who account.Person, at draft.Address) (course.Entry, bool) {
	in, err := s.courses.AsStaff(ctx, who, at.CourseID)
	if err != nil {
		return course.Entry{}, false
	}
	row, err := query.New(s.db).FindArchived(ctx, query.FindArchivedParams{CourseID: in.ID, Slug: at.Slug})
	return course.Entry{ID: row.ID, CourseID: in.ID, Slug: at.Slug, Title: row.Title, Language: row.Language}, err == nil
}

// admit is Subject for a request that counts against the asker's allowances.
func (s *Store) admit(ctx context.Context, who account.Person, at draft.Address) (Subject, error) {
	subject, err := s.Subject(ctx, who, at)
	if err == nil {
		err = s.bytes.Check(who.Owner())
	}
	if err == nil {
		err = s.reads.Take(who.Owner())
	}
	return subject, err
}

// open returns sql.ErrNoRows for a draft that was never begun.
func (s *Store) open(ctx context.Context, who account.Person, at draft.Address) (Subject, draft.History, error) {
	subject, err := s.admit(ctx, who, at)
	if err != nil {
		return Subject{}, draft.History{}, err
	}
	if at.Project != nil {
		history, err := draft.OpenProjectHistory(ctx, s.db, who.ID, at.Project.ID)
		return subject, history, err
	}
	history, err := draft.OpenHistory(ctx, s.db, subject.OwnerID, subject.Exercise.ID)
	return subject, history, err
}
