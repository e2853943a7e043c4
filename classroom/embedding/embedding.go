// Package embedding opens an exercise, or the running of snippets, to the
// visitors of sites that an instructor names. Visitors are anonymous: they get
// what a student sees before submitting, and nothing that they do is stored.
package embedding

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/embedding/internal/query"
	"sparkler/grader"
)

// Store keeps the embeddings of one database, and runs their visitors' code.
type Store struct {
	db      *db.DB
	courses *course.Catalog
	grader  *grader.Grader
	line    *line
}

// New returns the Store of d. A server needs just one, since it holds the visitors' limits.
func New(d *db.DB, courses *course.Catalog, g *grader.Grader) *Store {
	return &Store{d, courses, g, newLine(d.Clock())}
}

// Setting says where something may be embedded.
type Setting struct {
	// Exercise is the zero Entry for snippets.
	Exercise course.Entry
	// Token names it in addresses. It is empty until it is first turned on.
	Token string
	// Sites is empty while it is off.
	Sites []string
}

// Settings gives a course's instructors the setting for snippets, and then each exercise's.
func (s *Store) Settings(ctx context.Context, who account.Person, courseID int64) ([]Setting, error) {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	entries, err := s.courses.Exercises(ctx, who, in.ID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(s.db).ListEmbeddings(ctx, in.ID)
	var settings []Setting
	for _, entry := range append([]course.Entry{{}}, entries...) {
		setting := Setting{Exercise: entry}
		if i := slices.IndexFunc(rows, func(row query.ListEmbeddingsRow) bool { return row.ExerciseID.Int64 == entry.ID }); i >= 0 {
			setting.Token, setting.Sites = rows[i].Token, strings.Fields(rows[i].Sites)
		}
		settings = append(settings, setting)
	}
	return settings, err
}

// Set names the sites, as an instructor typed them, that may embed an exercise,
// or snippets when slug is empty. Naming none turns it off.
func (s *Store) Set(ctx context.Context, who account.Person, courseID int64, slug, typed string) error {
	in, err := s.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	what, exerciseID := "Snippets", int64(0)
	if slug != "" {
		exercise, err := s.courses.Exercise(ctx, who, in.ID, slug)
		if err != nil {
			return err
		}
		what, exerciseID = "“"+exercise.Title+"”", exercise.ID
	}
	list, err := parseSites(typed)
	if err != nil {
		return err
	}
	sites, detail := strings.Join(list, " "), fmt.Sprintf("%s may be embedded in %s.", what, strings.Join(list, ", "))
	if sites == "" {
		detail = what + " may no longer be embedded."
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		changed, err := write.UpdateEmbedding(ctx, query.UpdateEmbeddingParams{CourseID: in.ID, ExerciseID: exerciseID, Sites: sites})
		if err == nil && changed == 0 {
			err = write.CreateEmbedding(ctx, query.CreateEmbeddingParams{
				Token: strings.ToLower(rand.Text()), CourseID: in.ID, ExerciseID: sql.NullInt64{Int64: exerciseID, Valid: exerciseID != 0}, Sites: sites,
			})
		}
		if err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{CourseID: in.ID, ActorID: who.ID, Action: "embedding", Detail: detail, At: s.db.Now()})
	})
}
