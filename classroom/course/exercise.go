package course

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course/internal/query"
	"sparkler/exercises"
)

// Entry is an exercise in a course's list.
type Entry struct {
	// ID stays the same through every version.
	ID       int64
	CourseID int64
	// Slug is the exercise's id in its folder and in addresses.
	Slug     string
	Title    string
	Language string
}

// Exercise is the published version of an exercise, as far as a student may see it.
type Exercise struct {
	Entry
	VersionID int64
	// Version counts from 1.
	Version int
	// Role is the asker's, in the exercise's course.
	Role Role
	// Content has only the visible tests and the first hint, and no solution but in its Reference. Do not change it.
	Content *exercises.Exercise
	// HiddenTests counts the tests that Content leaves out.
	HiddenTests int
	// ExamID is the assignment that the exercise is in, if that is an exam.
	ExamID int64
}

// Untested reports whether the exercise has no tests at all, and so is marked by hand.
func (e Exercise) Untested() bool { return len(e.Content.Tests)+e.HiddenTests == 0 }

// Exercises lists the exercises of one of a person's courses (0 for their first) in teaching order.
// A student gets those for practice, and those of assignments that have opened for them. In mid-exam they get only the exam's.
func (c *Catalog) Exercises(ctx context.Context, who account.Person, courseID int64) ([]Entry, error) {
	course, err := c.Course(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(c.db).ListExercises(ctx, query.ListExercisesParams{Viewer: who.ID, CourseID: course.ID, ExamID: who.Sitting.ExamID, Now: c.db.Now().UnixMilli()})
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry(row)
	}
	return entries, err
}

// Exercise finds an exercise in one of a person's courses, or when courseID is 0 in the first that has it.
// Every route to an exercise comes through here, so one that Exercises leaves out does not exist for the asker.
func (c *Catalog) Exercise(ctx context.Context, who account.Person, courseID int64, slug string) (Exercise, error) {
	courseID = cmp.Or(courseID, who.Sitting.CourseID)
	row, err := query.New(c.db).FindExercise(ctx, query.FindExerciseParams{Viewer: who.ID, CourseID: courseID, Slug: slug, Now: c.db.Now().UnixMilli()})
	if who.InExam() && (errors.Is(err, sql.ErrNoRows) || err == nil && row.ExamID != who.Sitting.ExamID) {
		return Exercise{}, classroom.ErrInExam
	}
	if errors.Is(err, sql.ErrNoRows) {
		return Exercise{}, classroom.Errorf(classroom.NotFound, "There is no exercise %.80q in your course.", slug)
	}
	if err != nil {
		return Exercise{}, err
	}
	whole, err := c.Version(ctx, row.VersionID)
	if err != nil {
		return Exercise{}, err
	}
	content := forStudent(whole)
	content.SourceLimit = cmp.Or(content.SourceLimit, c.SourceLimit)
	return Exercise{
		Entry:     Entry{ID: row.ID, CourseID: row.CourseID, Slug: slug, Title: whole.Title, Language: whole.Language},
		VersionID: row.VersionID, Version: int(row.Number), Role: Role(row.Role),
		Content: content, HiddenTests: len(whole.Tests) - len(content.Tests), ExamID: row.ExamID,
	}, nil
}

// forStudent names each field that it copies, so that one added to the format
// stays secret until it is listed here.
func forStudent(e *exercises.Exercise) *exercises.Exercise {
	return &exercises.Exercise{
		ID: e.ID, Title: e.Title, Language: e.Language, Description: e.Description, Template: e.Template,
		Main: e.Main, Starter: e.Starter, ReadOnly: e.ReadOnly, Data: e.Data, PassingScore: e.PassingScore,
		TimeLimit: e.TimeLimit, RunTimeLimit: e.RunTimeLimit, MemoryLimit: e.MemoryLimit, DiskLimit: e.DiskLimit,
		OutputLimit: e.OutputLimit, SourceLimit: e.SourceLimit, ProcessLimit: e.ProcessLimit,
		Prompts: e.Prompts, Hints: e.Hints[:min(len(e.Hints), 1)], Rules: e.Rules,
		StackLimit: e.StackLimit, Optimize: e.Optimize, Compare: e.Compare, Groups: e.Groups,
		// Trying the visible tests needs these. No page or answer may show them.
		Checker: e.Checker, Interactor: e.Interactor, Support: e.Support, Reference: exercises.NewReference(e),
		UnitFiles: exercises.VisibleUnitFiles(e.UnitFiles, e.Tests),
		Tests:     slices.DeleteFunc(slices.Clone(e.Tests), func(t exercises.Test) bool { return t.Hidden }),
	}
}
