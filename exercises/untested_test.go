package exercises

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestAnExerciseHasNoTestsOnlyWhenItSaysSo(t *testing.T) {
	const head = "id: essay\nlanguage: python\n"
	load := func(manifest string, more ...string) (*Exercise, error) {
		folder := fstest.MapFS{"exercise.yaml": {Data: []byte(manifest)}}
		for _, name := range more {
			folder[name] = &fstest.MapFile{Data: []byte("1")}
		}
		return LoadFS(folder, ".")
	}
	e, err := load(head + "test_cases: none\n")
	if err != nil || len(e.Tests) != 0 {
		t.Fatalf("got %+v and %v, want an exercise with no tests", e, err)
	}
	if again, err := load(string(e.Files()["exercise.yaml"])); err != nil || again.Digest() != e.Digest() {
		t.Errorf("written and read again: got %+v and %v, want %+v", again, err, e)
	}
	for _, c := range []struct {
		keys  string
		files []string
		want  string
	}{
		{"", nil, "write test_cases: none"},
		{"test_cases: []", nil, "write test_cases: none"},
		{"test_cases: nothing", nil, "must be a list"},
		{"test_cases: none", []string{"tests/a.in", "tests/a.out"}, "remove one or the other"},
	} {
		if _, err := load(head+c.keys, c.files...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %v: got %v, want %q", c.keys, c.files, err, c.want)
		}
	}
}
