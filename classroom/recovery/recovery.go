// Package recovery lets staff who have lost their password back in, by a link
// that works once: an administrator's comes from the shell, and the others'
// from an administrator. Students get new cards, which is left to package roster.
package recovery

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/recovery/internal/query"
)

// An administrator opens their own link at once. The others' has to reach them first.
const (
	adminLinkLife = time.Hour
	staffLinkLife = 24 * time.Hour
)

// Link is a new link, which replaces its person's earlier one. Its Token cannot be had again.
type Link struct {
	For   account.Person
	Token string
	// Expires is when it stops working.
	Expires time.Time
}

// Store keeps the unused links.
type Store struct {
	db       *db.DB
	accounts *account.Registry
}

// New returns the store of d.
func New(d *db.DB, accounts *account.Registry) *Store { return &Store{d, accounts} }

func (s *Store) save(ctx context.Context, tx *db.Tx, who account.Person, life time.Duration) (Link, error) {
	link := Link{For: who, Token: rand.Text(), Expires: s.db.Now().Add(life)}
	return link, query.New(tx).SaveLink(ctx, query.SaveLinkParams{PersonID: who.ID, TokenHash: account.HashToken(link.Token), ExpiresAt: link.Expires.UnixMilli()})
}

// Holder returns whose password a link would set.
func (s *Store) Holder(ctx context.Context, token string) (account.Person, error) {
	return s.holder(ctx, query.New(s.db), token)
}

func (s *Store) holder(ctx context.Context, q *query.Queries, token string) (account.Person, error) {
	row, err := q.FindLink(ctx, query.FindLinkParams{TokenHash: account.HashToken(token), Now: s.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.Forbidden, "This link has been used, has expired or was replaced. Ask the administrator for a new one. An administrator gets one from: sparkler recover")
	}
	return account.Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1}, err
}

// Use spends a link to set the password in c, and signs its holder in. The account may have
// been in other hands, so its sessions, keys and links to single sign-on all end.
func (s *Store) Use(ctx context.Context, token string, c account.Credentials) (session account.Session, err error) {
	if _, err := s.Holder(ctx, token); err != nil {
		return account.Session{}, err
	}
	secret, err := s.accounts.ChosenPassword(ctx, c)
	if err != nil {
		return account.Session{}, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		// Only this check, on the one writer, decides a race.
		who, err := s.holder(ctx, q, token)
		if err != nil {
			return err
		}
		if err := s.accounts.Enrolment(tx, 0).Reclaim(ctx, who.ID); err != nil {
			return err
		}
		if session, err = s.accounts.ReplacePassword(ctx, tx, who, secret); err != nil {
			return err
		}
		posts, err := q.ListStaff(ctx, who.ID)
		if err != nil {
			return err
		}
		return s.record(ctx, tx, who, posts, "Set a new password with a recovery link.")
	})
	return session, err
}

// record logs an event in each course that a member of staff has a post in.
func (s *Store) record(ctx context.Context, tx *db.Tx, actor account.Person, posts []query.ListStaffRow, detail string) error {
	for _, post := range posts {
		event := audit.Event{CourseID: post.CourseID, ActorID: actor.ID, SubjectID: post.ID, Action: "password", Detail: detail, At: s.db.Now()}
		if err := audit.Record(ctx, tx, event); err != nil {
			return err
		}
	}
	return nil
}
