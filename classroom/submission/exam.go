package submission

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/exercises"
)

// Collection is work in an exam that its author did not submit.
type Collection struct {
	PersonID, ExerciseID int64
	Files                []exercises.File
	// Started is when the sitting began, and At when the work counts as handed in.
	Started, At time.Time
}

// Collect submits work in its author's place, as part of its caller's write, unless
// their latest submission has the same text. It uses no attempt, and checks no rights or limits.
// Call Queue.Wake once the write is done.
func Collect(ctx context.Context, tx *db.Tx, c Collection) error {
	write := query.New(tx)
	text, err := EncodeFiles(c.Files)
	if err != nil {
		return err
	}
	latest, err := write.FindLatestFiles(ctx, query.FindLatestFilesParams{PersonID: c.PersonID, ExerciseID: c.ExerciseID, Since: c.Started.UnixMilli()})
	if latest == text || err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	versionID, err := write.FindPublishedVersion(ctx, c.ExerciseID)
	if err != nil {
		return err
	}
	id, err := write.CreateSubmission(ctx, query.CreateSubmissionParams{
		PersonID: c.PersonID, ExerciseID: c.ExerciseID, VersionID: versionID,
		ClientKey: "collected-" + rand.Text(), Files: text, Now: c.At.UnixMilli(),
	})
	if err != nil {
		return err
	}
	return write.MarkCollected(ctx, id)
}

// Wake has the queue look for what Collect has added.
func (q *Queue) Wake() { q.wake() }

// checkSitting keeps other ways to submit, such as an LMS's, from getting past
// an exam's rules: in mid-exam only the sitting's own browser submits.
func checkSitting(ctx context.Context, read *query.Queries, who account.Person, terms assignment.Terms, now time.Time) error {
	if terms.Exam != nil && terms.Closed(now) {
		return classroom.Errorf(classroom.Forbidden, "The exam has ended. Your last draft is graded without being submitted.")
	}
	if who.InExam() {
		return nil
	}
	sitting, err := read.IsSitting(ctx, query.IsSittingParams{PersonID: who.ID, Now: now.UnixMilli()})
	if err == nil && (sitting || terms.Exam != nil) {
		return classroom.Errorf(classroom.InExam, "During an exam, work can be submitted only from the exam's own pages.")
	}
	return err
}

// countAttempts counts those that a limit applies to. In an exam they are the ones sent since the start.
func countAttempts(ctx context.Context, read *query.Queries, terms assignment.Terms, personID, exerciseID int64) (int64, error) {
	if terms.Exam == nil {
		return read.CountAttempts(ctx, query.CountAttemptsParams{PersonID: personID, ExerciseID: exerciseID})
	}
	return read.CountExamAttempts(ctx, query.CountExamAttemptsParams{PersonID: personID, ExerciseID: exerciseID, Since: terms.Exam.Started.UnixMilli()})
}

// closedTo reports whether an exam keeps a submission from the asker: all but those of the sitting itself.
func (r Receipt) closedTo(who account.Person, terms assignment.Terms) bool {
	return who.InExam() && (r.PersonID != who.ID || terms.AssignmentID != who.Sitting.ExamID || r.SubmittedAt.Before(who.Sitting.Started))
}
