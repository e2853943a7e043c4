package marking

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

const (
	// maxRequests is the most second looks at one submission.
	maxRequests = 3
	// newsLife is how long an answer is news to its student.
	newsLife = 14 * 24 * time.Hour
)

// Request is a student's request for a second look at a mark.
type Request struct {
	ID, SubmissionID int64
	// Label is as in a Script. Only a Pile sets it.
	Label   string
	Reason  string
	AskedAt time.Time
	// Before and After are the mark's points when it was asked and answered.
	Before, After  float64
	Answer, Author string
	AnsweredAt     time.Time

	personID int64
}

// Open reports whether it waits for its answer.
func (r Request) Open() bool { return r.AnsweredAt.IsZero() }

// listRequests returns those of one submission, or for 0 of the whole exercise.
func listRequests(ctx context.Context, q *query.Queries, exerciseID, submissionID int64) ([]Request, error) {
	rows, err := q.ListRequests(ctx, query.ListRequestsParams{ExerciseID: exerciseID, Only: submissionID})
	requests := make([]Request, len(rows))
	for i, row := range rows {
		requests[i] = Request{
			ID: row.ID, SubmissionID: row.SubmissionID, Reason: row.Reason, AskedAt: time.UnixMilli(row.AskedAt),
			Before: row.PointsBefore, After: row.PointsAfter, Answer: row.Answer, Author: row.AuthorName.String, personID: row.PersonID,
		}
		if row.AnsweredAt.Valid {
			requests[i].AnsweredAt = time.UnixMilli(row.AnsweredAt.Int64)
		}
	}
	return requests, err
}

func (r *Rubric) whyNoRequest(asked []Request) string {
	switch {
	case slices.ContainsFunc(asked, Request.Open):
		return "Your request is waiting for its answer, which will appear here."
	case !r.SecondLooks:
		return "Requests for a second look are closed. Talk to your teacher if you have a question."
	case len(asked) >= maxRequests:
		return fmt.Sprintf("A mark gets at most %d second looks. Talk to your teacher if you still have a question.", maxRequests)
	}
	return ""
}

// Ask lets a student ask for a second look at their released mark. The same request again is stored once.
func (s *Store) Ask(ctx context.Context, who account.Person, submissionID int64, reason string) error {
	work, err := s.submissions.Get(ctx, who, submissionID)
	if err != nil {
		return err
	}
	if work.PersonID != who.ID {
		return classroom.Errorf(classroom.Forbidden, "Only its author can ask for a second look at a submission.")
	}
	if reason, err = needText("Your request", reason, MaxText); err != nil {
		return err
	}
	return s.write(ctx, s.courses.Course, who, placeOf(work), func(c change) error {
		f, err := readFeedback(ctx, c.q, c.Exercise, submissionID)
		if err != nil || slices.ContainsFunc(f.Asked, func(r Request) bool { return r.Open() && r.Reason == reason }) {
			return err
		}
		if f.CannotAsk != "" {
			return classroom.Errorf(classroom.Conflict, "%s", f.CannotAsk)
		}
		return c.q.CreateRequest(ctx, query.CreateRequestParams{SubmissionID: submissionID, Reason: reason, Now: c.event.At.UnixMilli(), Points: f.Mark.Points})
	})
}

// answer closes a submission's open request, in the write that leaves its mark at points.
func (c change) answer(ctx context.Context, submissionID int64, typed string, points float64) error {
	answer, err := needText("The answer", typed, MaxText)
	if err != nil {
		return err
	}
	asked, err := listRequests(ctx, c.q, c.ID, submissionID)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(asked, Request.Open)
	switch {
	case i < 0 && len(asked) > 0 && asked[len(asked)-1].Answer == answer:
		return nil
	case i < 0:
		return classroom.Errorf(classroom.Conflict, "Nothing was changed: no request is waiting. Somebody may have just answered it.")
	}
	r, now := asked[i], sql.NullInt64{Int64: c.event.At.UnixMilli(), Valid: true}
	if err := c.q.AnswerRequest(ctx, query.AnswerRequestParams{ID: r.ID, Answer: answer, Points: points, AuthorID: c.author(), Now: now}); err != nil {
		return err
	}
	return c.record(ctx, r.personID, "second_look", "Took a second look at submission #%d to “%s”, whose mark was %s and is %s. Answer: %s",
		submissionID, c.Title, Decimal(r.Before), Decimal(points), strings.Join(strings.Fields(answer), " "))
}

// Answered returns the asker's submissions whose second look was answered lately, by exercise id.
func (s *Store) Answered(ctx context.Context, who account.Person) (map[int64]int64, error) {
	rows, err := query.New(s.db).ListAnswered(ctx, query.ListAnsweredParams{PersonID: who.ID, Since: s.db.Now().Add(-newsLife).UnixMilli()})
	answered := make(map[int64]int64, len(rows))
	for _, row := range rows {
		answered[row.ExerciseID] = row.ID
	}
	return answered, err
}
