package assignment_test

import (
	"testing"
	"time"

	"sparkler/classroom/assignment"
)

func TestMarksJoinTheGrade(t *testing.T) {
	due := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	attempts := []assignment.Attempt{
		{SubmissionID: 1, At: due.Add(-3 * time.Hour), Score: 80},
		{SubmissionID: 2, At: due.Add(-2 * time.Hour), Score: 80},
		{SubmissionID: 3, At: due.Add(time.Hour), Score: 90},
	}
	type marks = map[int64]float64
	type outcome struct {
		counted  int64
		score    float64
		toMark   int64
		unmarked bool
	}
	for name, c := range map[string]struct {
		counts assignment.Counts
		share  float64
		marks  marks
		want   outcome
	}{
		"no grade without a mark, and the latest of the best is to mark": {assignment.Best, 50, nil, outcome{0, 0, 2, true}},
		"the mark has its share":                 {assignment.Best, 25, marks{2: 40}, outcome{2, 70, 2, false}},
		"a mark of 0 is a mark":                  {assignment.Best, 50, marks{2: 0}, outcome{2, 40, 2, false}},
		"the best marked attempt counts":         {assignment.Best, 50, marks{1: 100, 2: 50}, outcome{1, 90, 2, false}},
		"lateness takes from the mark too":       {assignment.Latest, 50, marks{2: 100, 3: 70}, outcome{3, 64, 3, false}},
		"an old mark stands until the next":      {assignment.Latest, 50, marks{2: 100}, outcome{2, 90, 3, true}},
		"with no tests, the latest is to mark":   {assignment.Best, 100, marks{1: 30}, outcome{1, 30, 3, true}},
		"feedback leaves the grade to the tests": {assignment.Best, 0, marks{2: 10}, outcome{1, 80, 1, true}},
	} {
		terms := assignment.Terms{Due: due, LatePenalty: 20, Counts: c.counts, Marking: &assignment.Marking{Share: c.share, Marks: c.marks}}
		grade, graded := terms.Grade(attempts)
		got := outcome{counted: grade.SubmissionID, score: grade.Score}
		if got.toMark, got.unmarked = terms.ToMark(attempts); got != c.want || graded != (c.want.counted != 0) {
			t.Errorf("%s: got %+v and graded = %v, want %+v", name, got, graded, c.want)
		}
		if grade, graded := terms.ForStudent().Grade(attempts); graded && c.share > 0 {
			t.Errorf("%s: before the release, the student gets %+v", name, grade)
		}
	}
}
