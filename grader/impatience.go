package grader

import "slices"

// runsOutOfPatience reports whether an impatient job ends with the test that has just run.
func (t *trial) runsOutOfPatience(last TestResult) bool {
	if !t.job.Impatient || last.Verdict != TimeLimit {
		return false
	}
	atBest := slices.Clone(t.results)
	for i, test := range t.job.Tests {
		if r := atBest[i]; r.Verdict == "" || r.Verdict == Passed && !r.Partial {
			atBest[i] = TestResult{Verdict: Passed, Group: test.Group, Points: test.Points, EarnedPoints: test.Points}
		}
	}
	_, earned, worth := scoreGroups(t.job.Groups, atBest)
	return earned+slack < worth
}
