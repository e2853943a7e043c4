package exercises

import (
	"archive/zip"
	"fmt"
	"strings"
	"testing"
)

func TestOneMoreThanEachLimitIsNamed(t *testing.T) {
	x := func(n int) string { return strings.Repeat("x", n) }
	list := func(n int, item string) string {
		var items []string
		for i := range n {
			items = append(items, strings.ReplaceAll(item, "#", fmt.Sprint(i)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	test := func(keys string) string { return "language: python\ntest_cases: [{" + keys + "}]\n" }
	for _, c := range []struct {
		manifest, file string
		size           int
		want           string
	}{
		{manifest: minimal + "description: " + x(256*kb+1), want: "256 KB"},
		{manifest: minimal + "hints: " + list(21, "a"), want: "the limit is 20"},
		{manifest: minimal + "hints: " + list(1, x(4*kb+1)), want: "4 KB"},
		{manifest: minimal + "groups: " + list(201, "{name: g#}"), want: "the limit is 200"},
		{manifest: minimal + "wrong: " + list(201, "{code: a}"), want: "the limit is 200"},
		{manifest: minimal + "id: " + x(65), want: "up to 64"},
		{manifest: minimal + "title: " + x(201), want: "200 characters"},
		{manifest: minimal + "rules: {forbid: {calls: " + list(101, "f#") + "}}", want: "the limit is 100"},
		{manifest: test("expected_output: a, name: " + x(201)), want: "200 characters"},
		{manifest: test("expected_output: a, points: 1000001"), want: "1000000"},
		{manifest: test("expected_output: a, message: " + x(4*kb+1)), want: "4 KB"},
		{manifest: test("expected_output: a, args: " + list(201, "a")), want: "the limit is 200"},
		{manifest: test("expected_output: a, args: " + list(1, x(64*kb+1))), want: "64 KB"},
		{manifest: test("compare: pattern, expected_output: " + x(16*kb+1)), want: "16 KB"},
		{manifest: test("returns: 1, call: " + x(256*kb+1)), want: "256 KB"},
		{manifest: test("returns: 1, call: f(" + strings.Repeat("1", 50_001) + ")"), want: "50000 digits"},
		{manifest: test("generator: " + x(64*kb+1)), want: "64 KB"},
		{manifest: test("generator: a, tries: 1001"), want: "1000"},
		{"language: python\n", "tests/a.out", 16*mb + 1, "16 MB"},
		{minimal, "images/a.png", 8*mb + 1, "8 MB"},
	} {
		files := map[string][]byte{"a/exercise.yaml": []byte(c.manifest)}
		if c.file != "" {
			files["a/"+c.file] = make([]byte, c.size)
		}
		if _, err := LoadFS(mapFS(files), "a"); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%.90q %s: got %.300v, want %q", c.manifest, c.file, err, c.want)
		}
	}
	if err := checkZip(&zip.Reader{File: make([]*zip.File, 20_001)}); !strings.Contains(fmt.Sprint(err), "the limit is 20000") {
		t.Errorf("a zip: got %v, want its entries counted", err)
	}
	// A tree that has all but reached a limit stands for one of that size.
	for want, used := range map[string]reader{"the limit is 100000": {entries: 100_000}, "more than 1024 MB": {bytes: 1024*mb + 1}} {
		used.fsys = mapFS(map[string][]byte{"a.yaml": []byte(minimal)})
		search := &tree{reader: used}
		if search.visit(".", 0); !strings.Contains(search.problems.Error(), want) {
			t.Errorf("a tree: got %v, want %q", search.problems, want)
		}
	}
}
