package record

import (
	"context"
	"fmt"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/record/internal/query"
)

// Erase deletes all that a course holds on a student, and the person too unless
// they belong to another. It reports whether that is overwritten on disk already.
// If not, a long read was in the way, and it will be when the server next stops.
func (s *Store) Erase(ctx context.Context, who account.Person, courseID, personID int64) (overwritten bool, err error) {
	err = s.write(ctx, s.courses.AsInstructor, who, courseID, func(tx *db.Tx, in course.Course) error {
		q := query.New(tx)
		student, err := findStudent(ctx, q, in, personID)
		if err != nil {
			return err
		}
		if err := erase(ctx, q, student); err != nil {
			return err
		}
		if err := q.EraseInquiries(ctx, in.ID); err != nil {
			return err
		}
		return audit.Record(ctx, tx, audit.Event{
			CourseID: in.ID, ActorID: who.ID, Action: "erase", At: s.db.Now(),
			Detail: fmt.Sprintf("Erased a student, with %s and %s.", count(student.Submissions, "submission"), count(student.Drafts, "draft")),
		})
	})
	if err != nil {
		return false, err
	}
	// The student is erased whatever becomes of this, and an error would say otherwise.
	overwritten, _ = s.db.Scrub(context.WithoutCancel(ctx))
	return overwritten, nil
}

func erase(ctx context.Context, q *query.Queries, s Student) error {
	for _, step := range []func(context.Context, place) error{
		at(q.EraseSubmissions), at(q.EraseDrafts), at(q.EraseProgress), at(q.EraseOverrides), at(q.EraseExtensions),
		at(q.EraseActivity), at(q.EraseMessages), at(q.EraseSeenVersions), at(q.ErasePlaces), at(q.EraseLog), at(q.EraseMember),
		at(q.EraseSittings), at(q.EraseLateWork), at(q.EraseExtraTime),
		at(q.EraseDraftComments), at(q.EraseHands), at(q.EraseOpenHints),
		at(q.EraseLMSUsers), at(q.EraseTraces), at(q.EraseTutorExchanges), at(q.EraseErrands),
		// A student may once have been one of the staff.
		at(q.UnsignDraftComments), at(q.ReleaseHands), at(q.ErasePresenter),
		at(q.EraseAllotments), at(q.UnsignMarks), at(q.UnsignSecondLooks),
		at(q.EraseUnsavedExercises), at(q.EraseInvitations),
		at(q.UnsignComments), at(q.UnsignOverrides), at(q.UnsignVersions), at(q.UnsignMessages), at(q.UnsignLog),
	} {
		if err := step(ctx, s.place()); err != nil {
			return err
		}
	}
	if !s.Elsewhere {
		return q.ErasePerson(ctx, s.ID)
	}
	own, err := s.ownIdentities(ctx, q)
	for i := 0; i < len(own) && err == nil; i++ {
		err = q.EraseIdentity(ctx, own[i].ID)
	}
	return err
}

// at lets queries whose parameters differ only in their type's name stand in one list.
func at[P ~place](run func(context.Context, P) error) func(context.Context, place) error {
	return func(ctx context.Context, p place) error { return run(ctx, P(p)) }
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
