package account

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// SessionLife is how long a sign-in lasts.
const SessionLife = 14 * 24 * time.Hour

// Session is a fresh sign-in. Its Token cannot be had again.
type Session struct {
	Person  Person
	Token   string
	Expires time.Time
	// CourseID is that of the class code with which somebody signed in again, or 0.
	CourseID int64
}

func (r *Registry) startSession(ctx context.Context, q *query.Queries, who Person) (Session, error) {
	now := r.db.Now()
	if err := q.DeleteExpiredSessions(ctx, now.UnixMilli()); err != nil {
		return Session{}, err
	}
	session := Session{Person: who, Token: newToken(), Expires: now.Add(SessionLife)}
	return session, q.CreateSession(ctx, query.CreateSessionParams{
		TokenHash: HashToken(session.Token), PersonID: who.ID, Now: now.UnixMilli(), ExpiresAt: session.Expires.UnixMilli(),
	})
}

// BySession returns the person whom a session's token signs in.
func (r *Registry) BySession(ctx context.Context, token string) (Person, error) {
	row, err := query.New(r.db).FindSession(ctx, query.FindSessionParams{TokenHash: HashToken(token), Now: r.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		return Person{}, classroom.Errorf(classroom.Unauthenticated, "Your sign-in has ended. Sign in again.")
	}
	return Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1}, err
}

// SignOut ends a session. An unknown token is no error.
func (r *Registry) SignOut(ctx context.Context, token string) error {
	return r.db.Write(ctx, func(tx *db.Tx) error { return query.New(tx).DeleteSession(ctx, HashToken(token)) })
}
