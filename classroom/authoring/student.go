package authoring

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/authoring/internal/query"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

// News tells whoever works on an exercise whether it has changed.
type News struct {
	// Version is the published one's number.
	Version int64 `json:"version"`
	// Seen is the newest that the caller knows of, or 0.
	Seen int64 `json:"seen"`
}

// News is for anybody who reaches the exercise.
func (l *Library) News(ctx context.Context, who account.Person, courseID int64, slug string) (News, error) {
	e, err := l.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return News{}, err
	}
	seen, err := query.New(l.db).FindSeen(ctx, query.FindSeenParams{PersonID: who.ID, ExerciseID: e.ID})
	return News{Version: int64(e.Version), Seen: seen}, err
}

// See notes that the caller knows of a version.
func (l *Library) See(ctx context.Context, who account.Person, courseID int64, slug string, number int64) error {
	e, err := l.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return err
	}
	if number < 1 || number > int64(e.Version) {
		return classroom.Errorf(classroom.Invalid, "Version %d has not been published.", number)
	}
	return l.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).SetSeen(ctx, query.SetSeenParams{PersonID: who.ID, ExerciseID: e.ID, Number: number})
	})
}

// Image returns a picture of the published version, when number is 0, to anybody
// who reaches the exercise. Naming a version is for staff.
func (l *Library) Image(ctx context.Context, who account.Person, courseID int64, slug string, number int64, name string) ([]byte, error) {
	content, err := l.pictured(ctx, who, courseID, slug, number)
	if err != nil {
		return nil, err
	}
	for _, image := range content.Images {
		if image.Name == name {
			return image.Content, nil
		}
	}
	return nil, classroom.Errorf(classroom.NotFound, "The exercise has no image %.80q.", name)
}

func (l *Library) pictured(ctx context.Context, who account.Person, courseID int64, slug string, number int64) (*exercises.Exercise, error) {
	if number != 0 {
		return l.Version(ctx, who, courseID, slug, number)
	}
	e, err := l.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return nil, err
	}
	return l.courses.Version(ctx, e.VersionID)
}

// Rehearse grades a program for staff against a version that need not be
// published, and returns what a student would be shown. Nothing is recorded.
func (l *Library) Rehearse(ctx context.Context, who account.Person, courseID int64, slug string, number int64, source course.Source, withHidden bool) (grader.Result, error) {
	content, err := l.Version(ctx, who, courseID, slug, number)
	if err != nil {
		return grader.Result{}, err
	}
	limits := exercises.Exercise{Main: content.Main, SourceLimit: content.SourceLimit}
	if limits.SourceLimit == 0 {
		limits.SourceLimit = l.courses.SourceLimit
	}
	files, err := course.Exercise{Content: &limits}.Files(source)
	if err != nil {
		return grader.Result{}, err
	}
	job := grader.NewJob(content, files)
	if !withHidden {
		job = job.VisibleOnly()
	}
	result, err := l.grader.Grade(ctx, who.Owner(), pool.Check, job)
	return result.ForStudent(), err
}
