package bench

import (
	"bytes"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"sparkler/classroom/logs"
	"sparkler/classroom/submission"
	"sparkler/exercises"
)

func TestNotesAreCommentsWhereverTheyStop(t *testing.T) {
	for keys := range 300 {
		s := newNotes(keys, "//", time.Duration(keys)*keyEvery)
		for line := range strings.Lines(s.text(len(s.keys))) {
			if !strings.HasPrefix(line, "//") {
				t.Fatalf("after %d keys: got the line %q, want a comment", keys, line)
			}
		}
	}
}

func TestASubmissionIsKeptOnlyWithItsOwnTextAndScore(t *testing.T) {
	c := &candidate{editor: editor{opened: snapshot(1, "# ")}, script: script{keys: []rune("ab")}, passes: 7}
	for name, change := range map[string]func(*submission.Submission){
		"":             func(*submission.Submission) {},
		"cut short":    func(s *submission.Submission) { s.Files[0].Content = "# a" },
		"another mark": func(s *submission.Submission) { s.Score = 100 },
		"held":         func(s *submission.Submission) { s.Status = submission.Held },
		"collected":    func(s *submission.Submission) { s.Collected = true },
	} {
		s := submission.Submission{Receipt: submission.Receipt{Status: submission.Graded, Score: 70}, Files: []exercises.File{{Content: "# ab"}}}
		change(&s)
		if err := c.checkKept(s); (err == nil) != (name == "") {
			t.Errorf("%q: got %v, want an error for a changed one alone", name, err)
		}
	}
}

func TestGrowthIsNotFlatEvenAfterAFall(t *testing.T) {
	g := gauge{share: 0.02, slack: 10}
	for _, c := range []struct {
		readings []float64
		want     bool
	}{{[]float64{1000, 1040, 1025}, true}, {[]float64{1000, 1020, 1040}, false}, {[]float64{1200, 1000, 1100}, false}} {
		if got := g.flat(c.readings); got != c.want {
			t.Errorf("%v: got %v, want %v", c.readings, got, c.want)
		}
	}
}

func TestTheScarcestThingSetsTheClass(t *testing.T) {
	// Typing takes 0.1% of a core, and running 0.2%.
	costs := Costs{Key: 200 * time.Microsecond, Run: 600 * time.Millisecond, Submission: 2 * time.Second, Sandbox: 10 << 20}
	got, want := costs.Capacity(2, 1000<<20), Capacity{Working: 466, Grading: 300, Memory: 100}
	if got != want || got.Students() != 100 {
		t.Errorf("got %+v and %d students, want %+v and 100", got, got.Students(), want)
	}
}

func TestTheServersErrorsAreCountedHoweverTheLogIsCut(t *testing.T) {
	var text bytes.Buffer
	log := logs.New(&text, logs.Options{})
	log.Warn("a submission has to wait")
	log.Error("grading failed")
	var count errorCount
	if _, err := io.Copy(&count, iotest.OneByteReader(&text)); err != nil || count.errors != 1 {
		t.Errorf("got %d errors and %v, want 1", count.errors, err)
	}
}
