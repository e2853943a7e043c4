package assignment

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"sparkler/classroom/assignment/internal/query"
)

// Marking is the part that staff's marks have in an exercise's grades.
type Marking struct {
	// Share is the percentage of a score that the mark gives. The tests give the rest.
	Share float64
	// Untested says that the published version has no tests.
	Untested bool
	Released bool
	// Marks are from 0 to 100, by submission id.
	Marks map[int64]float64
}

// Counts reports whether there is no grade without a mark. It is false for nil.
func (m *Marking) Counts() bool { return m != nil && m.Share > 0 }

// Alone reports whether the tests have no part in the grade.
func (m *Marking) Alone() bool { return m != nil && m.Share == 100 }

// Held reports whether marks are kept from students.
func (m *Marking) Held() bool { return m != nil && !m.Released }

// Mark returns a submission's mark, or false if it has none.
func (m *Marking) Mark(submissionID int64) (float64, bool) {
	if m == nil {
		return 0, false
	}
	mark, ok := m.Marks[submissionID]
	return mark, ok
}

func (m *Marking) blend(tests, mark float64) float64 {
	return math.Round((tests*(100-m.Share)+mark*m.Share)*1e4) / 1e6
}

// marked returns the attempts that can give a grade, with their marks in their scores.
func (m *Marking) marked(attempts []Attempt) []Attempt {
	if !m.Counts() {
		return attempts
	}
	var marked []Attempt
	for _, a := range attempts {
		if mark, ok := m.Marks[a.SubmissionID]; ok {
			a.Score = m.blend(a.Score, mark)
			marked = append(marked, a)
		}
	}
	return marked
}

// ForStudent returns the terms without the marks that are still held.
func (t Terms) ForStudent() Terms {
	if t.Marking.Held() {
		t.Marking = &Marking{Share: t.Marking.Share, Untested: t.Marking.Untested}
	}
	return t
}

// Worth returns what one attempt earns if it is the one that counts. It reports
// false, and goes by the tests alone, if the attempt lacks the mark for that.
func (t Terms) Worth(a Attempt) (Grade, bool) {
	t.Exam = nil
	if g, ok := t.Grade([]Attempt{a}); ok {
		return g, true
	}
	t.Marking = nil
	g, _ := t.Grade([]Attempt{a})
	return g, false
}

// ToMark returns the attempt that staff should mark, or 0 if there is none, and
// whether it still lacks its mark. It is the one that would count if all had the
// same mark, and the latest of equals. Where no test tells attempts apart, it is the latest.
//
// An exam's collected draft may lower no grade. Unless the tests or a full mark
// settle that, the student's own submission is to be marked after it.
func (t Terms) ToMark(attempts []Attempt) (submissionID int64, unmarked bool) {
	first, unmarked := t.firstToMark(attempts)
	if mark, _ := t.Marking.Mark(first); unmarked || !t.Collected(first) || !t.Marking.Counts() || mark == 100 {
		return first, unmarked
	}
	tests := func(id int64) float64 {
		return attempts[slices.IndexFunc(attempts, func(a Attempt) bool { return a.SubmissionID == id })].Score
	}
	own, unmarked := t.firstToMark(slices.DeleteFunc(slices.Clone(attempts), func(a Attempt) bool { return t.Collected(a.SubmissionID) }))
	if unmarked && (t.Marking.Alone() || tests(own) >= tests(first)) {
		return own, true
	}
	if counted, _ := t.Grade(attempts); counted.SubmissionID == own {
		return own, false
	}
	return first, false
}

func (t Terms) firstToMark(attempts []Attempt) (submissionID int64, unmarked bool) {
	m := t.Marking
	if m != nil && t.Exam != nil {
		attempts = t.markable(attempts)
	}
	if m == nil || len(attempts) == 0 {
		return 0, false
	}
	t.Marking = nil
	counted, _ := t.Grade(attempts)
	if submissionID = counted.SubmissionID; m.Alone() || m.Counts() && t.Counts != Latest {
		promise := func(a Attempt) float64 {
			if m.Alone() {
				return 0
			}
			a.Score = m.blend(a.Score, 100)
			g, _ := t.Worth(a)
			return g.Score
		}
		submissionID = slices.MaxFunc(attempts, func(a, b Attempt) int {
			return cmp.Or(cmp.Compare(promise(a), promise(b)), a.At.Compare(b.At), cmp.Compare(a.SubmissionID, b.SubmissionID))
		}).SubmissionID
	}
	_, marked := m.Marks[submissionID]
	return submissionID, !marked
}

// loadMarking returns the marking of some exercises by their ids, with one person's marks or, for 0, everybody's.
func loadMarking(ctx context.Context, read *query.Queries, of query.ListMarkedParams, personID int64) (map[int64]*Marking, error) {
	rows, err := read.ListMarked(ctx, of)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	all := map[int64]*Marking{}
	for _, row := range rows {
		all[row.ExerciseID] = &Marking{Share: row.Share, Untested: row.Untested == 1, Released: row.Released == 1, Marks: map[int64]float64{}}
	}
	add := func(row query.ListMarksRow) {
		if m := all[row.ExerciseID]; m != nil {
			m.Marks[row.SubmissionID] = math.Round(row.Points/row.OutOf*1e8) / 1e6
		}
	}
	if personID != 0 {
		own, err := read.ListOwnMarks(ctx, personID)
		for _, row := range own {
			add(query.ListMarksRow(row))
		}
		return all, err
	}
	marks, err := read.ListMarks(ctx, slices.Collect(maps.Keys(all)))
	for _, row := range marks {
		add(row)
	}
	return all, err
}
