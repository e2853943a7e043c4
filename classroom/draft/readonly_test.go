package draft

import (
	"strings"
	"testing"

	"sparkler/classroom"
	"sparkler/exercises"
)

func (s *school) publishReadOnly(text string) {
	s.t.Helper()
	_, err := s.courses.Install(s.t.Context(), []*exercises.Exercise{{
		ID: slug, Title: "Typing", Language: "python", Main: "main.py", PassingScore: 100, ReadOnly: []string{"lib.py"},
		Starter: []exercises.File{{Name: "lib.py", Content: text}, mainFile("a")}, Tests: []exercises.Test{{Name: "One", Points: 1}},
	}})
	s.must(err)
}

func TestAReadOnlyFileCannotBeChangedOrRemoved(t *testing.T) {
	s := newSchool(t, mainFile("a"))
	s.publishReadOnly("x")
	typed := Edit{Kind: Change, File: "lib.py", Changes: []byte(`[1,[0,"!"]]`)}
	for _, edits := range [][]Edit{{typed}, {remove("lib.py")}, {remove("lib.py"), add("lib.py", "y")}} {
		if _, err := s.saveOn(s.open(), edits...); classroom.CodeOf(err) != classroom.Invalid || !strings.Contains(err.Error(), "teacher's file") {
			t.Errorf("%+v got %v, want a refusal that names the cause", edits, err)
		}
	}
	s.save(typed, change(`[1,[0,"b"]]`), remove("lib.py"), add("lib.py", "x"))
	s.wantFiles(map[string]string{"lib.py": "x", "main.py": "ab"})
}

func TestAReadOnlyFileFollowsTheTeacherAndKeepsWhatWasTyped(t *testing.T) {
	s := newSchool(t, exercises.File{Name: "lib.py", Content: "x"}, mainFile("a"))
	s.save(Edit{Kind: Change, File: "lib.py", Changes: []byte(`[1,[0," typed"]]`)})
	for _, text := range []string{"second", "third"} {
		s.publishReadOnly(text)
		s.wantFiles(map[string]string{"lib.py": text, "lib.py.mine.txt": "x typed", "main.py": "a"})
	}
}
