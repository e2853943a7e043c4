package authoring

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

const (
	// maxExercises is the most exercises in a course, archived ones included.
	maxExercises = 2000
	// maxSlugStem leaves room in an id for a number after it.
	maxSlugStem = 50
	// maxCopiedTitle leaves room in a title for the word that marks a copy.
	maxCopiedTitle = 190
)

// How a version came to be.
const (
	byEditor = "editor"
	byUpload = "upload"
)

// Create begins an exercise, which nobody gets until it is published. It returns an id made from the title.
func (l *Library) Create(ctx context.Context, who account.Person, courseID int64, title, language string) (string, error) {
	in, err := l.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return "", err
	}
	if strings.TrimSpace(title) == "" {
		return "", classroom.Errorf(classroom.Invalid, "Give the exercise a title.")
	}
	blank, problems := Document{Format: documentFormat, ID: slugOf(title), Title: title, Language: language, Tests: []Test{{}}}.exercise(&exercises.Exercise{})
	if len(problems) > 0 {
		return "", classroom.Errorf(classroom.Invalid, "The exercise cannot be made: %s.", problems[0].Message)
	}
	return l.begin(ctx, who, in.ID, *blank)
}

// Duplicate begins an exercise as a copy of another's newest version, and returns its id.
func (l *Library) Duplicate(ctx context.Context, who account.Person, courseID int64, slug string) (string, error) {
	e, err := l.own(ctx, who, courseID, slug)
	if err != nil {
		return "", err
	}
	original, err := l.content(ctx, e, 0)
	if err != nil {
		return "", err
	}
	twin := *original
	twin.ID, twin.Title = fmt.Sprintf("%.*s-copy", maxSlugStem, slug), fmt.Sprintf("%.*s (copy)", maxCopiedTitle, original.Title)
	return l.begin(ctx, who, e.courseID, twin)
}

// begin stores a new exercise, with a number after its id if that is taken.
func (l *Library) begin(ctx context.Context, who account.Person, courseID int64, content exercises.Exercise) (string, error) {
	err := l.db.Write(ctx, func(tx *db.Tx) error {
		slugs, err := query.New(tx).ListSlugs(ctx, courseID)
		if err != nil {
			return err
		}
		for stem, n := content.ID, 2; clash(slugs, content.ID) != ""; n++ {
			content.ID = fmt.Sprintf("%s-%d", stem, n)
		}
		return l.insert(ctx, tx, who, courseID, &content, byEditor)
	})
	return content.ID, err
}

func (l *Library) insert(ctx context.Context, tx *db.Tx, who account.Person, courseID int64, content *exercises.Exercise, means string) error {
	q := query.New(tx)
	slugs, err := q.ListSlugs(ctx, courseID)
	if err != nil {
		return err
	}
	if other := clash(slugs, content.ID); other != "" {
		return classroom.Errorf(classroom.Invalid, "The id %q differs only in case from %q, which this course has.", content.ID, other)
	}
	if len(slugs) >= maxExercises {
		return classroom.Errorf(classroom.TooLarge, "A course can have at most %d exercises.", maxExercises)
	}
	id, err := q.CreateExercise(ctx, query.CreateExerciseParams{CourseID: courseID, Slug: content.ID})
	if err != nil {
		return err
	}
	return l.addVersion(ctx, tx, who, id, content, means)
}

func (l *Library) addVersion(ctx context.Context, tx *db.Tx, who account.Person, exerciseID int64, content *exercises.Exercise, means string) error {
	id, _, err := course.AddVersion(ctx, tx, exerciseID, content, l.db.Now())
	if err != nil {
		return err
	}
	return query.New(tx).SetAuthor(ctx, query.SetAuthorParams{VersionID: id, AuthorID: sql.NullInt64{Int64: who.ID, Valid: true}, Means: means})
}

// clash returns the one of slugs that could not lie beside slug in a folder on Windows or macOS, or "".
func clash(slugs []string, slug string) string {
	if i := slices.IndexFunc(slugs, func(s string) bool { return strings.EqualFold(s, slug) }); i >= 0 {
		return slugs[i]
	}
	return ""
}

var (
	accents   = regexp.MustCompile(`\pM`)
	notInSlug = regexp.MustCompile(`[^a-z0-9]+`)
)

func slugOf(title string) string {
	plain := accents.ReplaceAllString(norm.NFD.String(strings.ToLower(title)), "")
	return cmp.Or(strings.Trim(fmt.Sprintf("%.*s", maxSlugStem, notInSlug.ReplaceAllString(plain, "-")), "-"), "exercise")
}
