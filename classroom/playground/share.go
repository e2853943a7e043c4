package playground

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/playground/internal/query"
	"sparkler/exercises"
)

// Readers who are not signed in share the allowance of their address, which may be a whole school's.
const visitBurst, visitEvery = 600, 100 * time.Millisecond

// Reader is whoever follows a link.
type Reader struct {
	// Person is zero for a stranger, who is then known by Address.
	account.Person
	Address string
}

func (r Reader) spender() string {
	if r.ID == 0 {
		return "address-" + r.Address
	}
	return r.Owner()
}

// Shared is a project as the readers of its link see it. It does not say whose it is.
type Shared struct {
	Name, Language string
	// Files are the latest, with no history.
	Files []exercises.File
	// OwnID is the project's id if it is the reader's own, and otherwise 0.
	OwnID int64
	// MayTurnOff is for its owner, their teachers and administrators.
	MayTurnOff bool
}

// Share gives a project a link, unless it has one.
func (s *Store) Share(ctx context.Context, who account.Person, id int64) error {
	return s.change(ctx, who, func(q *query.Queries) (int64, error) {
		return q.ShareProject(ctx, query.ShareProjectParams{Link: rand.Text(), ID: id, Owner: who.ID})
	})
}

// Unshare ends a project's link for good. Sharing it again makes another.
func (s *Store) Unshare(ctx context.Context, who account.Person, id int64) error {
	return s.change(ctx, who, func(q *query.Queries) (int64, error) {
		return q.UnshareProject(ctx, query.UnshareProjectParams{ID: id, Owner: who.ID})
	})
}

// follow decides whether a link opens for a reader. Every use of a link comes through here.
func (s *Store) follow(ctx context.Context, reader Reader, link string) (query.FindSharedRow, error) {
	if err := s.visits.Take(reader.spender()); err != nil {
		return query.FindSharedRow{}, err
	}
	row, err := query.New(s.db).FindShared(ctx, query.FindSharedParams{Viewer: reader.ID, Link: link})
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.NotFound, "This link leads to no project. It may have been turned off, or copied only in part.")
	}
	// Signing out, or a private window, must not bring a student's own notes into their exam.
	if err == nil && row.InExam && !row.Teaches {
		err = classroom.Errorf(classroom.Forbidden, "This link is closed for a while. Try it again later.")
	}
	return row, err
}

func mayTurnOff(reader Reader, row query.FindSharedRow) bool {
	return row.Teaches || row.PersonID == reader.ID
}

// Shared returns the project that a link leads to, to anybody who has the link.
func (s *Store) Shared(ctx context.Context, reader Reader, link string) (Shared, error) {
	row, err := s.follow(ctx, reader, link)
	if err != nil {
		return Shared{}, err
	}
	shared := Shared{Name: row.Name, Language: row.Language, MayTurnOff: mayTurnOff(reader, row)}
	if row.PersonID == reader.ID {
		shared.OwnID = row.ID
	}
	shared.Files, err = s.drafts.ProjectFiles(ctx, reader.spender(), row.PersonID, row.ID)
	return shared, err
}

// Copy makes the reader a project of their own from a link, and returns its id.
func (s *Store) Copy(ctx context.Context, reader Reader, link string) (int64, error) {
	shared, err := s.Shared(ctx, reader, link)
	if err != nil {
		return 0, err
	}
	name := []rune("Copy of " + shared.Name)
	return s.create(ctx, reader.Person, string(name[:min(len(name), MaxName)]), shared.Language, shared.Files)
}

// TurnOff is Unshare for a reader of the link, so that a school can take down what a pupil has put up.
func (s *Store) TurnOff(ctx context.Context, reader Reader, link string) error {
	row, err := s.follow(ctx, reader, link)
	if err != nil {
		return err
	}
	if !mayTurnOff(reader, row) {
		return classroom.Errorf(classroom.Forbidden, "Only its owner, their teachers and administrators can turn a link off.")
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		_, err := query.New(tx).UnshareProject(ctx, query.UnshareProjectParams{ID: row.ID, Owner: row.PersonID})
		return err
	})
}
