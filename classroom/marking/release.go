package marking

import (
	"context"
	"slices"

	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

// Release lets an instructor show students an exercise's marks and comments, or hold
// them again. With whole, it does so for every rubric in the exercise's assignment.
func (s *Store) Release(ctx context.Context, who account.Person, p Place, released, whole bool) error {
	verb := "Held back"
	if released {
		verb = "Released"
	}
	return s.writeMarked(ctx, s.courses.AsInstructor, who, p, func(c change) (err error) {
		all := []Exercise{c.Exercise}
		if whole && c.AssignmentID != 0 {
			if all, err = listExercises(ctx, c.q, c.Course, query.ListExercisesParams{Every: 1}); err != nil {
				return err
			}
			all = slices.DeleteFunc(all, func(e Exercise) bool { return e.AssignmentID != c.AssignmentID || e.Rubric == nil })
		}
		for _, e := range all {
			if e.Rubric.Released == released {
				continue
			}
			if err := c.q.SetReleased(ctx, query.SetReleasedParams{ExerciseID: e.ID, Released: bit(released)}); err != nil {
				return err
			}
			if err := c.record(ctx, 0, "marks_release", "%s the marks of “%s”.", verb, e.Title); err != nil {
				return err
			}
		}
		return nil
	})
}

// Feedback is what the reader of a submission may know of its marking.
type Feedback struct {
	// Held says that students see no mark yet. A student then gets nothing else.
	Held   bool
	Rubric *Rubric
	// Mark is nil if this attempt has none.
	Mark *Mark
	// Asked holds the second looks, oldest first.
	Asked []Request
	// CannotAsk says why the student cannot ask for another, and is empty if they can.
	CannotAsk string
}

// Feedback returns a submission's marking to whoever may read it, or nil if staff do not mark its exercise.
func (s *Store) Feedback(ctx context.Context, who account.Person, submissionID int64) (*Feedback, error) {
	work, err := s.submissions.Get(ctx, who, submissionID)
	if err != nil {
		return nil, err
	}
	in, err := s.courses.Course(ctx, who, work.Exercise.CourseID)
	if err != nil {
		return nil, err
	}
	q := query.New(s.db)
	e, err := findExercise(ctx, q, in, work.Exercise.Slug)
	if err != nil || e.Rubric == nil && !e.Untested {
		return nil, err
	}
	return readFeedback(ctx, q, e, submissionID)
}

func readFeedback(ctx context.Context, q *query.Queries, e Exercise, submissionID int64) (f *Feedback, err error) {
	f = &Feedback{Held: e.Rubric == nil || !e.Rubric.Released, CannotAsk: "There is no released mark to look at again."}
	if e.Rubric == nil || f.Held && !e.Course.Role.Staff() {
		return f, nil
	}
	f.Rubric = e.Rubric
	if f.Mark, err = readMark(ctx, q, submissionID); err != nil {
		return nil, err
	}
	if f.Asked, err = listRequests(ctx, q, e.ID, submissionID); err != nil {
		return nil, err
	}
	if f.Mark != nil && !f.Held {
		f.CannotAsk = e.Rubric.whyNoRequest(f.Asked)
	}
	return f, nil
}
