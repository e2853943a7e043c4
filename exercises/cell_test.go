package exercises

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestANotebookIsHeldToItsTests(t *testing.T) {
	const cells = `{"cell_type": "code", "id": "sum", "source": "assert x", "outputs": ["OUTPUT"]}, {"cell_type": "markdown", "id": "intro", "source": "Hi"}`
	load := func(test, cells string) (*Exercise, error) {
		return LoadFS(fstest.MapFS{
			"exercise.yaml":    {Data: []byte("id: a\nlanguage: python\ntest_cases:\n  - " + test)},
			"starter/a.ipynb":  {Data: []byte(`{"cells": [` + cells + `]}`)},
			"starter/tools.py": {},
		}, ".")
	}
	e, err := load("{cell: sum, code: assert x == 2, hidden: true}", strings.Replace(cells, "OUTPUT", strings.Repeat("OUTPUT", mb/4), 1))
	equal(t, "error", err, nil)
	equal(t, "main", e.Main, "a.ipynb")
	equal(t, "test", *e.Tests[0].Cell, Cell{ID: "sum", Code: "assert x == 2"})
	equal(t, "outputs are kept", strings.Contains(e.StarterNotebook(), "OUTPUT"), false)

	for _, c := range [][3]string{
		{"{cell: sun}", cells, `did you mean "sum"`},
		{"{cell: intro}", cells, "holds text or an answer"},
		{"{cell: sum, hidden: true}", cells, "needs code of its own"},
		{"{cell: sum, input: 1}", cells, "cannot have input"},
		{"{code: x}", cells, "belongs to a test that has cell"},
		{"{cell: sum}\n  - {call: f(), returns: 1}", cells, "needs a .py file"},
		{"{cell: sum}", cells + "," + cells, "two cells have the id"},
		{"{cell: sum}", strings.Replace(cells, "Hi", "BEGIN HIDDEN TESTS", 1), "which students would read"},
		{"{cell: sum}", "{", "a.ipynb is not a notebook"},
	} {
		if _, err := load(c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s: got %v, want %q in it", c[0], err, c[2])
		}
	}
}
