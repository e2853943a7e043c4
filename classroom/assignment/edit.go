package assignment

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

var errNoAssignment = classroom.Errorf(classroom.NotFound, "There is no such assignment in a course that you teach.")

// Get returns an assignment to the staff of its course.
func (s *Store) Get(ctx context.Context, who account.Person, id int64) (Assignment, error) {
	in, err := s.staffCourse(ctx, who, id)
	if err != nil {
		return Assignment{}, err
	}
	a, _, err := loadOne(ctx, query.New(s.db), scope{course: in, assignmentID: id})
	return a, err
}

// staffCourse returns an assignment's course. A student is not even told that the assignment exists.
func (s *Store) staffCourse(ctx context.Context, who account.Person, id int64) (course.Course, error) {
	courseID, err := query.New(s.db).FindStaffCourse(ctx, query.FindStaffCourseParams{ID: id, Viewer: who.ID})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoAssignment
	}
	if err != nil {
		return course.Course{}, err
	}
	return s.courses.AsStaff(ctx, who, courseID)
}

func loadOne(ctx context.Context, read *query.Queries, in scope) (Assignment, *Plan, error) {
	p, err := load(ctx, read, in)
	if err != nil {
		return Assignment{}, nil, err
	}
	if len(p.Assignments) == 0 {
		return Assignment{}, nil, errNoAssignment
	}
	return p.Assignments[0], p, nil
}

// Create lets an instructor add an assignment to the course that it names. Of
// each exercise it takes the slug and points, and of each section the id and dates.
func (s *Store) Create(ctx context.Context, who account.Person, a Assignment) (int64, error) {
	in, err := s.courses.AsInstructor(ctx, who, a.CourseID)
	if err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		count, err := write.CountAssignments(ctx, in.ID)
		if err != nil {
			return err
		}
		if count >= maxAssignments {
			return invalid("A course holds at most %d assignments. Delete one, or start a new course.", maxAssignments)
		}
		if a.ID, err = write.CreateAssignment(ctx, query.CreateAssignmentParams{CourseID: in.ID, Now: s.db.Now().UnixMilli()}); err != nil {
			return err
		}
		made, err := store(ctx, write, in, a)
		if err != nil {
			return err
		}
		return s.record(ctx, tx, who, in, 0, "assignment", fmt.Sprintf("Made %q: %s.", made.Title, describe(made, in.Zone())))
	})
	return a.ID, err
}

// Update is Create for an assignment that exists. It stays as published as it was.
func (s *Store) Update(ctx context.Context, who account.Person, a Assignment) error {
	return s.revise(ctx, who, a.ID, func(old Assignment) Assignment {
		a.Published = old.Published
		return a
	})
}

// Publish lets an instructor give an assignment to the students, or take it back.
func (s *Store) Publish(ctx context.Context, who account.Person, id int64, published bool) error {
	return s.revise(ctx, who, id, func(a Assignment) Assignment {
		a.Published = published
		return a
	})
}

func (s *Store) revise(ctx context.Context, who account.Person, id int64, edit func(Assignment) Assignment) error {
	return s.asInstructor(ctx, who, id, func(tx *db.Tx, in course.Course, old Assignment) (string, error) {
		wanted := edit(old)
		if err := spareSittings(ctx, query.New(tx), old, &wanted); err != nil {
			return "", err
		}
		revised, err := store(ctx, query.New(tx), in, wanted)
		if changed := describeChanges(old, revised, in.Zone()); err == nil && changed != "" {
			return fmt.Sprintf("Changed %q: %s.", old.Title, changed), nil
		}
		return "", err
	})
}

// Delete lets an instructor remove an assignment with its dates and extensions.
// Its exercises and all submissions stay.
func (s *Store) Delete(ctx context.Context, who account.Person, id int64) error {
	return s.asInstructor(ctx, who, id, func(tx *db.Tx, in course.Course, old Assignment) (string, error) {
		if err := spareSittings(ctx, query.New(tx), old, nil); err != nil {
			return "", err
		}
		return fmt.Sprintf("Deleted %q: %s.", old.Title, describe(old, in.Zone())), query.New(tx).DeleteAssignment(ctx, id)
	})
}

// asInstructor runs a change to an assignment, and logs what it says that it did.
func (s *Store) asInstructor(ctx context.Context, who account.Person, id int64, change func(*db.Tx, course.Course, Assignment) (string, error)) error {
	in, err := s.staffCourse(ctx, who, id)
	if err != nil {
		return err
	}
	if _, err := s.courses.AsInstructor(ctx, who, in.ID); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		old, _, err := loadOne(ctx, query.New(tx), scope{course: in, assignmentID: id})
		if err != nil {
			return err
		}
		detail, err := change(tx, in, old)
		if err != nil || detail == "" {
			return err
		}
		return s.record(ctx, tx, who, in, 0, "assignment", detail)
	})
}

func (s *Store) record(ctx context.Context, tx *db.Tx, who account.Person, in course.Course, subjectID int64, action, detail string) error {
	return audit.Record(ctx, tx, audit.Event{CourseID: in.ID, ActorID: who.ID, SubjectID: subjectID, Action: action, Detail: detail, At: s.db.Now()})
}

// store checks an assignment, writes it over its row, and returns it as stored.
func store(ctx context.Context, write *query.Queries, in course.Course, a Assignment) (Assignment, error) {
	a.Title = strings.TrimSpace(a.Title)
	var err error
	if a.Sections, err = nameSections(ctx, write, in, a.Sections); err != nil {
		return a, err
	}
	if err := a.check(in.Zone()); err != nil {
		return a, err
	}
	row := query.UpdateAssignmentParams{
		ID: a.ID, Title: a.Title, OpensAt: toMillis(a.Opens), DueAt: toMillis(a.Due), ClosesAt: toMillis(a.Closes),
		LatePenalty: a.LatePenalty, MaxAttempts: int64(a.MaxAttempts), Counts: string(a.Counts),
		ShowHidden: string(a.ShowHidden), ShowSolutions: string(a.ShowSolutions),
	}
	if a.Published {
		row.Published = 1
	}
	if err := errors.Join(write.UpdateAssignment(ctx, row), write.ClearItems(ctx, a.ID), write.ClearSectionDates(ctx, a.ID), storeExam(ctx, write, a)); err != nil {
		return a, err
	}
	for i, item := range a.Exercises {
		if err := addItem(ctx, write, in, a.ID, i, item); err != nil {
			return a, err
		}
	}
	for _, section := range a.Sections {
		if err := write.SetSectionDates(ctx, query.SetSectionDatesParams{
			AssignmentID: a.ID, SectionID: section.SectionID,
			OpensAt: toMillis(section.Opens), DueAt: toMillis(section.Due), ClosesAt: toMillis(section.Closes),
		}); err != nil {
			return a, err
		}
	}
	a, _, err = loadOne(ctx, write, scope{course: in, assignmentID: a.ID})
	return a, err
}

// nameSections checks sections against the course, and leaves out those with no dates of their own.
func nameSections(ctx context.Context, read *query.Queries, in course.Course, given []SectionDates) ([]SectionDates, error) {
	known, err := read.ListSections(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	var named []SectionDates
	for _, section := range given {
		i := slices.IndexFunc(known, func(k query.ListSectionsRow) bool { return k.ID == section.SectionID })
		if i < 0 {
			return nil, invalid("The course has no section %d. It may have been deleted just now.", section.SectionID)
		}
		if section.Name = known[i].Name; section.Dates != (Dates{}) {
			named = append(named, section)
		}
	}
	return named, nil
}

func addItem(ctx context.Context, write *query.Queries, in course.Course, assignmentID int64, position int, item Item) error {
	found, err := write.FindChoice(ctx, query.FindChoiceParams{CourseID: in.ID, Slug: item.Slug})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return invalid("The course has no exercise %.80q.", item.Slug)
	case err != nil:
		return err
	case found.Listed == 0:
		return invalid("%q is archived, so students could not reach it. Restore it in the library, or leave it out.", found.Title)
	case found.AssignmentID.Int64 == assignmentID:
		return invalid("%q is chosen twice.", found.Title)
	case found.AssignmentID.Valid:
		return classroom.Errorf(classroom.Conflict, "%q is already in the assignment %q. An exercise can be in one only.", found.Title, found.AssignmentTitle.String)
	}
	return write.AddItem(ctx, query.AddItemParams{ExerciseID: found.ID, AssignmentID: assignmentID, Position: int64(position), Points: item.Points})
}
