package importer_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/exercises"
	"sparkler/exercises/importer"
	"sparkler/exercises/notebook"
)

// cell has the nbgrader flags that marks lists, as in "grade locked".
func cell(kind, id, marks string, points any, source string) map[string]any {
	grading := map[string]any{"grade_id": id, "points": points}
	for mark := range strings.FieldsSeq(marks) {
		grading[mark] = true
	}
	if strings.Contains(marks, "checksum") {
		grading["checksum"] = "0f"
	}
	outputs := []any{map[string]any{"output_type": "stream", "text": "SECRET output"}}
	return map[string]any{"cell_type": kind, "source": source, "metadata": map[string]any{"nbgrader": grading}, "outputs": outputs}
}

func ipynb(cells ...map[string]any) string {
	text, _ := json.Marshal(map[string]any{"cells": cells, "nbformat": 4, "metadata": map[string]any{"kernelspec": map[string]any{"language": "python"}}})
	return string(text)
}

func region(name, text string) string {
	return "### BEGIN " + name + "\n" + text + "\n### END " + name
}

const (
	sheet    = "source/week1/sums.ipynb"
	smallPNG = "\x89PNG\r\n\x1a\nsmall"
)

var (
	testCell   = cell("code", "t", "grade", 1, "assert True")
	assignment = tree{
		sheet: ipynb(
			cell("markdown", "", "", nil, "# Sums\n![A sum](pictures/a%20sum.png) ![](gone.png)"),
			cell("code", "setup", "locked", nil, "import os, tools\nopen('prices.csv')"),
			cell("code", "total", "solution", nil, "def total(xs):\n    "+strings.ReplaceAll(region("SOLUTION", "return sum(xs)  # SECRET"), "\n", "\n    ")),
			cell("code", "small", "grade", 2, "assert total([1]) == 1\n"+region("HIDDEN TESTS", "assert total([7, 7]) == 14  # HUSH")),
			cell("code", "empty", "grade", "0.5", "\"\"\"No items.\"\"\"\n"+region("HIDDEN TESTS", "assert total([]) == 0  # HUSH")),
			cell("code", "plain", "grade", 1, "assert total([2]) == 2"),
			cell("code", "auto", "grade", 1, "### AUTOTEST total([3])"),
			cell("markdown", "why", "grade solution", 3, "SECRET reasons"),
			cell("markdown", "plot", "task", 4, "Draw it.\n"+region("MARK SCHEME", "HUSH: two for axes")),
		),
		"source/week1/pictures/a sum.png": smallPNG, "source/week1/prices.csv": "1,2\n", "source/week1/rates/euro.txt": "1",
		"source/week1/tools.py": "RATES = 'rates/'\n", "source/week1/answers.txt": "SECRET",
	}
)

func TestAnNBGraderSourceIsCarriedOver(t *testing.T) {
	im := assignment.read(t)
	e := im.Exercise
	equal(t, "names", []string{e.ID, e.Title, e.Main}, []string{"week1-sums", "Sums", "sums.ipynb"})
	equal(t, "tests", e.Tests, []exercises.Test{
		{Name: "small (visible part)", Cell: &exercises.Cell{ID: "small"}},
		{Name: "small", Points: 2, Hidden: true, Cell: &exercises.Cell{ID: "small", Code: "assert total([1]) == 1\nassert total([7, 7]) == 14  # HUSH"}},
		{Name: "empty", Points: 0.5, Hidden: true, Cell: &exercises.Cell{ID: "empty", Code: "\"\"\"No items.\"\"\"\nassert total([]) == 0  # HUSH"}},
		{Name: "plain", Points: 1, Cell: &exercises.Cell{ID: "plain"}},
	})
	starter, _ := notebook.Parse(e.StarterNotebook())
	equal(t, "stub", starter.Cells[2].Source, "def total(xs):\n    # YOUR CODE HERE\n    raise NotImplementedError()")
	equal(t, "text stub", starter.Cells[7].Source, "YOUR ANSWER HERE")
	contains(t, starter.Cells[0].Source+string(starter.Cells[0].Attachments), "(attachment:pictures-a-sum.png)", `{"pictures-a-sum.png":{"image/png":"iVBOR`)
	equal(t, "read-only", e.ReadOnly, []string{"tools.py"})
	equal(t, "data", e.Data, []exercises.DataFile{{Name: "prices.csv", Content: []byte("1,2\n")}, {Name: "rates/euro.txt", Content: []byte("1")}})
	wantOmitted(t, im, "gone.png", "answers.txt", "cell 7 (auto)", "cell 8 (why)", "cell 9 (plot)", "the mark scheme of cell 9 (plot)")
	contains(t, fmt.Sprint(im.Omitted), "by hand, for 3 points", "by hand, for 4 points")
}

func TestAFileThatMayGiveAnswersAwayIsPointedOut(t *testing.T) {
	equal(t, "remarks", assignment.read(t).Remarks, nil)
	im := tree{
		"a.ipynb":  ipynb(cell("code", "t", "grade", 1, "import tools\n"+region("HIDDEN TESTS", "assert x == open('key.txt').read()"))),
		"tools.py": region("SOLUTION", "x = 1"), "key.txt": "1",
	}.read(t)
	contains(t, fmt.Sprint(im.Remarks), "all of tools.py, though it has BEGIN SOLUTION", "key.txt, though only the solution or a hidden test")
}

func TestANotebookThatIsMarkedByHandHasNoTests(t *testing.T) {
	im := tree{"a.ipynb": ipynb(cell("markdown", "why", "grade solution", 3, "So."), cell("code", "t", "grade", 0, "assert x"))}.read(t)
	equal(t, "tests", len(im.Exercise.Tests), 0)
	wantOmitted(t, im, "cell 1 (why)", "t")
}

func TestStudentsCopiesAreNamedAndSparklersOwnNotebooksLeft(t *testing.T) {
	all := assignment.with("submitted/ada/week1/sums.ipynb", ipynb(testCell), "own/exercise.yaml", "", "own/starter/a.ipynb", ipynb(testCell)).readAll(t, importer.Options{})
	equal(t, "items", len(all), 2)
	contains(t, all[1].Refusal, "students' copies")
}

func TestNotebooksThatWouldLeakOrGradeWronglyAreRefused(t *testing.T) {
	for phrase, text := range map[string]string{
		"cell 2 (a) has BEGIN SOLUTION with no END": ipynb(testCell, cell("code", "a", "solution", nil, "# BEGIN SOLUTION\nx = 1")),
		"END HIDDEN TESTS with no BEGIN":            ipynb(cell("code", "t", "grade", 1, "# begin hidden tests\nx\n# END HIDDEN TESTS")),
		"has END SOLUTION before END HIDDEN TESTS":  ipynb(cell("code", "t", "grade", 1, "# BEGIN HIDDEN TESTS\nx\n# END SOLUTION")),
		"is not marked as an answer":                ipynb(testCell, cell("code", "", "", nil, region("SOLUTION", "x"))),
		"is not marked as a test":                   ipynb(testCell, cell("code", "", "", nil, region("HIDDEN TESTS", "x"))),
		"two cells have the id":                     ipynb(testCell, testCell),
		"has no number of points":                   ipynb(cell("code", "t", "grade", nil, "x")),
		"a student's copy":                          ipynb(cell("code", "t", "grade checksum", 1, "x")),
		"none of its cells is graded":               ipynb(cell("code", "", "", nil, "x")),
		"its tests are AUTOTEST lines":              ipynb(cell("code", "t", "grade", 1, "### HASHED AUTOTEST x")),
		`its language is "r"`:                       strings.Replace(ipynb(testCell), "python", "R", 1),
		"its JSON breaks at line 1":                 ipynb(testCell)[:40],
	} {
		tree{"a.ipynb": text}.wantRefusal(t, phrase)
	}
}

func TestEveryTestCellKeepsItsCodeAndPointsAndNoSecretReachesStudents(t *testing.T) {
	line := rapid.StringMatching(`[a-z][ -~é]{0,12}`)
	rapid.Check(t, func(t *rapid.T) {
		cells, want := []map[string]any{testCell}, map[string]exercises.Test{}
		for i := range rapid.IntRange(1, 5).Draw(t, "questions") {
			id, points := fmt.Sprint("q", i), float64(rapid.IntRange(0, 40).Draw(t, "points"))/4
			shown, secret, hush := line.Draw(t, "shown"), "SECRET"+line.Draw(t, "answer"), "HUSH"+line.Draw(t, "hidden")
			answer := rapid.SampledFrom([]string{secret, shown + "\n" + region("SOLUTION", secret)}).Draw(t, "form")
			cells = append(cells, cell(rapid.SampledFrom([]string{"code", "markdown"}).Draw(t, "type"), "a"+id, "solution", nil, answer))
			test := exercises.Test{Name: id, Points: points, Cell: &exercises.Cell{ID: id}}
			if test.Hidden = rapid.Bool().Draw(t, "is hidden"); test.Hidden {
				test.Cell.Code, shown = shown+"\n"+hush, shown+"\n"+region("HIDDEN TESTS", hush)
			}
			cells, want[id] = append(cells, cell("code", id, "grade locked", points, shown)), test
		}
		e := tree{"a.ipynb": ipynb(cells...)}.read(t).Exercise
		for _, test := range e.Tests {
			if wanted, listed := want[test.Name]; listed {
				equal(t, "test", test, wanted)
				delete(want, test.Name)
			}
		}
		equal(t, "tests that are missing", len(want), 0)
		starter, solution := e.StarterNotebook(), e.Solution[0].Content
		equal(t, "secrets in the starter", strings.Count(starter, "SECRET")+strings.Count(starter, "HUSH"), 0)
		equal(t, "answers and hidden tests in the solution", [2]int{strings.Count(solution, "SECRET"), strings.Count(solution, "HUSH")}, [2]int{len(cells) / 2, 0})
	})
}

func FuzzNBGrader(f *testing.F) { fuzz(f, assignment, sheet, "source/week1/tools.py") }

func TestPicturesPastTheirRoomAreNamed(t *testing.T) {
	const half = 384 << 10 / 2
	picture := smallPNG + strings.Repeat("x", half-len(smallPNG))
	im := tree{
		"a.ipynb": ipynb(cell("markdown", "", "", nil, "![](a.png) ![](over.png) ![](fits.png)"), testCell),
		"a.png":   picture, "over.png": picture + "x", "fits.png": picture,
	}.read(t)
	wantOmitted(t, im, "over.png")
}
