package term

import (
	"context"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/term/internal/query"
	"sparkler/exercises"
)

// Found makes a course with no members as part of its caller's write, and
// returns its ID. It checks nobody's right to do so.
func (s *Store) Found(ctx context.Context, tx *db.Tx, settings Settings, starters []*exercises.Exercise) (int64, error) {
	settings, err := settings.clean()
	if err != nil {
		return 0, err
	}
	id, err := query.New(tx).CreateCourse(ctx, query.CreateCourseParams{
		Title: settings.Title, Code: account.NewClassCode(), TimeZone: settings.TimeZone, Now: s.db.Now().UnixMilli(),
	})
	if err != nil {
		return 0, err
	}
	return id, s.addExercises(ctx, tx, id, starters)
}

func (s *Store) addExercises(ctx context.Context, tx *db.Tx, courseID int64, starters []*exercises.Exercise) error {
	for i, e := range starters {
		exerciseID, err := query.New(tx).CreateExercise(ctx, query.CreateExerciseParams{CourseID: courseID, Slug: e.ID, Position: int64(i + 1)})
		if err != nil {
			return err
		}
		if _, _, err := course.AddVersion(ctx, tx, exerciseID, e, s.db.Now()); err != nil {
			return err
		}
	}
	return nil
}
