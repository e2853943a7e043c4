package assignment

import (
	"testing"
	"time"
)

func TestStaffMarkAnExamsLastDraftUnlessTheTestsFindItWorse(t *testing.T) {
	start := time.Unix(1000, 0)
	practice, sent := Attempt{1, start.Add(-time.Hour), 100}, Attempt{2, start.Add(time.Minute), 50}
	last := func(score float64) Attempt { return Attempt{3, start.Add(time.Hour), score} }
	for _, share := range []float64{40, 100} {
		terms := Terms{Counts: Best, Marking: &Marking{Share: share}, Exam: &ExamTerms{Started: start, collected: map[int64]bool{3: true}}}
		for _, c := range []struct {
			attempts []Attempt
			want     int64
		}{
			{[]Attempt{practice}, 0},
			{[]Attempt{practice, sent, last(0)}, 2},
			{[]Attempt{practice, sent, last(50)}, 3},
			{[]Attempt{last(0)}, 3},
		} {
			if got, _ := terms.ToMark(c.attempts); got != c.want {
				t.Errorf("with a share of %v%% and %v: got %d, want %d", share, c.attempts, got, c.want)
			}
		}
	}
}

func TestAMarkedLastDraftLowersNoGrade(t *testing.T) {
	start := time.Unix(1000, 0)
	for name, c := range map[string]struct {
		draftTests      float64
		marks           map[int64]float64
		counted, toMark int64
		unmarked        bool
	}{
		"their own is marked next":    {50, map[int64]float64{3: 20}, 3, 2, true},
		"and counts if it is as good": {50, map[int64]float64{3: 20, 2: 20}, 2, 2, false},
		"but not if it is worse":      {50, map[int64]float64{3: 20, 2: 10}, 3, 3, false},
		"a full mark settles it":      {50, map[int64]float64{3: 100}, 3, 3, false},
		"and so do better tests":      {60, map[int64]float64{3: 20}, 3, 3, false},
	} {
		attempts := []Attempt{{2, start.Add(time.Minute), 50}, {3, start.Add(time.Hour), c.draftTests}}
		terms := Terms{Counts: Best, Marking: &Marking{Share: 40, Marks: c.marks}, Exam: &ExamTerms{Started: start, collected: map[int64]bool{3: true}}}
		grade, _ := terms.Grade(attempts)
		if toMark, unmarked := terms.ToMark(attempts); grade.SubmissionID != c.counted || toMark != c.toMark || unmarked != c.unmarked {
			t.Errorf("%s: got %d to count, and %d, %v to mark; want %+v", name, grade.SubmissionID, toMark, unmarked, c)
		}
	}
}
