package lti

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
	"sparkler/classroom/term"
	"sparkler/exercises"
)

// Offer is what an instructor whose LMS course is new here can start from.
type Offer struct {
	Launch
	// Courses are those that they instruct through the same platform, newest first.
	Courses []Taught
}

// Taught is a course with its instructor.
type Taught struct {
	ID    int64
	Title string
	by    account.Person
}

// Choice is how an LMS course gets its course here. The first of Code, CopyOf and Builtin that is set decides; with none, it is empty.
type Choice struct {
	// Code is a connection code of a course that exists.
	Code string
	// CopyOf is one of the Offer's courses, and FirstDate the day to which its first date moves.
	CopyOf    int64
	FirstDate string
	Builtin   bool
	term.Settings
}

// connection is what a connection code stands for.
type connection struct{ CourseID, AuthorID int64 }

// ConnectionCode returns a code with which an instructor in an LMS ties their course to this one, once.
func (s *Store) ConnectionCode(ctx context.Context, who account.Person, courseID int64) (code string, err error) {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return "", err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		code, err = s.issue(ctx, query.New(tx), connecting, connection{in.ID, who.ID})
		return err
	})
	return code, err
}

// Offer returns what the holder of an Arrival's SetUp ticket can choose from.
func (s *Store) Offer(ctx context.Context, ticket string) (o Offer, err error) {
	q := query.New(s.db)
	if err := s.read(ctx, q, settingUp, ticket, &o.Launch); err != nil {
		return o, err
	}
	o.Title = oneLine(o.Title, term.MaxTitle)
	rows, err := q.ListOpenedCourses(ctx, query.ListOpenedCoursesParams{PlatformID: o.PlatformID, Subject: o.User.Subject})
	for _, row := range rows {
		o.Courses = append(o.Courses, Taught{row.ID, row.Title, account.Person{ID: row.PersonID, Name: row.Name}})
	}
	return o, err
}

// SetUp gives an LMS course its course here, and goes on with the launch.
func (s *Store) SetUp(ctx context.Context, ticket string, choice Choice) (a Arrival, err error) {
	o, err := s.Offer(ctx, ticket)
	if err != nil {
		return a, err
	}
	find := func(q *query.Queries) error {
		_, err := q.FindContext(ctx, query.FindContextParams{PlatformID: o.PlatformID, RemoteID: o.ContextID})
		return err
	}
	var starters []*exercises.Exercise
	var courseID int64
	switch {
	case choice.Code != "", find(query.New(s.db)) == nil:
	case choice.CopyOf != 0:
		// Once there is a copy, it must be tied even if the browser has gone.
		ctx = context.WithoutCancel(ctx)
		courseID, err = s.copy(ctx, o, choice)
	case choice.Builtin:
		starters, err = exercises.Builtin()
	}
	if err != nil {
		return a, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if err := s.redeem(ctx, q, settingUp, ticket, new(Launch)); err != nil {
			return err
		}
		if _, err := findPlatform(ctx, q, o.PlatformID); err != nil {
			return err
		}
		// Another instructor may have been quicker.
		err := find(q)
		if errors.Is(err, sql.ErrNoRows) {
			err = s.tie(ctx, tx, o.Launch, choice, courseID, starters)
		}
		if err == nil {
			a, err = s.arrive(ctx, tx, o.Launch)
		}
		return err
	})
	return a, err
}

func (s *Store) copy(ctx context.Context, o Offer, choice Choice) (int64, error) {
	i := slices.IndexFunc(o.Courses, func(t Taught) bool { return t.ID == choice.CopyOf })
	if i < 0 {
		return 0, classroom.Errorf(classroom.NotFound, "You do not teach such a course through this LMS.")
	}
	return s.terms.Copy(ctx, o.Courses[i].by, choice.CopyOf, term.Next{Settings: choice.Settings, FirstDate: choice.FirstDate})
}

// tie leads an LMS course to the course of a code, to the copy with courseID, or else to a new one.
func (s *Store) tie(ctx context.Context, tx *db.Tx, l Launch, choice Choice, courseID int64, starters []*exercises.Exercise) (err error) {
	q, by := query.New(tx), connection{CourseID: courseID}
	switch {
	case choice.Code != "":
		if err := s.redeem(ctx, q, connecting, choice.Code, &by); err != nil {
			return err
		}
		var n int64
		if n, err = q.CountAsInstructor(ctx, query.CountAsInstructorParams{CourseID: by.CourseID, PersonID: by.AuthorID}); err == nil && n == 0 {
			err = classroom.Errorf(classroom.Forbidden, "Whoever made that connection code no longer instructs the course.")
		}
	case courseID == 0:
		by.CourseID, err = s.terms.Found(ctx, tx, choice.Settings, starters)
	}
	if err == nil && choice.Code == "" {
		// Its students come through the LMS.
		err = q.CloseCourse(ctx, by.CourseID)
	}
	if err != nil {
		return err
	}
	return errors.Join(
		q.CreateContext(ctx, query.CreateContextParams{PlatformID: l.PlatformID, RemoteID: l.ContextID, CourseID: by.CourseID}),
		s.record(ctx, tx, by.CourseID, by.AuthorID, 0, fmt.Sprintf("Connected the LMS course “%s”.", oneLine(l.Title, maxTitle))),
	)
}

// Disconnect lets an instructor untie an LMS course. People and their work stay.
func (s *Store) Disconnect(ctx context.Context, who account.Person, courseID, contextID int64) error {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		title, err := q.DisconnectContext(ctx, query.DisconnectContextParams{ID: contextID, CourseID: in.ID})
		if errors.Is(err, sql.ErrNoRows) {
			return errNoContext
		}
		if err == nil {
			err = q.DeleteColumns(ctx, contextID)
		}
		if err != nil {
			return err
		}
		return s.record(ctx, tx, in.ID, who.ID, 0, fmt.Sprintf("Disconnected the LMS course “%s”.", title))
	})
}

var errNoContext = classroom.Errorf(classroom.NotFound, "No such LMS course is connected to this one.")
