package lti

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

// syncAfterLaunch bounds how often launches cause the roster and the columns to be read.
const syncAfterLaunch = 6 * time.Hour

// Launch is what a platform has said in a message whose signature was checked.
type Launch struct {
	PlatformID   int64
	DeploymentID string
	User         User
	// ContextID and Title are those of the LMS's course.
	ContextID, Title string
	Target           Target
	// These are the addresses of the platform's services, where it offers them.
	RosterURL, ColumnsURL, ColumnURL string
	// Framers are the origins that may show the pages in a frame.
	Framers []string
	// Request is set if the LMS asks for content to link to.
	Request *Request
}

// Request is a deep-linking request.
type Request struct {
	ReturnURL string
	// Data goes back as it came.
	Data     []byte
	Multiple bool
}

// Arrival is where a launch leads. With SetUp or Pick there is a page to go through, for which that is the ticket.
type Arrival struct {
	Launch
	CourseID    int64
	SetUp, Pick string
	// Session has no token for an account that the platform's word does not open.
	Session account.Session
}

// Arrive lets in whom a launch names, and makes them a member if they are new.
func (s *Store) Arrive(ctx context.Context, l Launch) (a Arrival, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		a, err = s.arrive(ctx, tx, l)
		return err
	})
	return a, err
}

func (s *Store) arrive(ctx context.Context, tx *db.Tx, l Launch) (Arrival, error) {
	q, a := query.New(tx), Arrival{Launch: l}
	switch {
	case l.User.Role == "":
		return a, classroom.Errorf(classroom.Forbidden, "The LMS gives you no role in this course. You need to be enrolled in it as a student, an assistant or a teacher.")
	case l.Request != nil && !l.User.Role.Staff():
		return a, classroom.Errorf(classroom.Forbidden, "Only the course's staff can choose content.")
	}
	in, err := q.FindContext(ctx, query.FindContextParams{PlatformID: l.PlatformID, RemoteID: l.ContextID})
	if errors.Is(err, sql.ErrNoRows) {
		if l.User.Role != course.Instructor {
			return a, classroom.Errorf(classroom.Forbidden, "This course is not set up in Sparkler yet. Its teacher needs to open this activity once.")
		}
		a.SetUp, err = s.issue(ctx, q, settingUp, l)
		return a, err
	}
	if err != nil {
		return a, err
	}
	a.CourseID = in.CourseID
	if err := s.noteServices(ctx, q, in, l); err != nil {
		return a, err
	}
	if a.Session, err = s.enrolment(tx, in).admit(ctx, l); err != nil {
		return a, err
	}
	if l.Request != nil {
		a.Pick, err = s.issue(ctx, q, picking, l)
		return a, err
	}
	a.Target, err = aim(ctx, q, in, l.Target, l.ColumnURL)
	if classroom.CodeOf(err) == classroom.NotFound && l.User.Role.Staff() {
		// Staff can mend this, so they are let in, and a course that they have just set up stays.
		a.Target, err = Target{}, nil
	}
	return a, err
}

func (s *Store) noteServices(ctx context.Context, q *query.Queries, in query.LtiContext, l Launch) error {
	err := q.UpdateContext(ctx, query.UpdateContextParams{
		ID: in.ID, Title: cmp.Or(oneLine(l.Title, maxTitle), in.Title, "A course with no title"),
		RosterUrl: cmp.Or(l.RosterURL, in.RosterUrl), ColumnsUrl: cmp.Or(l.ColumnsURL, in.ColumnsUrl),
	})
	if err != nil {
		return err
	}
	return q.PlanSync(ctx, query.PlanSyncParams{ID: in.ID, At: s.now() + syncAfterLaunch.Milliseconds()})
}

// admit returns a session if the platform's word opens the account, and else only the person.
func (e enrolment) admit(ctx context.Context, l Launch) (none account.Session, err error) {
	user, _, err := e.link(ctx, l.User)
	if err == nil {
		err = e.follow(ctx, user, l.User.Role)
	}
	if err != nil {
		return none, err
	}
	member, err := e.member(ctx, user.PersonID)
	if err != nil {
		return none, err
	}
	if member.RemovedAt.Valid {
		return none, classroom.Errorf(classroom.Forbidden, "You have been removed from this course in Sparkler. Your work is kept: ask your teacher to restore you.")
	}
	who := account.Person{ID: user.PersonID, Name: member.Name}
	if opens, err := e.opens(ctx, user.Subject, who.ID); err != nil || !opens {
		return account.Session{Person: who}, err
	}
	return e.accounts.Launch(ctx, e.tx, who, account.Voucher{PlatformID: l.PlatformID, Subject: user.Subject, Framers: l.Framers})
}
