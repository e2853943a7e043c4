package roster

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/roster/internal/query"
)

// maxRetiredCodes bounds how often a course's code changes, since every old one is kept.
const maxRetiredCodes = 1000

// SetJoinable opens or closes the class code to new students. Staff may.
func (s *Store) SetJoinable(ctx context.Context, who account.Person, courseID int64, open bool) error {
	return s.assist(ctx, who, courseID, func(e edit) error {
		row, done := query.SetJoinableParams{CourseID: e.course.ID}, "Closed"
		if open {
			row.Joinable, done = 1, "Opened"
		}
		if err := e.q.SetJoinable(ctx, row); err != nil || open == e.course.Joinable {
			return err
		}
		return e.record(ctx, 0, "code", "%s the class code to new students.", done)
	})
}

// ChangeCode gives the course a new class code. The old one still signs in, and no longer joins. Staff may.
func (s *Store) ChangeCode(ctx context.Context, who account.Person, courseID int64) (code string, err error) {
	err = s.assist(ctx, who, courseID, func(e edit) error {
		retired, err := e.q.CountRetiredCodes(ctx, e.course.ID)
		if err != nil {
			return err
		}
		if retired >= maxRetiredCodes {
			return classroom.Errorf(classroom.Conflict, "A course's code can change at most %d times. Close it instead.", maxRetiredCodes)
		}
		for uses := int64(1); uses > 0; {
			code = account.NewClassCode()
			if uses, err = e.q.CountCodeUses(ctx, code); err != nil {
				return err
			}
		}
		if err := e.q.RetireCode(ctx, e.course.ID); err != nil {
			return err
		}
		if err := e.q.SetCode(ctx, query.SetCodeParams{CourseID: e.course.ID, Code: code}); err != nil {
			return err
		}
		return e.record(ctx, 0, "code", "Changed the class code.")
	})
	return code, err
}
