package draft

import (
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
)

func TestLargeReadsAreRationedWhileTypingGoesOn(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("SKIPPED: 256 MB of drafts are read by make test-all")
	}
	s := newSchool(t, mainFile(strings.Repeat("#", 1<<20)))
	now, reads := s.open(), 1
	var err error
	for ; err == nil && reads < 1000; reads++ {
		_, err = s.Open(t.Context(), s.student, 0, slug)
	}
	if classroom.CodeOf(err) != classroom.Throttled || reads < 256 {
		t.Fatalf("got %v after %d reads of 1 MB, want a refusal after 256", err, reads)
	}
	// Deep enough in debt that no pause of the test's pays it off.
	s.reads.charge(s.student.Owner(), 600<<20)
	if _, err := s.saveOn(Snapshot{Draft: now.Draft}); classroom.CodeOf(err) != classroom.Throttled {
		t.Errorf("reading the log from its start: got %v, want a refusal", err)
	}
	if answer, err := s.saveOn(now, add("more.py", "#")); err != nil || !answer.Accepted {
		t.Errorf("typing: got %+v and %v, want it saved", answer, err)
	}
	if _, err := s.Open(t.Context(), s.join("Classmate"), 0, slug); err != nil {
		t.Errorf("a classmate: got %v, want their draft", err)
	}
	s.db.Clock().Advance(11 * time.Minute)
	s.open()
}
