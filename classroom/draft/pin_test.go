package draft

import "testing"

func TestAPinStaysWithItsLine(t *testing.T) {
	t.Parallel()
	// The text has 19 units, and the pinned "  b()" lies from 9 to 14.
	const text = "🎆\n  b()\n  b()\nlast"
	s := newSchool(t, mainFile(text))
	exercise, err := s.courses.Exercise(t.Context(), s.student, 0, slug)
	s.must(err)
	s.open()
	for _, c := range []struct {
		name  string
		edits []Edit
		line  int
		quote string
	}{
		{"lines above it", []Edit{change(`[[0,"🎆","",""],19]`)}, 5, "  b()"},
		{"a break at its start", []Edit{change(`[11,[0,"",""],8]`)}, 4, "b()"},
		{"a break at its end", []Edit{change(`[14,[0,"",""],5]`)}, 3, "  b()"},
		{"its word retyped beside a twin", []Edit{change(`[11,[1,"c"],7]`)}, 3, "  c()"},
		{"its twin deleted", []Edit{change(`[3,[6],10]`)}, 2, "  b()"},
		{"everything pasted over", []Edit{change(`[[19,"1","2","3","4","b()"]]`)}, 5, "b()"},
		{"everything deleted", []Edit{change(`[[19]]`)}, 1, ""},
		{"another file", []Edit{add("other.py", "\n\n")}, 3, "  b()"},
		{"its file made again", []Edit{remove("main.py"), add("main.py", "b()\n\n\n")}, 1, "b()"},
		{"its file removed", []Edit{remove("main.py")}, 0, "  b()"},
	} {
		pin, err := s.Pin(t.Context(), s.student.ID, exercise.ID, "main.py", 3, "  b()")
		s.must(err)
		s.save(c.edits...)
		got, err := s.Follow(t.Context(), s.student.ID, exercise.ID, pin, s.open())
		if err != nil || got.Line != c.line || got.Quote != c.quote {
			t.Errorf("%s: got line %d, %q and %v, want line %d, %q", c.name, got.Line, got.Quote, err, c.line, c.quote)
		}
		if got.Line > 0 {
			s.save(remove("main.py"), add("main.py", text))
		}
	}
}

func TestAPinFindsItsLineByTextWhereItHasNoEditsToGoBy(t *testing.T) {
	t.Parallel()
	s := newSchool(t, mainFile("a\nb\nc"))
	exercise, err := s.courses.Exercise(t.Context(), s.student, 0, slug)
	s.must(err)
	s.open()
	pin, err := s.Pin(t.Context(), s.student.ID, exercise.ID, "main.py", 1<<40, "b")
	if err != nil || pin.Line != 2 {
		t.Fatalf("got %+v and %v from a screen that was behind, want line 2", pin, err)
	}
	s.save(change(`[[0,"",""],5]`))
	merged, pruned := pin, pin
	merged.Draft, pruned.Version = "another", -1
	for _, lost := range []Pin{merged, pruned} {
		if got, err := s.Follow(t.Context(), s.student.ID, exercise.ID, lost, s.open()); err != nil || got.Line != 3 {
			t.Errorf("got %+v and %v for %+v, want line 3", got, err, lost)
		}
	}
}
