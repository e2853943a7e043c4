package course

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course/internal/query"
	"sparkler/classroom/db"
	"sparkler/exercises"
)

const builtinTitle = "Introduction to programming"

// Where an exercise came from.
const (
	fromBuiltin = "builtin"
	fromFolder  = "folder"
)

// firstBuiltinPosition leaves room for the operator's exercises to come first.
const firstBuiltinPosition = 1_000_000

// Install makes the built-in course if there is none, and brings its exercises
// up to date. The operator's own come first, and replace built-in ones with the
// same id. With none given, those of an earlier start stay as they are;
// otherwise any that are no longer given leave the list, unless they are assigned.
// Changed content becomes a new version, and no version or work is ever removed. What staff
// have edited or archived stays so; an edit gives way only when its source changes too.
// On a full disk it returns db.ErrFull, along with the course if an earlier start made that.
func (c *Catalog) Install(ctx context.Context, own []*exercises.Exercise) (Course, error) {
	builtin, err := exercises.Builtin()
	if err != nil {
		return Course{}, fmt.Errorf("load the built-in course: %w", err)
	}
	var course Course
	err = c.db.Write(ctx, func(tx *db.Tx) (err error) {
		in := installer{tx: tx, q: query.New(tx), now: c.db.Now()}
		if course, err = in.builtinCourse(ctx); err != nil {
			return err
		}
		in.courseID = course.ID
		if len(own) > 0 {
			if err := in.replace(ctx, fromFolder, 0, own); err != nil {
				return err
			}
		}
		return in.replace(ctx, fromBuiltin, firstBuiltinPosition, builtin)
	})
	if errors.Is(err, db.ErrFull) {
		if _, missing := query.New(c.db).FindBuiltinCourse(ctx); missing != nil {
			return Course{}, err
		}
	}
	return course, err
}

type installer struct {
	tx       *db.Tx
	q        *query.Queries
	now      time.Time
	courseID int64
}

func (in installer) builtinCourse(ctx context.Context) (Course, error) {
	row, err := in.q.FindBuiltinCourse(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		row.Title, row.Code, row.Joinable, row.TimeZone = builtinTitle, account.NewClassCode(), 1, "UTC"
		row.ID, err = in.q.CreateCourse(ctx, query.CreateCourseParams{Title: row.Title, Code: row.Code, Builtin: 1, Now: in.now.UnixMilli()})
	}
	return Course{ID: row.ID, Title: row.Title, Role: Instructor, Code: row.Code, Joinable: row.Joinable == 1, TimeZone: row.TimeZone}, err
}

// replace makes list the course's exercises from source.
func (in installer) replace(ctx context.Context, source string, firstPosition int64, list []*exercises.Exercise) error {
	if err := in.q.UnlistExercises(ctx, query.UnlistExercisesParams{CourseID: in.courseID, Source: source}); err != nil {
		return err
	}
	rows, err := in.q.ListStoredExercises(ctx, in.courseID)
	if err != nil {
		return err
	}
	stored := map[string]query.ListStoredExercisesRow{}
	for _, row := range rows {
		stored[row.Slug] = row
	}
	for i, exercise := range list {
		old, known := stored[exercise.ID]
		withdrawn := old.Source == fromFolder && old.Listed == 0 && old.Archived == 0
		if source == fromBuiltin && known && old.Source != fromBuiltin && !withdrawn {
			continue // One from elsewhere stands in its place.
		}
		if err := in.place(ctx, exercise, old, source, firstPosition+int64(i)); err != nil {
			return fmt.Errorf("store the exercise %s: %w", exercise.ID, err)
		}
	}
	return nil
}

func (in installer) place(ctx context.Context, exercise *exercises.Exercise, old query.ListStoredExercisesRow, source string, position int64) error {
	digest := exercise.Digest()
	id, err := in.q.PlaceExercise(ctx, query.PlaceExerciseParams{
		CourseID: in.courseID, Slug: exercise.ID, Source: source, Position: position, Installed: digest,
	})
	if err != nil || digest == old.Installed {
		return err
	}
	// The source may only have caught up with what was written in the browser.
	number, err := in.q.FindCurrentVersion(ctx, query.FindCurrentVersionParams{ExerciseID: id, Digest: digest})
	if errors.Is(err, sql.ErrNoRows) {
		_, number, err = AddVersion(ctx, in.tx, id, exercise, in.now)
	}
	if err != nil {
		return err
	}
	return in.q.PublishInstalled(ctx, query.PublishInstalledParams{ExerciseID: id, Number: number})
}
