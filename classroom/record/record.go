// Package record treats all that a course holds on one student as a whole: it
// merges two students, exports one, and erases one. The course's staff merge, its
// instructors do the rest, and nothing reaches into another course. Every table that refers to a
// person needs its handling here, and schema_test.go fails for one that has none.
package record

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/record/internal/query"
)

// Store reaches the records in one database. It has no state of its own.
type Store struct {
	db      *db.DB
	courses *course.Catalog
}

// New returns the store of d.
func New(d *db.DB, courses *course.Catalog) *Store { return &Store{db: d, courses: courses} }

// Student is a student of a course, removed or not, with how much it holds on them.
type Student struct {
	ID     int64
	Name   string
	Course course.Course
	// Known is their address, number or login, which tells namesakes apart.
	Known   string
	Removed bool
	// Elsewhere says that they also belong to another course.
	Elsewhere bool

	Submissions, Drafts, Comments, Overrides, Extensions, LogEntries int

	member query.FindMemberRow
}

// gate is a method of course.Catalog that admits some roles.
type gate func(ctx context.Context, who account.Person, courseID int64) (course.Course, error)

// Student returns one of a course's students to its instructors. A courseID of 0 is the asker's first.
func (s *Store) Student(ctx context.Context, who account.Person, courseID, personID int64) (Student, error) {
	return s.student(ctx, s.courses.AsInstructor, who, courseID, personID)
}

// ToMerge is Student for all of the course's staff.
func (s *Store) ToMerge(ctx context.Context, who account.Person, courseID, personID int64) (Student, error) {
	return s.student(ctx, s.courses.AsStaff, who, courseID, personID)
}

func (s *Store) student(ctx context.Context, as gate, who account.Person, courseID, personID int64) (Student, error) {
	in, err := as(ctx, who, courseID)
	if err != nil {
		return Student{}, err
	}
	return findStudent(ctx, query.New(s.db), in, personID)
}

func findStudent(ctx context.Context, q *query.Queries, in course.Course, personID int64) (Student, error) {
	row, err := q.FindMember(ctx, query.FindMemberParams{PersonID: personID, CourseID: in.ID})
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return Student{}, classroom.Errorf(classroom.NotFound, "There is no such student in this course.")
	case err != nil:
		return Student{}, err
	case row.Role != string(course.Student) || row.Admin == 1:
		return Student{}, classroom.Errorf(classroom.Conflict, "%s is one of the staff. Only a student can be merged, exported or erased.", row.Name)
	}
	return Student{
		ID: personID, Name: row.Name, Course: in, Known: cmp.Or(row.Email, row.StudentNumber, row.Login),
		Removed: row.RemovedAt.Valid, Elsewhere: row.OtherCourses > 0,
		Submissions: int(row.Submissions), Drafts: int(row.Drafts), Comments: int(row.Comments),
		Overrides: int(row.Overrides), Extensions: int(row.Extensions), LogEntries: int(row.LogEntries),
		member: row,
	}, nil
}

// write runs a change for somebody who passes the gate, and still has that role at the moment of the write.
func (s *Store) write(ctx context.Context, as gate, who account.Person, courseID int64, change func(*db.Tx, course.Course) error) error {
	in, err := as(ctx, who, courseID)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if n, err := query.New(tx).CountInRole(ctx, query.CountInRoleParams{CourseID: in.ID, Viewer: who.ID, Role: string(in.Role)}); err != nil {
			return err
		} else if n == 0 {
			return classroom.Errorf(classroom.Forbidden, "Your role in the course has just changed.")
		}
		return change(tx, in)
	})
}

// place is a person in a course, and has the shape of most queries' parameters.
type place = struct{ PersonID, CourseID int64 }

func (s Student) place() place { return place{s.ID, s.Course.ID} }

// ownIdentities lists the ways to sign in that serve this course alone. For
// somebody with other courses that is at most their name in this one.
func (s Student) ownIdentities(ctx context.Context, q *query.Queries) (own []query.ListIdentitiesRow, err error) {
	all, err := q.ListIdentities(ctx, s.ID)
	for _, id := range all {
		if !s.Elsewhere || (s.isNameHere(id) && s.member.CoursesWithoutName == 0) {
			own = append(own, id)
		}
	}
	return own, err
}

func (s Student) isNameHere(id query.ListIdentitiesRow) bool {
	return id.Kind == "class" && id.Realm == strconv.FormatInt(s.Course.ID, 10)
}
