package bench

import (
	"testing"
	"time"
	"unicode/utf16"

	"sparkler/classroom/draft"
)

func snapshot(version int64, text string) draft.Snapshot {
	return draft.Snapshot{Version: version, Files: []draft.File{{Name: "main.py", Content: utf16.Encode([]rune(text))}}}
}

func TestMissingDoubledAndGarbledEditsCountAsLost(t *testing.T) {
	typed := script{keys: []rune("a🙂x\bb")}
	for name, c := range map[string]struct {
		saved draft.Snapshot
		want  int
	}{
		"whole":           {snapshot(6, "# a🙂b"), 0},
		"cut short":       {snapshot(4, "# a🙂x"), 2},
		"one key doubled": {snapshot(7, "# a🙂bb"), 5},
		"out of order":    {snapshot(6, "# 🙂ab"), 5},
		"gone":            {draft.Snapshot{}, 5},
	} {
		if got := lost(typed, snapshot(1, "# "), c.saved); got != c.want {
			t.Errorf("%s: got %d lost, want %d", name, got, c.want)
		}
	}
}

func TestKeysThatNeverReachTheWallCountWithTheirWait(t *testing.T) {
	v := &viewer{start: time.Now()}
	for i := range 100 {
		v.students = append(v.students, &student{id: int64(i), script: script{keys: []rune("a"), at: []time.Duration{time.Hour}}})
	}
	v.show(0)
	v.start = v.start.Add(-2 * time.Hour)
	v.show(shownTiles)
	if want := shownTiles - leavingTiles; len(v.delays) != want || v.delays[0] < time.Hour {
		t.Errorf("got the delays %v, want %d of an hour", v.delays, want)
	}
}
