package tutoring

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/tutoring/internal/query"
)

// The bounds of a budget, in answers.
const (
	MaxPerStudent     = 200
	MaxPerClass       = 1_000_000
	defaultPerStudent = 10
)

// Setting is an assignment's tutor, as it is typed. Its budgets count answers over all the assignment's exercises.
type Setting struct {
	On         bool
	PerStudent string
	// PerClass is empty for no limit.
	PerClass string
}

func findSetting(ctx context.Context, read *query.Queries, assignmentID int64) (Setting, error) {
	row, err := read.FindSetting(ctx, assignmentID)
	if errors.Is(err, sql.ErrNoRows) {
		row.PerStudent, err = defaultPerStudent, nil
	}
	setting := Setting{On: row.Enabled == 1, PerStudent: strconv.FormatInt(row.PerStudent, 10)}
	if row.PerClass > 0 {
		setting.PerClass = strconv.FormatInt(row.PerClass, 10)
	}
	return setting, err
}

// Set changes an assignment's tutor. Only its instructors may, and an exam can have none.
func (s *Store) Set(ctx context.Context, who account.Person, assignmentID int64, setting Setting) error {
	a, err := s.assignments.Get(ctx, who, assignmentID)
	if err != nil {
		return err
	}
	if _, err := s.courses.AsInstructor(ctx, who, a.CourseID); err != nil {
		return err
	}
	row := query.SetSettingParams{AssignmentID: a.ID}
	if row.PerStudent, err = budget(setting.PerStudent, "each student", MaxPerStudent); err != nil {
		return err
	}
	detail := fmt.Sprintf("%d answers for each student", row.PerStudent)
	if strings.TrimSpace(setting.PerClass) != "" {
		if row.PerClass, err = budget(setting.PerClass, "the whole class", MaxPerClass); err != nil {
			return err
		}
		detail += fmt.Sprintf(" and %d for the whole class", row.PerClass)
	}
	switch {
	case !setting.On:
		detail = "off"
	case a.Exam != nil:
		return classroom.Errorf(classroom.Conflict, "An exam cannot have a tutor.")
	default:
		row.Enabled, detail = 1, "on, with "+detail
	}
	return s.db.Write(ctx, func(tx *db.Tx) error {
		if err := query.New(tx).SetSetting(ctx, row); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: a.CourseID, ActorID: who.ID, Action: "tutor", At: s.db.Now(), Detail: fmt.Sprintf("Turned the tutor of “%s” %s.", a.Title, detail),
		})
	})
}

func budget(typed, whose string, most int64) (int64, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(typed), 10, 64)
	if err != nil || n < 1 || n > most {
		return 0, classroom.Errorf(classroom.Invalid, "The answers for %s must be a whole number from 1 to %d.", whose, most)
	}
	return n, nil
}
