package submission

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
)

// Held lists up to MaxListed of a course's held submissions, oldest first, for its staff.
func (q *Queue) Held(ctx context.Context, who account.Person, courseID int64) ([]Receipt, error) {
	in, err := q.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(q.db).ListHeld(ctx, query.ListHeldParams{Viewer: who.ID, CourseID: in.ID, Most: MaxListed})
	receipts := make([]Receipt, len(rows))
	for i, row := range rows {
		receipts[i] = Receipt{
			ID: row.ID, PersonID: row.PersonID, PersonName: row.Name,
			Exercise: course.Entry{ID: row.ExerciseID, CourseID: row.CourseID, Slug: row.Slug, Title: row.Title, Language: row.Language},
			Version:  int(row.Number), Attempt: int(row.EarlierAttempts) + 1,
			SubmittedAt: time.UnixMilli(row.SubmittedAt), Status: Held, Failure: row.Failure,
		}
	}
	return receipts, err
}

// Requeue lets the staff of its course put a held submission back in the queue.
// One that is not held stays as it is.
func (q *Queue) Requeue(ctx context.Context, who account.Person, id int64) error {
	defer q.wake()
	return q.db.Write(ctx, func(tx *db.Tx) error {
		allowed, err := query.New(tx).CountStaffAccess(ctx, query.CountStaffAccessParams{Viewer: who.ID, ID: id})
		if err != nil {
			return err
		}
		if allowed == 0 {
			return classroom.Errorf(classroom.NotFound, "There is no such submission in a course that you teach.")
		}
		return query.New(tx).Requeue(ctx, id)
	})
}
