package account

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// freshSignIn is how long a sign-in stands in for the password of somebody who has none.
const freshSignIn = 10 * time.Minute

// Proof shows that a request comes from an account's owner, and not from whoever found their browser open.
type Proof struct {
	// Session is the token of the session that asks.
	Session string
	// Password is the present one. Somebody who has none must have signed in just now.
	Password string
}

// Confirm returns nil if the proof is good for who.
func (r *Registry) Confirm(ctx context.Context, who Person, p Proof) error {
	q := query.New(r.db)
	started, err := r.sessionStart(ctx, q, who, p.Session)
	if err != nil {
		return err
	}
	names, err := q.ListSignInNames(ctx, who.ID)
	if err != nil {
		return err
	}
	// Somebody who was merged from two accounts may have a password from each.
	var secrets []string
	for _, name := range names {
		if name.Secret != "" && !slices.Contains(secrets, name.Secret) {
			secrets = append(secrets, name.Secret)
		}
	}
	if len(secrets) == 0 {
		if r.db.Now().Sub(started) > freshSignIn {
			return classroom.Errorf(classroom.Forbidden, "To show that it is you, sign out and in again, and then do this within %.0f minutes.", freshSignIn.Minutes())
		}
		return nil
	}
	if err := r.byAccount.Take(who.Owner()); err != nil {
		return err
	}
	for _, secret := range secrets {
		right, err := r.matches(ctx, p.Password, secret)
		if err != nil {
			return err
		}
		if right {
			if err := r.signIns.Take(who.Owner()); err != nil {
				return err
			}
			r.byAccount.Refund(who.Owner())
			return nil
		}
	}
	return classroom.Errorf(classroom.Invalid, "That is not your current password.")
}

func (r *Registry) sessionStart(ctx context.Context, q *query.Queries, who Person, token string) (time.Time, error) {
	at, err := q.FindSessionStart(ctx, query.FindSessionStartParams{TokenHash: HashToken(token), PersonID: who.ID, Now: r.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.Unauthenticated, "Your sign-in has ended. Sign in again.")
	}
	return time.UnixMilli(at), err
}

// ChangePassword sets who's password for all their courses. It ends every
// session, even the one that asks, whose token may have been copied, and returns a new one.
func (r *Registry) ChangePassword(ctx context.Context, who Person, p Proof, password string) (session Session, err error) {
	if err := r.Confirm(ctx, who, p); err != nil {
		return Session{}, err
	}
	if password != "" && password == p.Password {
		return Session{}, classroom.Errorf(classroom.Invalid, "The new password is the same as the current one. Choose another.")
	}
	hash, err := r.hashPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		// A reset while the passwords were hashed has ended the session, and must stand.
		if _, err := r.sessionStart(ctx, query.New(tx), who, p.Session); err != nil {
			return err
		}
		session, err = r.ReplacePassword(ctx, tx, who, Secret{hash})
		return err
	})
	return session, err
}

// ReplacePassword sets a person's password as part of its caller's write, ends their
// sessions and recovery link, and starts a new session. The zero Secret leaves
// them with no password, and no key that one made. It checks nobody's right to do so.
func (r *Registry) ReplacePassword(ctx context.Context, tx *db.Tx, who Person, secret Secret) (Session, error) {
	q := query.New(tx)
	if err := q.ReplaceSecrets(ctx, query.ReplaceSecretsParams{PersonID: who.ID, Secret: secret.hash}); err != nil {
		return Session{}, err
	}
	if secret == (Secret{}) {
		if err := q.EndEveryKey(ctx, who.ID); err != nil {
			return Session{}, err
		}
	}
	if err := q.VoidRecoveryLink(ctx, who.ID); err != nil {
		return Session{}, err
	}
	if err := q.EndEverySession(ctx, who.ID); err != nil {
		return Session{}, err
	}
	return r.startSession(ctx, q, who)
}

// SignOutEverywhere ends all of who's sessions. Their API keys stay.
func (r *Registry) SignOutEverywhere(ctx context.Context, who Person) error {
	return r.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).EndEverySession(ctx, who.ID) })
}

// JoinWithoutPassword is Join for somebody who has another way to sign in, which
// vouch stores within the same write. It ignores c.Password.
func (r *Registry) JoinWithoutPassword(ctx context.Context, c Credentials, vouch func(tx *db.Tx, courseID int64, who Person) error) (session Session, err error) {
	course, err := r.courseByCode(ctx, c.Code, c.Address)
	if err != nil {
		return Session{}, err
	}
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		e := r.Enrolment(tx, course)
		if err := checkJoinable(ctx, e.q, course, c.Code); err != nil {
			return err
		}
		if err := e.CheckRoom(ctx, 1); err != nil {
			return err
		}
		who, signInName, err := e.Add(ctx, c.Name, "student", Secret{})
		if err != nil {
			return err
		}
		if err := vouch(tx, course, who); err != nil {
			return err
		}
		if signInName != who.Name {
			return classroom.Errorf(classroom.Conflict, "Somebody in this class already has that name. If it is you, sign in with your password or card, and link single sign-on on your account's page. If not, add an initial to your name.")
		}
		session, err = e.SignIn(ctx, who)
		return err
	})
	return session, err
}
