package account

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

var (
	errNameTaken = classroom.Errorf(classroom.Conflict, "Somebody in this class already has that name. If it is you, use the password you chose when you joined. If not, add an initial to your name.")
	errHasCard   = classroom.Errorf(classroom.Conflict, "That name is on the class list already. If it is you, use the name and password on your sign-in card, or ask your teacher for a new card. If not, add an initial to your name.")
	errClosed    = classroom.Errorf(classroom.Forbidden, "This class is closed to new students. If you are in it, sign in with the name and password that you have. If not, ask your teacher.")
	errOldCode   = classroom.Errorf(classroom.Forbidden, "That class code has been replaced. It still signs in those who have joined. To join, ask your teacher for the new one.")
)

// Join makes a new student of the course that has the code, and signs them in.
// A name that is taken is a Conflict, unless the password is its owner's: then
// Join is SignIn, so that sending the form twice does no harm.
func (r *Registry) Join(ctx context.Context, c Credentials) (Session, error) {
	course, err := r.courseByCode(ctx, c.Code, c.Address)
	if err != nil {
		return Session{}, err
	}
	name, err := cleanName(c.Name)
	if err != nil {
		return Session{}, err
	}
	q := query.New(r.db)
	id, err := classIdentity(course, name).nearest(ctx, q)
	if err != nil {
		return Session{}, err
	}
	holder, err := id.find(ctx, q)
	card := err == nil && isCard(holder.Secret)
	if !card {
		if session, err := r.addStudent(ctx, course, name, c); !errors.Is(err, errNameTaken) {
			return session, err
		}
	}
	if session, err := r.signInAs(ctx, classIdentity(course, name), c); !errors.Is(err, errWrongPassword) {
		return session, err
	}
	if card {
		return Session{}, errHasCard
	}
	if err := checkJoinable(ctx, q, course, c.Code); err != nil {
		return Session{}, err
	}
	return Session{}, errNameTaken
}

func (r *Registry) addStudent(ctx context.Context, course int64, name string, c Credentials) (session Session, err error) {
	check := func(q *query.Queries) error {
		if err := checkFree(ctx, q, classIdentity(course, name)); err != nil {
			return err
		}
		return checkJoinable(ctx, q, course, c.Code)
	}
	if err := check(query.New(r.db)); err != nil {
		return Session{}, err
	}
	secret, err := r.ChosenPassword(ctx, c)
	if err != nil {
		return Session{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		e := r.Enrolment(tx, course)
		// The name may have been taken, or the class closed, while the password was hashed.
		if err := check(e.q); err != nil {
			return err
		}
		if err := e.CheckRoom(ctx, 1); err != nil {
			return err
		}
		who, _, err := e.Add(ctx, name, "student", secret)
		if err != nil {
			return err
		}
		session, err = e.SignIn(ctx, who)
		return err
	})
	return session, err
}

// Admission is what somebody needs to know who has entered a course.
type Admission struct {
	CourseID int64
	// SignInName goes with the course's code.
	SignInName string
	// Session has a Token if the caller needs a new one.
	Session Session
}

// JoinAs makes somebody who is signed in a student of the course that has the
// code, unless they are in it. If they use a card, c.Password replaces its password.
func (r *Registry) JoinAs(ctx context.Context, who Person, c Credentials) (Admission, error) {
	course, err := r.courseByCode(ctx, c.Code, c.Address)
	if err != nil {
		return Admission{}, err
	}
	admission := Admission{CourseID: course}
	member, err := query.New(r.db).FindMembership(ctx, query.FindMembershipParams{CourseID: course, PersonID: who.ID})
	switch {
	case who.Admin:
		return admission, nil
	case member.RemovedAt.Valid:
		return Admission{}, errRemoved
	case !errors.Is(err, sql.ErrNoRows):
		return admission, err
	}
	own, err := r.OwnPassword(ctx, who, c)
	if err != nil {
		return Admission{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		e := r.Enrolment(tx, course)
		if err := checkJoinable(ctx, e.q, course, c.Code); err != nil {
			return err
		}
		admission, err = e.Enter(ctx, who, "student", own)
		return err
	})
	return admission, err
}

// OwnPassword is ChosenPassword for somebody who uses a card, and the zero Secret for others.
func (r *Registry) OwnPassword(ctx context.Context, who Person, c Credentials) (Secret, error) {
	if card, err := r.UsesCard(ctx, who.ID); err != nil || !card {
		return Secret{}, err
	}
	return r.ChosenPassword(ctx, c)
}

// Enter makes somebody who is signed in a member. A member keeps their role.
// The secret is OwnPassword's: staff who have seen a card must not follow its
// holder into another course or role.
func (e Enrolment) Enter(ctx context.Context, who Person, role string, own Secret) (Admission, error) {
	name, err := e.admit(ctx, who, role)
	if err != nil {
		return Admission{}, err
	}
	admission := Admission{CourseID: e.course, SignInName: name}
	if card, err := e.UsesCard(ctx, who.ID); err != nil || !card {
		return admission, err
	}
	if own == (Secret{}) {
		return Admission{}, classroom.Errorf(classroom.Conflict, "Your password has just been reset. Sign in again.")
	}
	if _, err := e.SetPassword(ctx, who, own); err != nil {
		return Admission{}, err
	}
	admission.Session, err = e.SignIn(ctx, who)
	return admission, err
}

// checkJoinable refuses a code that is good for signing in alone.
func checkJoinable(ctx context.Context, q *query.Queries, course int64, typed string) error {
	row, err := q.FindAdmission(ctx, course)
	switch {
	case err != nil:
		return err
	case row.Joinable == 0:
		return errClosed
	case row.Code != normalCode(typed):
		return errOldCode
	}
	return nil
}

func checkFree(ctx context.Context, q *query.Queries, id identity) error {
	_, err := id.find(ctx, q)
	switch {
	case err == nil:
		return errNameTaken
	case errors.Is(err, sql.ErrNoRows):
		return nil
	}
	return err
}
