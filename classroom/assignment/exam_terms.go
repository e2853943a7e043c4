package assignment

import (
	"context"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment/internal/query"
)

// ExamTerms are one student's in an exam. Once they have started, Terms.Closes is the end of their clock.
type ExamTerms struct {
	// Allowed is their time from the start, of which Extra is extra time.
	Allowed, Extra time.Duration
	// Started is zero until they start.
	Started time.Time

	// over is when nobody is at work any more, or zero if the exam never closes.
	over time.Time
	// collected has the submissions that their authors did not send. It is shared.
	collected map[int64]bool
}

// examPlan is what a Plan knows of exams.
type examPlan struct {
	// extra is the percentage of extra time, by person.
	extra     map[int64]int
	sittings  map[place]query.ListSittingsRow
	over      map[int64]time.Time
	collected map[int64]bool
}

// apply makes t, which come from the student's dates and extension, their terms in an exam.
func (p examPlan) apply(t Terms, a *Assignment, personID int64) Terms {
	extra := a.Exam.Extra(p.extra[personID])
	e := &ExamTerms{Allowed: time.Duration(a.Exam.Minutes)*time.Minute + extra, Extra: extra, collected: p.collected}
	t.Exam, t.NoHints, t.Closes = e, true, postpone(t.Closes, t.Closes.Add(extra))
	if sitting, ok := p.sittings[place{a.ID, personID}]; ok {
		e.Started, t.Closes = time.UnixMilli(sitting.StartedAt), time.UnixMilli(sitting.EndsAt)
	}
	if over := p.over[a.ID]; !over.IsZero() {
		e.over = postpone(over, t.Closes).Add(classroom.ExamGrace)
	}
	return t
}

// closedForAll is the time that "after the closing time" waits for. In an
// exam, one student's early end shows nothing that another is still working on.
func (t Terms) closedForAll() time.Time {
	if t.Exam != nil {
		return t.Exam.over
	}
	return t.Closes
}

// gradeExam is Grade in an exam. What was submitted before the start does not
// count, and what was collected counts only if it is better than what was sent.
func (t Terms) gradeExam(attempts []Attempt) (Grade, bool) {
	e := t.Exam
	t.Exam = nil
	sent := e.sinceStart(attempts)
	taken := slices.DeleteFunc(slices.Clone(sent), func(a Attempt) bool { return !e.collected[a.SubmissionID] })
	own, hasOwn := t.Grade(slices.DeleteFunc(sent, func(a Attempt) bool { return e.collected[a.SubmissionID] }))
	t.Counts = Best
	if best, ok := t.Grade(taken); ok && (!hasOwn || best.Score > own.Score) {
		return best, true
	}
	return own, hasOwn
}

func (e *ExamTerms) sinceStart(attempts []Attempt) []Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return Terms{Exam: e}.BeforeExam(a.At) })
}

// BeforeExam reports whether work from that time is from before the student started an exam, and so counts for nothing.
func (t Terms) BeforeExam(at time.Time) bool {
	return t.Exam != nil && (t.Exam.Started.IsZero() || at.Before(t.Exam.Started))
}

// markable leaves out what an exam does not count, and a collected draft that the
// tests find worse than the submission which counts: marking it would lower a grade.
func (t Terms) markable(attempts []Attempt) []Attempt {
	t.Marking = nil
	counted, _ := t.Grade(attempts)
	return slices.DeleteFunc(t.Exam.sinceStart(attempts), func(a Attempt) bool { return t.Collected(a.SubmissionID) && a.Score < counted.Raw })
}

// Collected reports whether a submission is a last draft or late edits, which its author did not send.
func (t Terms) Collected(submissionID int64) bool {
	return t.Exam != nil && t.Exam.collected[submissionID]
}

// loadExams comes after loadSections, whose dates it needs.
func (p *Plan) loadExams(ctx context.Context, read *query.Queries, in scope, index map[int64]int) error {
	rows, err := read.ListExams(ctx, query.ListExamsParams{CourseID: in.course.ID, Only: in.assignmentID})
	if err != nil || len(rows) == 0 {
		return err
	}
	p.exams = examPlan{map[int64]int{}, map[place]query.ListSittingsRow{}, map[int64]time.Time{}, map[int64]bool{}}
	extras, err := read.ListExtraTime(ctx, in.course.ID)
	if err != nil {
		return err
	}
	longest := 0
	for _, row := range extras {
		p.exams.extra[row.PersonID], longest = int(row.Percent), max(longest, int(row.Percent))
	}
	for _, row := range rows {
		i, ok := index[row.AssignmentID]
		if !ok {
			continue
		}
		a := &p.Assignments[i]
		a.Exam = &Exam{Minutes: int(row.Minutes), Password: row.Password, Networks: row.Networks, OneSession: row.OneSession == 1}
		if p.exams.over[a.ID], err = findOver(ctx, read, a, longest); err != nil {
			return err
		}
	}
	sittings, err := read.ListSittings(ctx, query.ListSittingsParams{CourseID: in.course.ID, Only: in.assignmentID, PersonID: in.personID})
	if err != nil {
		return err
	}
	for _, row := range sittings {
		p.exams.sittings[place{row.AssignmentID, row.PersonID}] = row
	}
	collected, err := read.ListCollected(ctx, query.ListCollectedParams{CourseID: in.course.ID, Only: in.assignmentID, PersonID: in.personID})
	for _, id := range collected {
		p.exams.collected[id] = true
	}
	return err
}

// findOver returns when every section, the longest extra time and any added time
// have run out. A make-up that starts after all that holds nobody's results back.
func findOver(ctx context.Context, read *query.Queries, a *Assignment, longest int) (time.Time, error) {
	if a.Closes.IsZero() {
		return time.Time{}, nil
	}
	over := a.Closes
	for _, section := range a.Sections {
		over = postpone(over, section.Closes)
	}
	over = over.Add(a.Exam.Extra(longest))
	last, err := read.FindLastEnd(ctx, query.FindLastEndParams{AssignmentID: a.ID, StartedBy: over.UnixMilli()})
	return postpone(over, time.UnixMilli(last)), err
}
