package regrade

import (
	"context"
	"database/sql"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/regrade/internal/query"
)

// Backlog is the work on an exercise that its published version has not graded.
type Backlog struct {
	Exercise course.Entry
	// Version is the published one.
	Version             int
	Submissions, People int
	// OpenID is the regrade that is under way for this version, or 0.
	OpenID int64

	versionID int64
}

// Backlogs returns to its staff those of a course's exercises that have a backlog.
func (r *Runner) Backlogs(ctx context.Context, who account.Person, courseID int64) ([]Backlog, error) {
	in, err := r.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(r.db).ListBacklogs(ctx, query.ListBacklogsParams{CourseID: in.ID})
	var list []Backlog
	for _, row := range rows {
		if row.Submissions > 0 {
			list = append(list, backlogOf(in.ID, row))
		}
	}
	return list, err
}

// Backlog returns one exercise's backlog, which may be empty, to the course's staff.
func (r *Runner) Backlog(ctx context.Context, who account.Person, courseID int64, slug string) (Backlog, error) {
	in, err := r.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return Backlog{}, err
	}
	return findBacklog(ctx, query.New(r.db), in.ID, slug)
}

func findBacklog(ctx context.Context, q *query.Queries, courseID int64, slug string) (Backlog, error) {
	if slug == "" {
		return Backlog{}, classroom.Errorf(classroom.Invalid, `Say which exercise to regrade, in "exercise".`)
	}
	rows, err := q.ListBacklogs(ctx, query.ListBacklogsParams{CourseID: courseID, Slug: slug})
	if err != nil {
		return Backlog{}, err
	}
	if len(rows) == 0 {
		return Backlog{}, classroom.Errorf(classroom.NotFound, "There is no published exercise %.80q in this course.", slug)
	}
	return backlogOf(courseID, rows[0]), nil
}

func backlogOf(courseID int64, row query.ListBacklogsRow) Backlog {
	return Backlog{
		Exercise: course.Entry{ID: row.ID, CourseID: courseID, Slug: row.Slug, Title: row.Title, Language: row.Language},
		Version:  int(row.Number), Submissions: int(row.Submissions), People: int(row.People),
		OpenID: row.OpenID, versionID: row.VersionID,
	}
}

// Begin lets an instructor start a regrade by an exercise's published version,
// or returns the ID of the one under way. It cancels one that is superseded.
func (r *Runner) Begin(ctx context.Context, who account.Person, courseID int64, slug string) (id int64, err error) {
	in, err := r.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return 0, err
	}
	defer r.wake()
	err = r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		backlog, err := findBacklog(ctx, q, in.ID, slug)
		if id = backlog.OpenID; err != nil || id != 0 {
			return err
		}
		if backlog.Submissions == 0 {
			return classroom.Errorf(classroom.Conflict, "There is nothing to regrade: no submission was graded by any version but the published one.")
		}
		if err := r.end(ctx, q, backlog.Exercise.ID, Cancelled); err != nil {
			return err
		}
		id, err = q.CreateRegrade(ctx, query.CreateRegradeParams{ExerciseID: backlog.Exercise.ID, VersionID: backlog.versionID, Now: r.db.Now().UnixMilli()})
		return err
	})
	return id, err
}

// Cancel lets an instructor stop a regrade and drop its results.
func (r *Runner) Cancel(ctx context.Context, who account.Person, id int64) error {
	return r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		found, err := findToChange(ctx, q, who, id)
		if err != nil || found.State == Cancelled {
			return err
		}
		if found.State == Applied {
			return classroom.Errorf(classroom.Conflict, "This regrade has been applied, so it can no longer be cancelled.")
		}
		return r.end(ctx, q, found.Exercise.ID, Cancelled)
	})
}

// Retry lets an instructor have the submissions tried again that Sparkler failed to grade.
func (r *Runner) Retry(ctx context.Context, who account.Person, id int64) error {
	defer r.wake()
	return r.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if _, err := findToChange(ctx, q, who, id); err != nil {
			return err
		}
		return q.DeleteFailedTrials(ctx, id)
	})
}

// end closes an exercise's open regrade, if it has one.
func (r *Runner) end(ctx context.Context, q *query.Queries, exerciseID int64, state State) error {
	if err := q.DeleteTrials(ctx, exerciseID); err != nil {
		return err
	}
	now := sql.NullInt64{Int64: r.db.Now().UnixMilli(), Valid: true}
	return q.EndOpenRegrade(ctx, query.EndOpenRegradeParams{ExerciseID: exerciseID, State: string(state), Now: now})
}
