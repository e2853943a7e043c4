package account

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// maxMembers is the most people that a class code lets into one course.
const maxMembers = 10_000

// Credentials are what somebody typed to join or sign in.
type Credentials struct {
	// Code is the class code. An administrator leaves it empty.
	Code     string
	Name     string
	Password string
	// Address is the network that the request came from.
	Address string
}

var (
	errWrongPassword = classroom.Errorf(classroom.Unauthenticated, "That name and password do not match. Students also need their class code; administrators leave it empty.")
	errNameTaken     = classroom.Errorf(classroom.Conflict, "Somebody in this class already has that name. If it is you, use the password you chose when you joined. If not, add an initial to your name.")
)

// SignIn starts a session for somebody who has joined before.
func (r *Registry) SignIn(ctx context.Context, c Credentials) (Session, error) {
	name, err := cleanName(c.Name)
	if err != nil {
		return Session{}, err
	}
	id := serverIdentity(name)
	if strings.TrimSpace(c.Code) != "" {
		course, err := r.courseByCode(ctx, c.Code, c.Address)
		if err != nil {
			return Session{}, err
		}
		id = classIdentity(course, name)
	}
	return r.signInAs(ctx, id, c)
}

func (r *Registry) signInAs(ctx context.Context, id identity, c Credentials) (Session, error) {
	key := id.kind + "\n" + id.realm + "\n" + id.subject
	if err := r.byAddress.Take(c.Address); err != nil {
		return Session{}, err
	}
	if err := r.byAccount.Take(key); err != nil {
		r.byAddress.Refund(c.Address)
		return Session{}, err
	}
	row, err := id.find(ctx, query.New(r.db))
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return Session{}, err
	}
	right, err := r.matches(ctx, c.Password, row.Secret)
	if err != nil {
		return Session{}, err
	}
	if !right {
		return Session{}, errWrongPassword
	}
	r.byAddress.Refund(c.Address)
	// Past this rate the account's turn is kept, so that a flood is soon refused before the hash.
	if err := r.signIns.Take(key); err != nil {
		return Session{}, err
	}
	r.byAccount.Refund(key)

	var session Session
	err = r.db.Write(ctx, func(tx *db.Tx) (err error) {
		session, err = r.startSession(ctx, query.New(tx), Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1})
		return err
	})
	return session, err
}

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
	session, err := r.addStudent(ctx, course, name, c)
	if errors.Is(err, errNameTaken) {
		session, err = r.signInAs(ctx, classIdentity(course, name), c)
	}
	if errors.Is(err, errWrongPassword) {
		err = errNameTaken
	}
	return session, err
}

func (r *Registry) addStudent(ctx context.Context, course int64, name string, c Credentials) (session Session, err error) {
	id := classIdentity(course, name)
	if err := checkFree(ctx, query.New(r.db), id); err != nil {
		return Session{}, err
	}
	if err := r.byAddress.Take(c.Address); err != nil {
		return Session{}, err
	}
	secret, err := r.hashPassword(ctx, c.Password)
	if err != nil {
		return Session{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		// Somebody may have taken the name while the password was hashed.
		if err := checkFree(ctx, q, id); err != nil {
			return err
		}
		members, err := q.CountMembers(ctx, course)
		if err != nil {
			return err
		}
		if members >= maxMembers {
			return classroom.Errorf(classroom.Forbidden, "This class is full: it has %d members.", members)
		}
		who, err := r.create(ctx, q, Person{Name: name}, id, secret)
		if err != nil {
			return err
		}
		if err := q.AddStudent(ctx, query.AddStudentParams{CourseID: course, PersonID: who.ID, Now: r.db.Now().UnixMilli()}); err != nil {
			return err
		}
		session, err = r.startSession(ctx, q, who)
		return err
	})
	return session, err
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
