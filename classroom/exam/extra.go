package exam

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/db"
	"sparkler/classroom/exam/internal/query"
)

// MaxExtra is the most extra time, in percent.
const MaxExtra = 400

// Allowance is a student with their extra time, which holds in every exam of the course.
type Allowance struct {
	PersonID    int64
	Name, Login string
	// Percent is 50 for time and a half, and 0 for none.
	Percent int
}

// Allowances lists a course's students by name, to its staff.
func (h *Hall) Allowances(ctx context.Context, who account.Person, courseID int64) ([]Allowance, error) {
	in, err := h.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	rows, err := query.New(h.db).ListAllowances(ctx, in.ID)
	list := make([]Allowance, len(rows))
	for i, row := range rows {
		list[i] = Allowance{row.ID, row.Name, row.Login, int(row.Percent)}
	}
	return list, err
}

// SetExtraTime lets an instructor set a student's extra time, or remove it with 0.
// A clock that is running gains what is new, and never loses any.
func (h *Hall) SetExtraTime(ctx context.Context, who account.Person, courseID, personID int64, percent int) error {
	in, err := h.courses.AsInstructor(ctx, who, courseID)
	if err != nil {
		return err
	}
	if percent < 0 || percent > MaxExtra {
		return invalid("Give from 0 to %d percent of extra time.", MaxExtra)
	}
	return h.db.Write(ctx, func(tx *db.Tx) error {
		write := query.New(tx)
		old, err := write.FindAllowance(ctx, query.FindAllowanceParams{CourseID: in.ID, PersonID: personID})
		if errors.Is(err, sql.ErrNoRows) {
			return invalid("Choose one of the course's students.")
		} else if err != nil || int(old) == percent {
			return err
		}
		if percent == 0 {
			err = write.DeleteAllowance(ctx, query.DeleteAllowanceParams{CourseID: in.ID, PersonID: personID})
		} else {
			err = write.SetAllowance(ctx, query.SetAllowanceParams{CourseID: in.ID, PersonID: personID, Percent: int64(percent)})
		}
		if err != nil {
			return err
		}
		detail := fmt.Sprintf("Changed the extra time in exams from %d%% to %d%%.", old, percent)
		running, err := write.FindRunning(ctx, query.FindRunningParams{PersonID: personID, TokenHash: []byte{}, EndedBy: endedBy(h.db.Now())})
		if err == nil && running.CourseID == in.ID && percent > int(old) {
			more := assignment.Exam{Minutes: int(running.Minutes)}.Extra(percent - int(old))
			detail += fmt.Sprintf(" The exam that is running gained %s.", Span(more))
			err = write.SetEnd(ctx, query.SetEndParams{ID: running.ID, EndsAt: time.UnixMilli(running.EndsAt).Add(more).UnixMilli()})
		}
		if err != nil && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		return h.record(ctx, tx, who, in.ID, personID, "extra_time", detail)
	})
}
