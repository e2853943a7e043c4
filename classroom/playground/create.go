package playground

import (
	"context"
	"embed"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/playground/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
)

// starters has a first program for each language, by its id.
//
//go:embed starters
var starters embed.FS

var errStranger = classroom.Errorf(classroom.Unauthenticated, "Sign in to have projects of your own.")

// Create makes a project that greets the world, and returns its id.
func (s *Store) Create(ctx context.Context, who account.Person, name, language string) (int64, error) {
	if !slices.ContainsFunc(s.languages(), func(l grader.Language) bool { return l.ID == language && l.Available }) {
		return 0, classroom.Errorf(classroom.Invalid, "This server has no language %.40q. Choose one from the list.", language)
	}
	// A language with no starter begins with an empty file.
	text, _ := starters.ReadFile("starters/" + language + ".txt")
	return s.create(ctx, who, name, language, []exercises.File{{Name: exercises.MainFile(language), Content: string(text)}})
}

func (s *Store) create(ctx context.Context, who account.Person, name, language string, files []exercises.File) (id int64, err error) {
	if err := s.admit(ctx, who); err != nil {
		return 0, err
	}
	if name, err = account.CleanName(name); err != nil {
		return 0, err
	}
	if err := s.creations.Take(who.Owner()); err != nil {
		return 0, err
	}
	err = s.drafts.BeginProject(ctx, who, files, func(tx *db.Tx) (int64, error) {
		q := query.New(tx)
		had, err := q.CountProjects(ctx, who.ID)
		if err != nil {
			return 0, err
		}
		if had >= MaxProjects {
			return 0, classroom.Errorf(classroom.Conflict, "You have %d projects, and the limit is %d. Delete one first.", had, MaxProjects)
		}
		id, err = q.CreateProject(ctx, query.CreateProjectParams{Owner: who.ID, Name: name, Language: language, Now: s.db.Now().UnixMilli()})
		return id, err
	})
	return id, err
}
