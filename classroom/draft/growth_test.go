package draft

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/exercises"
)

func TestManySmallPastesAreRationedLikeOneLargeOne(t *testing.T) {
	s := newSchool(t, mainFile(""))
	// The allowance is spent, and would take an hour to start coming back.
	s.db.Clock().Advance(time.Hour)
	s.must(spend(s.growth, s.student, growthBurst))
	s.db.Clock().Advance(-time.Hour)
	if _, err := s.saveOn(s.open(), change(`[[0,"%s"]]`, strings.Repeat("x", 1000))); classroom.CodeOf(err) != classroom.Throttled {
		t.Errorf("a paste of 1,000 characters got %v, want %s", err, classroom.Throttled)
	}
	s.save(slices.Repeat([]Edit{change(`[[0,"a"]]`), change(`[[1]]`)}, 100)...)
}

func TestTypingBesideLargeFilesDoesNotStoreThemOverAndOver(t *testing.T) {
	const size = 300 << 10
	data := strings.Repeat("x", size)
	s := newSchool(t, mainFile(""), exercises.File{Name: "data.txt", Content: data})
	typed := 0
	typeOn := func() {
		var keys []Edit
		for range checkpointEdits {
			keys, typed = append(keys, change(`[%d,[0,"a"]]`, typed)), typed+1
		}
		s.save(keys...)
	}
	typeOn()
	_, err := Prune(t.Context(), s.db, s.db.Now().Add(time.Second))
	s.must(err)
	for range 12 {
		typeOn()
	}
	var stored int
	s.must(s.db.QueryRowContext(t.Context(), "SELECT sum(octet_length(files)) FROM draft_checkpoint").Scan(&stored))
	if stored > 4*size {
		t.Errorf("%d keystrokes left %d bytes of checkpoints, want three copies at most", typed, stored)
	}
	history, err := OpenHistory(t.Context(), s.db, s.student.ID, 1)
	s.must(err)
	for _, version := range []int64{history.Oldest, history.Oldest + 1000, history.Latest} {
		files, err := history.Files(t.Context(), version)
		if got, want := fmt.Sprint(fileSet(files).units(), err), fmt.Sprint(size+version-2, nil); got != want {
			t.Errorf("version %d: got %s, want %s", version, got, want)
		}
	}
}
