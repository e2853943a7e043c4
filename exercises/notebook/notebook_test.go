package notebook_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises/notebook"
)

// The properties run on the same cases every time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20240229"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

const saved = "\ufeff" + `{"nbformat": 4, "metadata": {"widgets": {"state": "STORED"}, "kernelspec": {"language": "Python"}}, "cells": [
{"cell_type": "markdown", "source": "# Hi", "attachments": {"a.png": {"image/png": "AAAA"}}},
{"cell_type": "code", "source": ["x = 1\r\n", "x"], "execution_count": 3, "outputs": [{"text": "STORED"}],
 "metadata": {"nbgrader": {"grade": true, "grade_id": "t", "points": "2"}, "tags": ["kept"]}}]}`

func TestStrippingKeepsAllButTheOutputs(t *testing.T) {
	text, err := notebook.Strip(saved)
	if err != nil || strings.Contains(text, "STORED") || !strings.Contains(text, "kept") || !strings.Contains(text, "AAAA") {
		t.Fatalf("got %s, %v", text, err)
	}
	n, _ := notebook.Parse(text)
	if c := n.Cells[1]; n.Language != "python" || c.Source != "x = 1\nx" || !c.IsTest() || c.Key() != "t" || c.Grading.Points != "2" {
		t.Errorf("got %+v", n)
	}
	if got := notebook.Lines(saved); got != nil {
		t.Errorf("got %v, want no lines where they share the file's", got)
	}
	if got, want := notebook.Readable("a.ipynb", saved), "# Cell 1 (markdown)\n# Hi\n\n# Cell 2 (code)\nx = 1\nx\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got, want := notebook.Script(saved), "x = 1\nx\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatIsNoNotebookIsRefusedWithItsCause(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                 "is empty",
		"{\n\"cells\": [\nprint(1)":         "breaks at line 3",
		strings.Repeat("x", 32<<20+1):       "32 MB",
		`[1]`:                               `no list of "cells"`,
		`{"nbformat": 3, "worksheets": []}`: "format 3",
		`{"cells": [7]}`:                    `cell 1 has no "cell_type"`,
		`{"cells": [{"cell_type": "code", "source": [1]}]}`:                                           `cell 1 has no text`,
		`{"cells": [{"cell_type": "code", "source": "", "metadata": {"nbgrader": {"grade": 1}}}]}`:    "wrong types",
		`{"cells": [` + strings.Repeat(`{"cell_type":"raw","source":""},`, notebook.MaxCells) + `0]}`: "1000 cells",
	} {
		if _, err := notebook.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %q in it", text, err, want)
		}
	}
}

func TestEveryLineIsWrittenAndFoundAgain(t *testing.T) {
	source := rapid.OneOf(rapid.StringMatching(`[a-c"\\<\n\t é\x{2028}\[\],]{0,20}`), rapid.Just("\"source\": [\nx"))
	rapid.Check(t, func(t *rapid.T) {
		n := &notebook.Notebook{}
		var want []string
		for _, text := range rapid.SliceOfN(source, 0, 5).Draw(t, "sources") {
			n.Cells = append(n.Cells, notebook.Cell{Type: notebook.Code, Source: text})
			for line := range strings.Lines(text) {
				want = append(want, strings.TrimSuffix(line, "\n"))
			}
		}
		lines, script := notebook.Lines(n.String()), strings.Split(notebook.Script(n.String()), "\n")
		if !slices.EqualFunc(lines, want, func(l notebook.Line, text string) bool { return l.Text == text && script[l.Number-1] == text }) {
			t.Fatalf("got %+v and %q, want %q", lines, script, want)
		}
	})
}

func question(n int) []notebook.Cell {
	return []notebook.Cell{
		{Type: notebook.Code, Source: fmt.Sprint("answer", n), Grading: notebook.Grading{ID: fmt.Sprint("a", n), Solution: true}},
		{Type: notebook.Code, Source: fmt.Sprint("test", n), Grading: notebook.Grading{ID: fmt.Sprint("t", n), Grade: true}},
	}
}

var teacher = &notebook.Notebook{Cells: slices.Concat(question(1), question(2))}

// merged lists sources, with a star on the teacher's.
func merged(cells []notebook.Cell) (sources []string) {
	for _, c := range notebook.Merge(teacher, &notebook.Notebook{Cells: cells}, nil) {
		sources = append(sources, map[bool]string{true: "*"}[c.Teachers]+c.Source)
	}
	return sources
}

func TestTheTeachersCellsGoWhereTheyBelong(t *testing.T) {
	a1, t1, a2, t2 := teacher.Cells[0], teacher.Cells[1], teacher.Cells[2], teacher.Cells[3]
	own := func(source string) notebook.Cell { return notebook.Cell{Type: notebook.Code, Source: source} }
	retyped := notebook.Cell{Type: notebook.Markdown, Source: "pass", Grading: t1.Grading}
	for _, c := range []struct {
		cells []notebook.Cell
		want  string
	}{
		{[]notebook.Cell{a1, retyped, a2, t2}, "answer1 *test1 answer2 *test2"},
		{[]notebook.Cell{a1, own("mine"), a2}, "answer1 mine *test1 answer2 *test2"},
		{[]notebook.Cell{t2, a1, t1, retyped, a2, t2}, "test2 answer1 *test1 pass answer2 *test2"},
		{[]notebook.Cell{own("one"), own("test1"), own("two"), own("test2")}, "one *test1 two *test2"},
	} {
		if got := strings.Join(merged(c.cells), " "); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestWhateverIsDoneToANotebookEachTestIsInItOnceAndNoAnswerIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(rapid.SampledFrom(teacher.Cells), 0, 8).Draw(t, "cells")
		want := []string{}
		for i := range cells {
			if rapid.Bool().Draw(t, "retyped") {
				cells[i].Source += "?"
			}
			if cells[i].Grading.Solution {
				want = append(want, cells[i].Source)
			}
		}
		starting := func(prefix string) []string {
			return slices.DeleteFunc(merged(cells), func(s string) bool { return !strings.HasPrefix(s, prefix) })
		}
		if !slices.Equal(starting("*"), []string{"*test1", "*test2"}) || !slices.Equal(starting("answer"), want) {
			t.Fatalf("got %q", merged(cells))
		}
	})
}

// FuzzStrip holds that what is read is written so that it reads back the same.
func FuzzStrip(f *testing.F) {
	f.Add(saved)
	f.Fuzz(func(t *testing.T, text string) {
		notebook.Script(text)
		once, err := notebook.Strip(text)
		if err != nil {
			return
		}
		if twice, err := notebook.Strip(once); twice != once {
			t.Fatalf("got %q, %v, want %q", twice, err, once)
		}
	})
}
