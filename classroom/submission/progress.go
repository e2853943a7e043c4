package submission

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/submission/internal/query"
)

// Totals are one person's figures in a course. Only graded submissions count.
type Totals struct {
	PersonID   int64
	PersonName string
	// Submissions counts them all, and Successful those that reached the passing score.
	Submissions, Successful int
	// Completed counts the exercises with a successful submission.
	Completed int
	// Withheld counts the submissions that the figures leave out, since the asker may not know their results yet.
	Withheld int
}

// SuccessRate is the percentage of submissions that were successful, or 0 with none.
func (t Totals) SuccessRate() float64 { return ratio(100*t.Successful, t.Submissions) }

// AttemptsPerCompleted is all submissions divided by completed exercises, or 0 with none completed.
func (t Totals) AttemptsPerCompleted() float64 { return ratio(t.Submissions, t.Completed) }

func ratio(a, b int) float64 {
	if b == 0 {
		return 0
	}
	return float64(a) / float64(b)
}

// Progress is one person's totals, and their standing in each of the course's exercises in teaching order.
type Progress struct {
	Totals
	Exercises []Standing
	// Assignments are those that the asker may see, and Now is when.
	Assignments []assignment.Assignment
	Now         time.Time
}

// Progress returns a person's progress to them or to the course's staff. A
// courseID of 0 is the asker's first course, and a personID of 0 the asker.
func (q *Queue) Progress(ctx context.Context, who account.Person, courseID, personID int64) (Progress, error) {
	in, err := q.courses.Course(ctx, who, courseID)
	if err != nil {
		return Progress{}, err
	}
	personID = cmp.Or(personID, who.ID)
	name, err := query.New(q.db).FindVisiblePerson(ctx, query.FindVisiblePersonParams{Viewer: who.ID, CourseID: in.ID, PersonID: personID})
	if errors.Is(err, sql.ErrNoRows) {
		return Progress{}, classroom.Errorf(classroom.NotFound, "There is no such student in a course that you teach.")
	}
	if err != nil {
		return Progress{}, err
	}
	entries, err := q.courses.Exercises(ctx, who, in.ID)
	if err != nil {
		return Progress{}, err
	}
	w, err := q.readWork(ctx, who, in, personID, 0)
	if err != nil {
		return Progress{}, err
	}
	p := Progress{Totals: w.Totals, Assignments: w.plan.Assignments, Now: q.db.Now()}
	p.PersonID, p.PersonName = personID, name
	for _, entry := range entries {
		standing := w.standings[entry.ID]
		standing.Entry, standing.Terms = entry, w.plan.Terms(personID, entry.ID)
		p.Exercises = append(p.Exercises, standing)
	}
	return p, nil
}

// Class returns every student's totals, by name, to the course's staff.
func (q *Queue) Class(ctx context.Context, who account.Person, courseID int64) ([]Totals, error) {
	in, err := q.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(q.db).ListClass(ctx, query.ListClassParams{Viewer: who.ID, CourseID: in.ID})
	class := make([]Totals, len(rows))
	for i, row := range rows {
		class[i] = Totals{
			PersonID: row.ID, PersonName: row.Name,
			Submissions: int(row.Submissions), Successful: int(row.Successful), Completed: int(row.Completed),
		}
	}
	return class, err
}
