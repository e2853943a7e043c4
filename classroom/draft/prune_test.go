package draft

import (
	"errors"
	"maps"
	"slices"
	"testing"
	"time"

	"sparkler/classroom/db"
	"sparkler/exercises"
)

// age lets a day pass, and returns a time that only what came before precedes.
func (s *school) age() time.Time {
	s.db.Clock().Advance(24 * time.Hour)
	return s.db.Now().Add(-time.Hour)
}

func (s *school) prune(cutoff time.Time, want int64) {
	s.t.Helper()
	if got, err := Prune(s.t.Context(), s.db, cutoff); err != nil || got != want {
		s.t.Fatalf("pruned %d edits with %v, want %d", got, err, want)
	}
}

func (s *school) exerciseID() int64 {
	s.t.Helper()
	exercise, err := s.courses.Exercise(s.t.Context(), s.student, 0, slug)
	s.must(err)
	return exercise.ID
}

// wantHistory checks that what is kept leads from oldest to the present files, also without the heads in memory.
func (s *school) wantHistory(oldest map[string]string) History {
	s.t.Helper()
	ctx := s.t.Context()
	h, err := OpenHistory(ctx, s.db, s.student.ID, s.exerciseID())
	s.must(err)
	start, err := h.Files(ctx, h.Oldest)
	s.must(err)
	if !maps.Equal(contents(start), oldest) {
		s.t.Errorf("the oldest files are %.80q, want %.80q", contents(start), oldest)
	}
	steps, err := h.Steps(ctx, h.Oldest)
	s.must(err)
	files := fileSet(start)
	for _, step := range steps {
		files, _, err = files.apply(step.Edit)
		s.must(err)
	}
	s.wantFiles(contents(files))
	s.Store = New(s.db, s.courses)
	s.wantFiles(contents(files))
	return h
}

func TestPruningDeletesOldEditsAndChangesNoDraft(t *testing.T) {
	t.Parallel()
	s := newSchool(t, mainFile("#"))
	edits := []Edit{add("secret.txt", "regretted"), remove("secret.txt")}
	for i := range 2 * pruneEdits {
		edits = append(edits, change(`[[1,"%d"]]`, i%10))
	}
	s.save(edits[:1]...)
	s.save(edits[1:]...)
	cutoff := s.age()
	s.save(change(`[1,[0,"new"]]`))
	before := s.open()
	whole := s.wantHistory(map[string]string{})

	s.prune(cutoff, before.Version-1)
	s.prune(cutoff, 0)
	if h := s.wantHistory(map[string]string{"main.py": "9"}); h.Latest != before.Version || h.Draft != before.Draft || cutoff.Sub(h.PrunedUntil).Round(time.Hour) != 23*time.Hour {
		t.Errorf("got %+v, want version %d, pruned until 23 hours before %v", h, before.Version, cutoff)
	}
	if _, err := whole.Steps(t.Context(), 0); !errors.Is(err, ErrHistoryChanged) {
		t.Errorf("reading what was pruned meanwhile: got %v, want %v", err, ErrHistoryChanged)
	}
	var left int
	s.must(s.db.QueryRowContext(t.Context(), `SELECT (SELECT count(*) FROM draft_edit) + (SELECT count(*) FROM draft_checkpoint)`).Scan(&left))
	if left != 2 {
		t.Errorf("%d edits and checkpoints are left, want one of each", left)
	}

	s.prune(s.age(), 1)
	s.wantHistory(map[string]string{"main.py": "9new"})
	s.save(change(`[4,[0,"!"]]`))
	s.wantFiles(map[string]string{"main.py": "9new!"})
}

func TestARemovedStarterFileStaysAwayAfterPruning(t *testing.T) {
	t.Parallel()
	notes, extra := exercises.File{Name: "notes.txt", Content: "n"}, exercises.File{Name: "extra.txt", Content: "e"}
	s := newSchool(t, mainFile("#"), notes)
	s.save(remove(notes.Name))
	s.prune(s.age(), 3)
	s.publish(0, mainFile("#"), notes, extra)
	s.wantFiles(map[string]string{"main.py": "#", "extra.txt": "e"})
}

func TestAClientOnAPrunedVersionGetsTheOrigin(t *testing.T) {
	t.Parallel()
	s := newSchool(t, mainFile("#"))
	stale := s.open()
	s.save(change(`[1,[0,"a"]]`), change(`[2,[0,"b"]]`))
	cutoff := s.age()
	s.save(change(`[3,[0,"c"]]`))
	s.prune(cutoff, 3)

	answer, err := s.saveOn(stale, change(`[1,[0,"z"]]`))
	s.must(err)
	o, entries := answer.Origin, answer.Entries
	if answer.Accepted || o == nil || o.Version != 3 || contents(o.Files)["main.py"] != "#ab" || !slices.Equal(o.Confirmed, []Confirmation{{"tab", 2}}) || len(entries) != 1 {
		t.Errorf("got %+v and %d entries, want #ab at version 3 with the tab's edits confirmed, and 1", o, len(entries))
	}
}

func TestPrunedDraftsMergeLikeWholeOnes(t *testing.T) {
	t.Parallel()
	notes := exercises.File{Name: "notes.txt", Content: "n"}
	s := newSchool(t, mainFile("#"), notes)
	into, from := s.student, s.join("Twin")
	s.save(change(`[1,[0,"older"]]`))
	s.age()
	s.student = from
	s.save(change(`[1,[0,"newer"]]`), remove(notes.Name))
	cutoff := s.age()
	s.save(change(`[6,[0,"!"]]`))
	s.prune(cutoff, 7)

	s.student = into
	exerciseID := s.exerciseID()
	s.must(s.db.Write(t.Context(), func(tx *db.Tx) error { return HandOver(t.Context(), tx, from.ID, into.ID, exerciseID, s.db.Now()) }))
	want := map[string]string{"main.py": "#newer!", "main.py.merged.txt": "#older"}
	s.wantFiles(want)
	s.wantHistory(map[string]string{"main.py": "#older", "notes.txt": "n"})
	// The seam is as old as the older log: two removals, and the newer one's file.
	s.prune(cutoff, 3)
	s.wantHistory(map[string]string{"main.py": "#newer"})
	s.publish(0, mainFile("##"), notes)
	s.wantFiles(want)
}
