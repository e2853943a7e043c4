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
