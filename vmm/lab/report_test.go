package main

import (
	"errors"
	"testing"
)

func TestTopLevelTestsAreCountedAcrossWrites(t *testing.T) {
	var got tally
	for _, part := range []string{"--- PA", "SS: TestA (0s)\n    --- PASS: TestA/b (0s)\n--- SKIP: TestB", " (0s)\n--- FAIL: TestC (0s)\n"} {
		got.count([]byte(part))
	}
	if got.passed != 1 || got.skipped != 1 || got.failed != 1 {
		t.Errorf("got %+v, want one of each", got)
	}
}

func TestARunPassesOnlyIfTestsRanAndNoneFailed(t *testing.T) {
	ran, idle, broken := result{tally: tally{passed: 1}}, result{tally: tally{skipped: 3}}, result{tally: tally{passed: 1}, err: errors.New("exit status 1")}
	for n, c := range []struct {
		results        []result
		filtered, want bool
	}{
		{[]result{ran, ran}, false, true},
		{[]result{ran, idle}, true, true},
		{[]result{ran, idle}, false, false},
		{[]result{idle}, true, false},
		{[]result{ran, broken}, true, false},
		{nil, false, false},
	} {
		if err := report(c.results, c.filtered); (err == nil) != c.want {
			t.Errorf("got %v in case %d, want success %v", err, n, c.want)
		}
	}
}
