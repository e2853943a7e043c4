package submission

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
)

// Hints are those of an exercise that a person's failed attempts have opened.
type Hints struct {
	Open []string `json:"hints"`
	// Total counts the closed ones too.
	Total int `json:"total"`
}

// Hints returns the asker's open hints.
func (q *Queue) Hints(ctx context.Context, who account.Person, courseID int64, slug string) (Hints, error) {
	exercise, err := q.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return Hints{}, err
	}
	whole, err := q.courses.Version(ctx, exercise.VersionID)
	if err != nil {
		return Hints{}, err
	}
	terms, err := q.assignments().Terms(ctx, who.ID, exercise.ID)
	if err != nil {
		return Hints{}, err
	}
	all := allowedHints(terms, whole.Hints)
	row, err := findOpenHints(ctx, query.New(q.db), who.ID, exercise.ID)
	return Hints{Open: all[:min(len(all), int(row.Opened))], Total: len(all)}, err
}

// allowedHints is the one check between a student and any hint. It never returns nil.
func allowedHints(terms assignment.Terms, hints []string) []string {
	if terms.NoHints || hints == nil {
		return []string{}
	}
	return hints
}

func findOpenHints(ctx context.Context, q *query.Queries, personID, exerciseID int64) (query.FindOpenHintsRow, error) {
	row, err := q.FindOpenHints(ctx, query.FindOpenHintsParams{PersonID: personID, ExerciseID: exerciseID})
	if errors.Is(err, sql.ErrNoRows) {
		return row, nil
	}
	return row, err
}

// attempt is a try or a submission with its result.
type attempt struct {
	personID, exerciseID int64
	// hints is how many the exercise has.
	hints  int
	files  []exercises.File
	result grader.Result
}

// openHint opens the next hint if an attempt failed, with other code than the last that did.
func (q *Queue) openHint(ctx context.Context, tx *db.Tx, a attempt) error {
	if a.hints == 0 {
		return nil
	}
	terms, err := assignment.TermsWithin(ctx, tx, a.personID, a.exerciseID)
	if err != nil {
		return err
	}
	// A hint that opened would give away a verdict that is withheld.
	counts := func(t grader.TestResult) bool {
		return t.Verdict != grader.Passed && (!t.Hidden || terms.HiddenShown(q.db.Now()))
	}
	if terms.NoHints || len(a.result.BrokenRules) == 0 && !slices.ContainsFunc(a.result.Tests, counts) {
		return nil
	}
	write, failed := query.New(tx), digest(a.files)
	row, err := findOpenHints(ctx, write, a.personID, a.exerciseID)
	if err != nil || int(row.Opened) >= a.hints || slices.Equal(row.Failed, failed) {
		return err
	}
	return write.OpenHint(ctx, query.OpenHintParams{PersonID: a.personID, ExerciseID: a.exerciseID, Opened: row.Opened + 1, Failed: failed})
}

// tried takes a try's result to its author.
func (q *Queue) tried(ctx context.Context, who account.Person, exercise course.Exercise, files []exercises.File, result grader.Result) (grader.Result, error) {
	whole, err := q.courses.Version(ctx, exercise.VersionID)
	if err != nil || len(whole.Hints) == 0 {
		return result.ForStudent(), err
	}
	err = q.db.Write(ctx, func(tx *db.Tx) error {
		terms, err := assignment.TermsWithin(ctx, tx, who.ID, exercise.ID)
		if err != nil {
			return err
		}
		result.Hints = allowedHints(terms, result.Hints)
		return q.openHint(ctx, tx, attempt{who.ID, exercise.ID, len(whole.Hints), files, result})
	})
	if errors.Is(err, db.ErrFull) {
		// The verdicts are worth having without a hint. Its terms may not have been read.
		result.Hints, err = []string{}, nil
	}
	return result.ForStudent(), err
}

// digest is the same for programs that differ only in empty lines and in spaces at the ends of lines.
func digest(files []exercises.File) []byte {
	hash := sha256.New()
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b exercises.File) int { return strings.Compare(a.Name, b.Name) }) {
		hash.Write([]byte(f.Name + "\x00"))
		for line := range strings.Lines(f.Content) {
			if line = strings.TrimRight(line, " \t\r\n"); line != "" {
				hash.Write([]byte(line + "\n"))
			}
		}
	}
	return hash.Sum(nil)
}
