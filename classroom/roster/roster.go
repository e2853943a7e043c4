// Package roster keeps who is in a course: its members and their sections, the
// class code, invitations for staff, sign-in cards and imported class lists. It
// decides which staff may change whom. Passwords are left to package account,
// and reading files to package sheet.
package roster

import (
	"context"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/roster/internal/query"
)

// MaxBatch is the most people in one list, import, move or set of cards.
const MaxBatch = 2000

// Store keeps the rosters of one database. In its methods a courseID of 0 is the caller's first course.
type Store struct {
	db       *db.DB
	accounts *account.Registry
	courses  *course.Catalog
}

// New returns the store of d.
func New(d *db.DB, accounts *account.Registry, courses *course.Catalog) *Store {
	return &Store{d, accounts, courses}
}

// view reads one course for one of its staff.
type view struct {
	q      *query.Queries
	who    account.Person
	course course.Course
}

func (s *Store) asStaff(ctx context.Context, who account.Person, courseID int64) (view, error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	return view{query.New(s.db), who, in}, err
}

func (s *Store) asInstructor(ctx context.Context, who account.Person, courseID int64) (view, error) {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	return view{query.New(s.db), who, in}, err
}

// edit is a view within a write.
type edit struct {
	view
	db        *db.DB
	tx        *db.Tx
	enrolment account.Enrolment
}

func (s *Store) write(ctx context.Context, v view, change func(edit) error) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		return change(edit{view{query.New(tx), v.who, v.course}, s.db, tx, s.accounts.Enrolment(tx, v.course.ID)})
	})
}

// instruct makes a change that only the course's instructors may.
func (s *Store) instruct(ctx context.Context, who account.Person, courseID int64, change func(edit) error) error {
	v, err := s.asInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	return s.write(ctx, v, change)
}

// assist makes a change that any of the course's staff may.
func (s *Store) assist(ctx context.Context, who account.Person, courseID int64, change func(edit) error) error {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return err
	}
	return s.write(ctx, v, change)
}

func (e edit) record(ctx context.Context, subject int64, action, format string, args ...any) error {
	return audit.Record(ctx, e.tx, audit.Event{
		CourseID: e.course.ID, ActorID: e.who.ID, SubjectID: subject,
		Action: action, Detail: fmt.Sprintf(format, args...), At: e.db.Now(),
	})
}

// cleanText returns one line of text as it is stored. what names it in an error.
func cleanText(text, what string, most int) (string, error) {
	text = strings.Join(strings.Fields(norm.NFC.String(text)), " ")
	control := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }
	switch {
	case !utf8.ValidString(text), strings.ContainsFunc(text, control):
		return "", classroom.Errorf(classroom.Invalid, "%s cannot hold control characters.", what)
	case utf8.RuneCountInString(text) > most:
		return "", classroom.Errorf(classroom.Invalid, "%s can have at most %d characters.", what, most)
	}
	return text, nil
}
