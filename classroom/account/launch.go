package account

import (
	"context"
	"database/sql"
	"errors"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account/internal/query"
	"sparkler/classroom/db"
)

// launchLife is how long a session lasts that an LMS began. The next launch begins another.
const launchLife = 12 * time.Hour

// Voucher is the word of an LMS that somebody is one of its users.
type Voucher struct {
	PlatformID int64
	Subject    string
	// Framers are the origins that may show the session's pages in a frame.
	Framers []string
}

// Launch starts a session on the word of an LMS, as part of its caller's write.
func (r *Registry) Launch(ctx context.Context, tx *db.Tx, who Person, v Voucher) (Session, error) {
	q, now := query.New(tx), r.db.Now()
	if err := q.DeleteExpiredSessions(ctx, now.UnixMilli()); err != nil {
		return Session{}, err
	}
	session := Session{Person: who, Token: newToken(), Expires: now.Add(launchLife)}
	return session, q.CreateLaunchedSession(ctx, query.CreateLaunchedSessionParams{
		TokenHash: HashToken(session.Token), PersonID: who.ID, Now: now.UnixMilli(), ExpiresAt: session.Expires.UnixMilli(),
		PlatformID: v.PlatformID, Subject: v.Subject, Framers: strings.Join(v.Framers, " "),
	})
}

// ByLaunch is BySession for a session that Launch began, and also returns its framers.
// It holds only while the person is in no course beyond those in which the LMS has named them.
func (r *Registry) ByLaunch(ctx context.Context, token string) (Person, []string, error) {
	row, err := query.New(r.db).FindLaunchedSession(ctx, query.FindLaunchedSessionParams{TokenHash: HashToken(token), Now: r.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		return Person{}, nil, classroom.Errorf(classroom.Unauthenticated, "Your sign-in has ended. Open the activity in your LMS again.")
	}
	return Person{ID: row.ID, Name: row.Name}, strings.Fields(row.Framers), err
}
