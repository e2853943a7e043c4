package mcp

import (
	"context"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// Courses are a server's exercises.
type Courses struct {
	Catalog     *course.Catalog
	Submissions *submission.Queue
}

// member sees what the key's owner does in each course, which as a student there is the visible tests alone.
type member struct {
	Courses
	person   account.Person
	admitted bool
	allowRun func() error
}

var errNarrowKey = classroom.Errorf(classroom.Forbidden, "This API key has the scope “run”. Exercises take “full”.")

func (m member) list(ctx context.Context, courseID int64) (list []exerciseInfo, err error) {
	if !m.admitted {
		return nil, errNarrowKey
	}
	entries, err := m.Catalog.Exercises(ctx, m.person, courseID)
	for _, e := range entries {
		list = append(list, exerciseInfo{ID: e.Slug, Title: e.Title, Language: e.Language})
	}
	return list, err
}

func (m member) find(ctx context.Context, courseID int64, id string) (*exercises.Exercise, error) {
	if !m.admitted {
		return nil, errNarrowKey
	}
	e, err := m.Catalog.Exercise(ctx, m.person, courseID, id)
	return e.Content, err
}

func (m member) grade(ctx context.Context, courseID int64, id string, source course.Source) (grader.Result, error) {
	if !m.admitted {
		return grader.Result{}, errNarrowKey
	}
	if err := m.allowRun(); err != nil {
		return grader.Result{}, err
	}
	return m.Submissions.Check(ctx, m.person, courseID, id, source)
}

// Shelf is exercises that were read from files. They are graded on all their tests.
type Shelf struct {
	Grader *grader.Grader
	All    []*exercises.Exercise
}

func (s Shelf) list(context.Context, int64) (list []exerciseInfo, err error) {
	for _, e := range s.All {
		list = append(list, exerciseInfo{ID: e.ID, Title: e.Title, Language: e.Language})
	}
	return list, nil
}

func (s Shelf) find(_ context.Context, _ int64, id string) (*exercises.Exercise, error) {
	at := slices.IndexFunc(s.All, func(e *exercises.Exercise) bool { return e.ID == id })
	if at < 0 {
		return nil, classroom.Errorf(classroom.NotFound, "There is no exercise %.80q. list_exercises has their ids.", id)
	}
	return s.All[at], nil
}

func (s Shelf) grade(ctx context.Context, _ int64, id string, source course.Source) (none grader.Result, err error) {
	const owner = "mcp"
	e, err := s.find(ctx, 0, id)
	if err != nil {
		return none, err
	}
	if len(e.Tests) == 0 {
		return none, classroom.Errorf(classroom.Invalid, "This exercise has no tests: staff mark it by hand.")
	}
	files, err := course.Exercise{Content: e}.Files(source)
	if err != nil {
		return none, err
	}
	if e, err = s.Grader.DiscoverCases(ctx, owner, pool.Check, e); err != nil {
		return none, err
	}
	result, err := s.Grader.Grade(ctx, owner, pool.Check, grader.NewJob(e, files).For(owner))
	return result.ForStudent(), err
}
