package draft

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestARemovedFilesTextStaysInTheLog(t *testing.T) {
	s := newSchool(t, mainFile(""))
	s.save(add("lib.py", "a"), Edit{Kind: Change, File: "lib.py", Changes: []byte(`[1,[0,"b"]]`)})
	before := s.open()
	s.save(remove("lib.py"))
	answer, err := s.saveOn(before)
	if err != nil || len(answer.Entries) != 1 || answer.Entries[0].Content.String() != "ab" {
		t.Errorf("the log ends in %+v, %v; want the removal of the text ab", answer.Entries, err)
	}
}

func TestEditsHaveTheirAuthorAndTimeWhateverTheBrowsersClockSays(t *testing.T) {
	s := newSchool(t, mainFile(""))
	base := s.open()
	_, err := s.Save(t.Context(), s.student, 0, slug, Batch{Draft: base.Draft, Version: base.Version, Now: 100_000, Edits: []Edit{
		{Kind: Skip, Client: "tab", Seq: 1, At: 40_000},
		{Kind: Skip, Client: "tab", Seq: 2, At: 900_000},
	}})
	s.must(err)
	for seq, want := range map[int]time.Duration{1: time.Minute, 2: 0} {
		var author, age int64
		s.must(s.db.QueryRowContext(t.Context(), "SELECT author_id, saved_at - typed_at FROM draft_edit WHERE seq = ?", seq).Scan(&author, &age))
		if author != s.student.ID || age != want.Milliseconds() {
			t.Errorf("edit %d is by %d and %d ms old, want %d and %v", seq, author, age, s.student.ID, want)
		}
	}
}

func TestCheckpointsAgreeWithTheWholeLog(t *testing.T) {
	s := newSchool(t, mainFile("start"))
	want := fileSet(s.open().Files)
	// One draft grows through all the cases, so that it passes many checkpoints.
	rapid.Check(t, func(rt *rapid.T) {
		files := want
		var edits []Edit
		for range rapid.IntRange(20, 60).Draw(rt, "edits") {
			edit := drawEdit(rt, files)
			var err error
			if files, _, err = files.apply(edit); err != nil {
				rt.Fatal(err)
			}
			edits = append(edits, edit)
		}
		s.save(edits...)
		want = files
		if got := s.open().Files; !reflect.DeepEqual(got, []File(want)) {
			rt.Fatalf("got %v, want %v", got, want)
		}
	})

	latest := s.open()
	var replayed fileSet
	for at := (Snapshot{Draft: latest.Draft}); at.Version < latest.Version; {
		page, err := s.saveOn(at)
		s.must(err)
		for _, entry := range page.Entries {
			replayed, _, err = replayed.apply(entry)
			s.must(err)
			at.Version++
		}
	}
	if !reflect.DeepEqual(replayed, want) {
		t.Errorf("the log from its start gives %v, want %v", replayed, want)
	}
	var checkpoints int64
	s.must(s.db.QueryRowContext(t.Context(), "SELECT count(*) FROM draft_checkpoint").Scan(&checkpoints))
	if least := latest.Version / (2 * checkpointEdits); checkpoints < least {
		t.Errorf("%d edits made %d checkpoints, want at least %d", latest.Version, checkpoints, least)
	}
}

func drawEdit(t *rapid.T, files fileSet) Edit {
	name := rapid.SampledFrom([]string{"main.py", "a.py", "lib/b.py"}).Draw(t, "file")
	insert := Text(awkwardUnits.Draw(t, "insert"))
	i := files.index(name)
	switch {
	case i < 0:
		return Edit{Kind: Add, File: name, Content: insert}
	case name != "main.py" && rapid.IntRange(0, 9).Draw(t, "remove") == 9:
		return remove(name)
	}
	length := len(files[i].Content)
	from := rapid.IntRange(0, length).Draw(t, "from")
	to := rapid.IntRange(from, length).Draw(t, "to")
	replacement := []any{to - from, Text{}}
	for _, unit := range insert {
		if last := len(replacement) - 1; unit == '\n' {
			replacement = append(replacement, Text{})
		} else {
			replacement[last] = append(replacement[last].(Text), unit)
		}
	}
	changes, err := json.Marshal([]any{from, replacement, length - to})
	if err != nil {
		t.Fatal(err)
	}
	return Edit{Kind: Change, File: name, Changes: changes}
}
