package marking

import (
	"context"
	"slices"

	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
	"sparkler/classroom/submission"
)

// Desk is one submission laid out for marking. While marking is anonymous, nothing in it says whose it is.
type Desk struct {
	Pile
	Work submission.Submission
	// Script is the student's in the pile. It has only a Label for staff and removed students.
	Script Script
	Company
	// Earlier is the mark of the student's newest marked attempt, where this one has none.
	Earlier *Mark
	// Collected says that an exam took this from the student's editor.
	Collected bool
	// Attempts are the student's, oldest first.
	Attempts []submission.Receipt
	// Asked holds this submission's second looks, oldest first.
	Asked []Request
}

// staffWork returns a submission to its course's staff alone.
func (s *Store) staffWork(ctx context.Context, who account.Person, id int64) (submission.Submission, error) {
	work, err := s.submissions.Get(ctx, who, id)
	if err == nil {
		_, err = s.courses.AsStaff(ctx, who, work.Exercise.CourseID)
	}
	return work, err
}

func placeOf(work submission.Submission) Place {
	return Place{CourseID: work.Exercise.CourseID, Slug: work.Exercise.Slug}
}

// PlaceOf tells staff which exercise a submission answers.
func (s *Store) PlaceOf(ctx context.Context, who account.Person, submissionID int64) (Place, error) {
	work, err := s.staffWork(ctx, who, submissionID)
	return placeOf(work), err
}

// Open returns a submission's desk to staff, and notes that they have it open.
func (s *Store) Open(ctx context.Context, who account.Person, submissionID int64) (d Desk, err error) {
	if d.Work, err = s.staffWork(ctx, who, submissionID); err != nil {
		return Desk{}, err
	}
	if d.Pile, err = s.Pile(ctx, who, placeOf(d.Work)); err != nil {
		return Desk{}, err
	}
	if d.Rubric == nil {
		return Desk{}, errNoRubric
	}
	q, student := query.New(s.db), d.Work.PersonID
	d.Script.Label = d.label(student, d.Work.PersonName)
	if i := slices.IndexFunc(d.Scripts, func(s Script) bool { return s.personID == student }); i >= 0 {
		d.Script = d.Scripts[i]
	}
	terms, err := s.assignments.Terms(ctx, student, d.ID)
	if err != nil {
		return Desk{}, err
	}
	d.Collected = terms.Collected(submissionID)
	if d.Mark, err = readMark(ctx, q, submissionID); err != nil {
		return Desk{}, err
	}
	if d.Attempts, err = s.submissions.List(ctx, who, submission.Filter{CourseID: d.CourseID, PersonID: student, Slug: d.Slug}); err != nil {
		return Desk{}, err
	}
	if i := slices.IndexFunc(d.Attempts, func(r submission.Receipt) bool { return r.Marked }); i >= 0 && d.Mark == nil {
		if d.Earlier, err = readMark(ctx, q, d.Attempts[i].ID); err != nil {
			return Desk{}, err
		}
	}
	slices.Reverse(d.Attempts)
	for i := range d.Attempts {
		d.Attempts[i].PersonID, d.Attempts[i].PersonName = 0, d.Script.Label
	}
	d.Work.PersonID, d.Work.PersonName = 0, d.Script.Label
	_, d.Others = s.seats.take(who, d.ID, []int64{student}, s.db.Now())
	d.Asked, err = listRequests(ctx, q, d.ID, submissionID)
	return d, err
}
