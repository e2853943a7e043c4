package regrade

import (
	"testing"

	"sparkler/classroom/assignment"
)

func change(before, after float64, completedBefore, completedAfter bool) Change {
	return Change{
		Before: assignment.Grade{Score: before}, After: assignment.Grade{Score: after},
		CompletedBefore: completedBefore, CompletedAfter: completedAfter,
		Attempts: []Attempt{{SubmissionID: 1, Before: 50, After: 60}},
	}
}

func TestAnyLossMakesALoser(t *testing.T) {
	for name, c := range map[string]struct {
		change Change
		want   Effect
	}{
		"the same":                         {change(80, 80, true, true), Stays},
		"completed at the same score":      {change(80, 80, false, true), Gains},
		"not completed at the same score":  {change(80, 80, true, false), Loses},
		"a higher score but not completed": {change(60, 80, true, false), Loses},
		"completed at a lower score":       {change(80, 60, false, true), Loses},
	} {
		if got := c.change.Effect(); got != c.want {
			t.Errorf("%s: got the effect %d, want %d", name, got, c.want)
		}
	}
}

func TestAPreviewOutlastsOnlyTheGradesThatStay(t *testing.T) {
	staying, gaining := change(50, 50, false, false), change(50, 60, false, false)
	seen := token([]Change{staying, gaining})
	for name, c := range map[string]struct {
		now   []Change
		holds bool
	}{
		"one who stays does better": {[]Change{change(100, 100, true, true), gaining}, true},
		"one who stayed would lose": {[]Change{change(50, 50, true, false), gaining}, false},
		"a gain grows":              {[]Change{staying, change(50, 70, false, false)}, false},
		"one more has a result":     {[]Change{staying, gaining, staying}, false},
	} {
		if got := token(c.now) == seen; got != c.holds {
			t.Errorf("%s: got that the preview holds = %v, want %v", name, got, c.holds)
		}
	}
}
