package authoring

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

// Open returns a version for the editor. With number 0 that is the caller's
// unsaved work if they have any, and otherwise the newest.
func (l *Library) Open(ctx context.Context, who account.Person, courseID int64, slug string, number int64) (d Document, err error) {
	e, err := l.Find(ctx, who, courseID, slug)
	if err != nil {
		return d, err
	}
	if number == 0 {
		text, err := query.New(l.db).FindUnsaved(ctx, query.FindUnsavedParams{ExerciseID: e.row.ID, PersonID: who.ID})
		if err == nil {
			err = json.Unmarshal([]byte(text), &d)
		}
		if err == nil && d.Format < documentFormat {
			origin, err := l.content(ctx, e, d.Origin)
			if err != nil {
				return d, err
			}
			d = d.upgraded(origin)
		}
		if !errors.Is(err, sql.ErrNoRows) {
			return d, err
		}
	}
	content, err := l.content(ctx, e, number)
	if err != nil {
		return d, err
	}
	d = documentOf(content, cmp.Or(number, e.Latest), e.Latest)
	d.ID = e.Slug // An early version may have had another.
	return d, nil
}

// Keep holds an instructor's unsaved work, whatever state it is in, for their next Open.
func (l *Library) Keep(ctx context.Context, who account.Person, courseID int64, slug string, d Document) error {
	text, err := json.Marshal(d)
	if err != nil {
		return err
	}
	return l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) error {
		return query.New(tx).KeepUnsaved(ctx, query.KeepUnsavedParams{ExerciseID: e.row.ID, PersonID: who.ID, Document: string(text)})
	})
}

// Discard drops what Keep holds.
func (l *Library) Discard(ctx context.Context, who account.Person, courseID int64, slug string) error {
	return l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) error {
		return query.New(tx).DropUnsaved(ctx, query.DropUnsavedParams{ExerciseID: e.row.ID, PersonID: who.ID})
	})
}

// Saved is what became of a document.
type Saved struct {
	// ID and Version name the version that holds it, unless there are Problems.
	ID       string    `json:"id,omitempty"`
	Version  int64     `json:"version,omitempty"`
	Problems []Problem `json:"problems,omitempty"`
}

// Save makes a document the exercise's newest version, unless it is that
// already. If somebody has saved since its Base, the error is a Conflict. A
// document that makes no version is kept, as by Keep.
func (l *Library) Save(ctx context.Context, who account.Person, courseID int64, slug string, d Document) (Saved, error) {
	content, problems, err := l.read(ctx, who, courseID, slug, d)
	if err != nil {
		return Saved{}, err
	}
	saved := Saved{Problems: problems}
	if content != nil && content.HasUnlistedCases() {
		// A stored version lists its cases, so that its total is known.
		saved.Problems = []Problem{{Place: "Unit tests", Message: "a file's cases are not listed; press Find the cases"}}
	} else if content != nil {
		digest := content.Digest()
		err = l.change(ctx, who, courseID, slug, func(tx *db.Tx, e Entry) (err error) {
			saved, err = l.save(ctx, tx, who, e, content, digest, d.Base)
			return err
		})
	}
	if err != nil || len(saved.Problems) > 0 {
		return saved, cmp.Or(l.Keep(ctx, who, courseID, slug, d), err)
	}
	return saved, nil
}

func (l *Library) save(ctx context.Context, tx *db.Tx, who account.Person, e Entry, content *exercises.Exercise, digest string, base int64) (Saved, error) {
	q, saved := query.New(tx), Saved{ID: content.ID, Version: e.Latest}
	if digest != e.row.Digest {
		if base != e.Latest {
			return Saved{}, classroom.Errorf(classroom.Conflict, "%s saved version %d while you were editing version %d. Your changes are kept, but are in no version yet.",
				cmp.Or(e.row.Author.String, "The server"), e.Latest, base)
		}
		if refusal, err := rename(ctx, q, e, content.ID); err != nil || refusal != "" {
			return Saved{Problems: []Problem{{Place: "Settings", Message: refusal}}}, err
		}
		if err := l.addVersion(ctx, tx, who, e.row.ID, content, byEditor); err != nil {
			return Saved{}, err
		}
		saved.Version++
	}
	return saved, q.DropUnsaved(ctx, query.DropUnsavedParams{ExerciseID: e.row.ID, PersonID: who.ID})
}

func rename(ctx context.Context, q *query.Queries, e Entry, slug string) (refusal string, err error) {
	if slug == e.Slug {
		return "", nil
	}
	if e.Published > 0 {
		return fmt.Sprintf("the id must stay %q, since links to a published exercise depend on it", e.Slug), nil
	}
	slugs, err := q.ListSlugs(ctx, e.courseID)
	if err != nil {
		return "", err
	}
	if other := clash(slices.DeleteFunc(slugs, func(s string) bool { return s == e.Slug }), slug); other != "" {
		return fmt.Sprintf("another exercise of this course has the id %q", other), nil
	}
	return "", q.RenameExercise(ctx, query.RenameExerciseParams{ID: e.row.ID, Slug: slug})
}

// read turns an instructor's document into an exercise, or into its problems.
func (l *Library) read(ctx context.Context, who account.Person, courseID int64, slug string, d Document) (*exercises.Exercise, []Problem, error) {
	e, err := l.own(ctx, who, courseID, slug)
	if err != nil {
		return nil, nil, err
	}
	origin, err := l.content(ctx, e, d.Origin)
	if err != nil {
		return nil, nil, err
	}
	d.ID = cmp.Or(strings.TrimSpace(d.ID), slug)
	content, problems := d.exercise(origin)
	return content, problems, nil
}
