// Package sso decides who somebody is whom a provider of single sign-on vouches
// for: a person linked before, a student on a roster, or a newcomer who needs a
// class code. Talking to the provider, and checking its word, is left to package web.
package sso

import (
	"cmp"
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/sso/internal/query"
)

// Claims are what a provider says of somebody.
type Claims struct {
	// Issuer and Subject together name them for good.
	Issuer, Subject string
	Name            string
	Email           string
	EmailVerified   bool
	// Login is empty unless the operator trusts the provider's logins to be those of the rosters.
	Login string
}

func (c Claims) verifiedEmail() string {
	if c.EmailVerified {
		return c.Email
	}
	return ""
}

// Label is what the owner knows the provider's account by.
func (c Claims) Label() string { return cmp.Or(c.Email, c.Login, c.Name, c.Subject) }

// Arrival is the outcome of a sign-in.
type Arrival struct {
	// Session has no Token for somebody unknown, who may Join.
	Session account.Session
	// Unmatched tells somebody unknown why no roster gave them an account.
	Unmatched string
	// PasswordVoided says that their password or card no longer works, and its sessions have ended.
	PasswordVoided bool
}

// Store keeps the links between people and providers' accounts.
type Store struct {
	db       *db.DB
	accounts *account.Registry
}

// New returns the store of d.
func New(d *db.DB, accounts *account.Registry) *Store { return &Store{d, accounts} }

// SignIn starts a session for the person whom the claims name, if there is one.
func (s *Store) SignIn(ctx context.Context, c Claims) (arrival Arrival, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		who, err := findLinked(ctx, query.New(tx), c)
		if err == nil {
			arrival, err = s.arrive(ctx, tx, who, c)
		}
		return err
	})
	return arrival, err
}

// Link lets who sign in with the claims' account from now on.
func (s *Store) Link(ctx context.Context, who account.Person, c Claims) (arrival Arrival, err error) {
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		holder, err := findLinked(ctx, q, c)
		if err != nil {
			return err
		}
		links, err := q.CountLinks(ctx, query.CountLinksParams{PersonID: who.ID, Issuer: c.Issuer})
		switch {
		case err != nil:
			return err
		case holder.ID != 0 && holder.ID != who.ID:
			return classroom.Errorf(classroom.Conflict, "%s already signs in to another account here, named “%s”. Sign in to that one and unlink it on its page, or ask your instructor to merge the two.", c.Label(), holder.Name)
		case holder.ID == 0 && links > 0:
			return classroom.Errorf(classroom.Conflict, "Your account is linked to another at this provider. Unlink that one first.")
		}
		arrival, err = s.arrive(ctx, tx, who, c)
		return err
	})
	return arrival, err
}

// Join makes somebody whom SignIn did not know a student of the course with the
// typed code. If the form comes twice, the second only signs them in.
func (s *Store) Join(ctx context.Context, c Claims, typed account.Credentials) (account.Session, error) {
	errKnown := errors.New("the claims name somebody by now")
	session, err := s.accounts.JoinWithoutPassword(ctx, typed, func(tx *db.Tx, courseID int64, who account.Person) error {
		q := query.New(tx)
		holder, err := findLinked(ctx, q, c)
		if err != nil {
			return err
		}
		named, err := listNamed(ctx, q, c)
		if err != nil {
			return err
		}
		if free, _ := attachable(named, nil); holder.ID != 0 || len(free) > 0 {
			return errKnown
		}
		if inCourse(named, courseID) > 0 {
			return classroom.Errorf(classroom.Conflict, "This class already has a member with your address or login. %s", linkAdvice)
		}
		if err := q.SetEmail(ctx, query.SetEmailParams{CourseID: courseID, PersonID: who.ID, Email: c.verifiedEmail()}); err != nil {
			return err
		}
		return s.saveLink(ctx, q, who, c)
	})
	if !errors.Is(err, errKnown) {
		return session, err
	}
	arrival, err := s.SignIn(ctx, c)
	if err == nil && arrival.Session.Token == "" {
		err = classroom.Errorf(classroom.Conflict, "The class list has just changed. Try again.")
	}
	return arrival.Session, err
}

// Unlink removes one of who's links, unless that would lock them out.
func (s *Store) Unlink(ctx context.Context, who account.Person, linkID int64) error {
	return s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		deleted, err := q.DeleteLink(ctx, query.DeleteLinkParams{ID: linkID, PersonID: who.ID})
		if err != nil {
			return err
		}
		if deleted == 0 {
			return classroom.Errorf(classroom.NotFound, "Your account has no such link. It may have been removed already.")
		}
		secret, err := q.FindPassword(ctx, who.ID)
		if err == nil && secret == "" {
			err = classroom.Errorf(classroom.Conflict, "Set a password first, or you would have no way to sign in.")
		}
		return err
	})
}

// findLinked returns the zero Person for claims that are linked to nobody.
func findLinked(ctx context.Context, q *query.Queries, c Claims) (account.Person, error) {
	row, err := q.FindLinked(ctx, query.FindLinkedParams{Issuer: c.Issuer, Subject: c.Subject})
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return account.Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1}, err
}

func (s *Store) saveLink(ctx context.Context, q *query.Queries, who account.Person, c Claims) error {
	return q.SaveLink(ctx, query.SaveLinkParams{
		PersonID: who.ID, Issuer: c.Issuer, Subject: c.Subject, Label: c.Label(), Now: s.db.Now().UnixMilli(),
	})
}
