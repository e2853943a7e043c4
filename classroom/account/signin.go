package account

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// Credentials are what somebody typed to join or sign in.
type Credentials struct {
	// Code is the class code. An administrator leaves it empty.
	Code     string
	Name     string
	Password string
	// Address is the network that the request came from.
	Address string
}

var errWrongPassword = classroom.Errorf(classroom.Unauthenticated, "That name and password do not match. Students and staff also need their class code; administrators leave it empty.")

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
	key := id.kind + "\n" + id.realm + "\n" + PlainName(id.subject)
	if err := r.byAddress.Take(c.Address); err != nil {
		return Session{}, err
	}
	if err := r.byAccount.Take(key); err != nil {
		r.byAddress.Refund(c.Address)
		return Session{}, err
	}
	id, err := id.nearest(ctx, query.New(r.db))
	if err != nil {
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
		// A card's hash is quick, and a refusal must take as long for every name.
		if isCard(row.Secret) {
			if _, err := r.matches(ctx, c.Password, ""); err != nil {
				return Session{}, err
			}
		}
		return Session{}, errWrongPassword
	}
	r.byAddress.Refund(c.Address)
	// Past this rate the account's turn is kept, so that a flood is soon refused before the hash.
	if err := r.signIns.Take(key); err != nil {
		return Session{}, err
	}
	r.byAccount.Refund(key)

	var session Session
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		// A reset while the password was hashed must not be outlived by this session.
		now, err := id.find(ctx, q)
		if errors.Is(err, sql.ErrNoRows) || err == nil && now.Secret != row.Secret {
			return errWrongPassword
		}
		if err != nil {
			return err
		}
		if err := checkNotRemoved(ctx, q, id, row.ID); err != nil {
			return err
		}
		session, err = r.startSession(ctx, q, Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1})
		return err
	})
	session.CourseID, _ = strconv.ParseInt(id.realm, 10, 64) // An administrator's name has no realm.
	return session, err
}

// checkNotRemoved refuses a course's sign-in name to somebody who was removed
// from it, unless it is also their way into another course, such as its copy.
func checkNotRemoved(ctx context.Context, q *query.Queries, id identity, person int64) error {
	if id.kind != "class" {
		return nil
	}
	course, err := strconv.ParseInt(id.realm, 10, 64)
	if err != nil {
		return err
	}
	member, err := q.FindMembership(ctx, query.FindMembershipParams{CourseID: course, PersonID: person})
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	if err != nil || !member.RemovedAt.Valid {
		return err
	}
	others, err := q.CountCoursesWithoutSignInName(ctx, person)
	if err == nil && others == 0 {
		return errRemoved
	}
	return err
}
