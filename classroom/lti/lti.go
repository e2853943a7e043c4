// Package lti ties courses to those of an LMS: the platforms that are
// registered, whom a launch or a roster lets in, and the outbox of grades.
// Tokens and calls are left to package web/lti, which checks a launch before
// this package hears of it.
package lti

import (
	"context"
	"database/sql"
	"strings"
	"sync"
	"unicode"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/term"
)

// Store keeps the ties of one database.
type Store struct {
	db          *db.DB
	accounts    *account.Registry
	courses     *course.Catalog
	terms       *term.Store
	assignments *assignment.Store

	// makingKey keeps two first requests from making two keys.
	makingKey sync.Mutex
}

// New returns the store of d.
func New(d *db.DB, accounts *account.Registry, courses *course.Catalog) *Store {
	return &Store{db: d, accounts: accounts, courses: courses, terms: term.New(d, accounts, courses), assignments: assignment.New(d, courses)}
}

func (s *Store) now() int64 { return s.db.Now().UnixMilli() }

func (s *Store) record(ctx context.Context, tx *db.Tx, courseID, actorID, subjectID int64, detail string) error {
	return audit.Record(ctx, tx, audit.Event{CourseID: courseID, ActorID: actorID, SubjectID: subjectID, Action: "lms", Detail: detail, At: s.db.Now()})
}

func checkAdmin(who account.Person) error {
	if !who.Admin {
		return classroom.Errorf(classroom.Forbidden, "Only an administrator can do this.")
	}
	return nil
}

// oneLine makes a text from an LMS fit to store. Its owner cannot correct it here, so nothing is refused.
func oneLine(text string, most int) string {
	letters := []rune(strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)), " "))
	return strings.TrimSpace(string(letters[:min(len(letters), most)]))
}

// optional is NULL for 0.
func optional(n int64) sql.NullInt64 { return sql.NullInt64{Int64: n, Valid: n != 0} }
