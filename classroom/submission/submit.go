package submission

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/vmm/pool"
)

const (
	// maxKey is the most bytes in a submission's key.
	maxKey = 128
	// maxWaiting and maxAdminWaiting bound one person's submissions in the queue.
	maxWaiting      = 5
	maxAdminWaiting = 1000
)

// Submit stores an answer to an exercise's published version, and returns once
// it is on disk. The key is the sender's own name for this submission: sending
// it again returns the same one, and a Conflict if the text differs. New
// work from a student must be within their assignment's closing time and attempts.
func (q *Queue) Submit(ctx context.Context, who account.Person, courseID int64, slug, key string, source course.Source) (Submission, error) {
	if key == "" || len(key) > maxKey {
		return Submission{}, classroom.Errorf(classroom.Invalid, `A submission needs a "key": a random text of at most %d bytes that stays the same when you retry.`, maxKey)
	}
	exercise, err := q.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return Submission{}, err
	}
	files, err := exercise.Files(source)
	if err != nil {
		return Submission{}, err
	}
	text, err := EncodeFiles(files)
	if err != nil {
		return Submission{}, err
	}
	row := query.CreateSubmissionParams{
		PersonID: who.ID, ExerciseID: exercise.ID, VersionID: exercise.VersionID,
		ClientKey: key, Files: text, Now: q.db.Now().UnixMilli(),
	}
	var id int64
	err = q.db.Write(ctx, func(tx *db.Tx) (err error) {
		write := query.New(tx)
		if id, err = findRepeat(ctx, write, row); err != nil || id != 0 {
			return err
		}
		if !exercise.Role.Staff() {
			if err := checkTerms(ctx, tx, who, row); err != nil {
				return err
			}
		}
		if err := q.checkRoom(ctx, write, who, exercise.Language); err != nil {
			return err
		}
		if id, err = write.CreateSubmission(ctx, row); err == nil {
			q.requests.note(ctx, id)
		}
		return err
	})
	if err != nil {
		return Submission{}, err
	}
	q.log.InfoContext(ctx, "submitted", "submission", id, "person", who.ID, "exercise", exercise.ID)
	q.wake()
	return q.Get(ctx, who, id)
}

// EncodeFiles returns a program as it is stored: in name order, so that a repeat is known by its text.
func EncodeFiles(files []exercises.File) (string, error) {
	text, err := json.Marshal(slices.SortedFunc(slices.Values(files), func(a, b exercises.File) int { return strings.Compare(a.Name, b.Name) }))
	return string(text), err
}

// findRepeat returns the submission that already has row's key, or 0.
func findRepeat(ctx context.Context, q *query.Queries, row query.CreateSubmissionParams) (int64, error) {
	earlier, err := q.FindByKey(ctx, query.FindByKeyParams{PersonID: row.PersonID, ClientKey: row.ClientKey})
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	if err == nil && (earlier.ExerciseID != row.ExerciseID || earlier.Files != row.Files) {
		return 0, classroom.Errorf(classroom.Conflict, "This key belongs to submission %d, which has different text or is for another exercise. Use a new key for new work.", earlier.ID)
	}
	return earlier.ID, err
}

// checkRoom refuses new work that could only wait.
func (q *Queue) checkRoom(ctx context.Context, write *query.Queries, who account.Person, language string) error {
	for _, l := range q.grader.Languages() {
		if l.ID == language && !l.Available {
			return classroom.Errorf(classroom.Unavailable, "%s is not installed on this server. Its operator can install it with: %s", l.Name, l.Install)
		}
	}
	most := int64(maxWaiting)
	if who.Admin {
		most = maxAdminWaiting
	}
	waiting, err := write.CountWaiting(ctx, who.ID)
	if err == nil && waiting >= most {
		return classroom.Errorf(classroom.Throttled, "%d of your submissions are still waiting to be graded. Submit again when one is done.", waiting)
	}
	return err
}

// Check grades an answer at once and records no grade, though a failure opens a hint.
// For a student it runs the visible tests alone; staff also get the verdicts of the hidden ones.
func (q *Queue) Check(ctx context.Context, who account.Person, courseID int64, slug string, source course.Source) (grader.Result, error) {
	exercise, err := q.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return grader.Result{}, err
	}
	files, err := exercise.Files(source)
	if err != nil {
		return grader.Result{}, err
	}
	content := exercise.Content
	if exercise.Role.Staff() {
		if content, err = q.courses.Version(ctx, exercise.VersionID); err != nil {
			return grader.Result{}, err
		}
	}
	if exercise.Untested() {
		return grader.Result{}, classroom.Errorf(classroom.Invalid, "This exercise has no tests to try: staff mark it by hand. Run your program, and submit it when it is ready.")
	}
	if len(content.Tests) == 0 {
		return grader.Result{}, classroom.Errorf(classroom.Invalid, "All this exercise's tests are hidden, so there are none to try. Submit to have them run.")
	}
	result, err := q.grader.Grade(ctx, who.Owner(), pool.Check, grader.NewJob(content, files).For(who.Owner()))
	if err != nil {
		return grader.Result{}, err
	}
	return q.tried(ctx, who, exercise, files, result)
}
