package course

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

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
// otherwise any that are no longer given leave the list. Changed content becomes
// a new version, and no version or work is ever removed.
func (c *Catalog) Install(ctx context.Context, own []*exercises.Exercise) (Course, error) {
	builtin, err := exercises.Builtin()
	if err != nil {
		return Course{}, fmt.Errorf("load the built-in course: %w", err)
	}
	var course Course
	err = c.db.Write(ctx, func(tx *db.Tx) (err error) {
		in := installer{q: query.New(tx), now: c.db.Now().UnixMilli()}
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
	return course, err
}

type installer struct {
	q        *query.Queries
	now      int64
	courseID int64
}

func (in installer) builtinCourse(ctx context.Context) (Course, error) {
	row, err := in.q.FindBuiltinCourse(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		row.Title, row.Code = builtinTitle, account.NewClassCode()
		row.ID, err = in.q.CreateCourse(ctx, query.CreateCourseParams{Title: row.Title, Code: row.Code, Builtin: 1, Now: in.now})
	}
	return Course{ID: row.ID, Title: row.Title, Role: Instructor, Code: row.Code}, err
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
		old := stored[exercise.ID]
		if source == fromBuiltin && old.Listed == 1 {
			continue // One from elsewhere stands in its place.
		}
		if err := in.place(ctx, exercise, old, source, firstPosition+int64(i)); err != nil {
			return fmt.Errorf("store the exercise %s: %w", exercise.ID, err)
		}
	}
	return nil
}

func (in installer) place(ctx context.Context, exercise *exercises.Exercise, old query.ListStoredExercisesRow, source string, position int64) error {
	number, digest := old.Published, exercise.Digest()
	if digest != old.Digest {
		number++
	}
	id, err := in.q.PlaceExercise(ctx, query.PlaceExerciseParams{
		CourseID: in.courseID, Slug: exercise.ID, Source: source, Position: position, Published: number,
	})
	if err != nil || digest == old.Digest {
		return err
	}
	version, err := in.q.CreateVersion(ctx, query.CreateVersionParams{
		ExerciseID: id, Number: number, Digest: digest, Title: exercise.Title, Language: exercise.Language, Now: in.now,
	})
	if err != nil {
		return err
	}
	for path, content := range exercise.Files() {
		if content == nil {
			content = []byte{} // The driver stores nil as NULL.
		}
		if err := in.q.CreateFile(ctx, query.CreateFileParams{VersionID: version, Path: path, Content: content}); err != nil {
			return err
		}
	}
	return nil
}
