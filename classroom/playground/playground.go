// Package playground keeps people's own projects, which belong to no course, and
// the read-only links to them. A project's files are a draft, and so package
// draft's. See docs/playground.md.
package playground

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/playground/internal/query"
	"sparkler/classroom/throttle"
	"sparkler/grader"
)

// The limits on one person's projects.
const (
	MaxProjects = 100
	// MaxName is in characters.
	MaxName                  = account.MaxName
	createBurst, createEvery = 30, 10 * time.Second
)

// Store keeps the projects of one database.
type Store struct {
	db        *db.DB
	drafts    *draft.Store
	languages func() []grader.Language
	creations *throttle.Throttle
	visits    *throttle.Throttle
}

// New returns the store of d.
func New(d *db.DB, drafts *draft.Store, languages func() []grader.Language) *Store {
	return &Store{
		db: d, drafts: drafts, languages: languages,
		creations: throttle.New(d.Clock(), "new projects", createBurst, createEvery),
		visits:    throttle.New(d.Clock(), "visits to shared links", visitBurst, visitEvery),
	}
}

// Project is a project as its owner sees it.
type Project struct {
	ID             int64
	Name, Language string
	// Link is the secret end of its read-only address, or empty while it is not shared.
	Link string
	// EditedAt is set in a List.
	EditedAt time.Time
}

// admit decides whether who may use the playground at all. Everything that a
// person does with their projects comes through here, open editors included.
func (s *Store) admit(_ context.Context, who account.Person) error {
	if who.ID == 0 {
		return errStranger
	}
	return nil
}

// List returns a person's projects, the one last edited first.
func (s *Store) List(ctx context.Context, who account.Person) ([]Project, error) {
	if err := s.admit(ctx, who); err != nil {
		return nil, err
	}
	rows, err := query.New(s.db).ListProjects(ctx, who.ID)
	projects := make([]Project, len(rows))
	for i, row := range rows {
		projects[i] = Project{ID: row.ID, Name: row.Name, Language: row.Language, Link: row.Link.String, EditedAt: time.UnixMilli(row.EditedAt)}
	}
	return projects, err
}

// Project returns one of who's own.
func (s *Store) Project(ctx context.Context, who account.Person, id int64) (Project, error) {
	if err := s.admit(ctx, who); err != nil {
		return Project{}, err
	}
	row, err := query.New(s.db).FindProject(ctx, query.FindProjectParams{ID: id, Owner: who.ID})
	if errors.Is(err, sql.ErrNoRows) {
		return Project{}, draft.ErrNoProject
	}
	return Project{ID: id, Name: row.Name, Language: row.Language, Link: row.Link.String}, err
}

// Draft returns the address of a project's files and their history.
func (s *Store) Draft(id int64) draft.Address {
	return draft.Address{Project: &draft.Project{ID: id, Admit: func(ctx context.Context, who account.Person) error {
		_, err := s.Project(ctx, who, id)
		return err
	}}}
}

// Rename gives a project another name, which need not be unique.
func (s *Store) Rename(ctx context.Context, who account.Person, id int64, name string) error {
	return s.change(ctx, who, func(q *query.Queries) (int64, error) {
		name, err := account.CleanName(name)
		if err != nil {
			return 0, err
		}
		return q.RenameProject(ctx, query.RenameProjectParams{Name: name, ID: id, Owner: who.ID})
	})
}

// Delete deletes a project with its history and its link.
func (s *Store) Delete(ctx context.Context, who account.Person, id int64) error {
	return s.change(ctx, who, func(q *query.Queries) (int64, error) {
		return q.DeleteProject(ctx, query.DeleteProjectParams{ID: id, Owner: who.ID})
	})
}

// change runs a statement that must find one of who's projects.
func (s *Store) change(ctx context.Context, who account.Person, statement func(*query.Queries) (rows int64, err error)) error {
	if err := s.admit(ctx, who); err != nil {
		return err
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		rows, err := statement(query.New(tx))
		if err == nil && rows == 0 {
			return draft.ErrNoProject
		}
		return err
	})
}
