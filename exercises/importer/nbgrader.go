package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
)

const (
	nbgraderFormat = "nbgrader notebook"
	// nbgraderTimeout is what nbgrader gives a cell.
	nbgraderTimeout = 30 * time.Second
	// Room for pandas and matplotlib, and for their pictures.
	notebookMemoryMB, notebookOutputKB = 512, 8 << 10

	codeStub, textStub = "# YOUR CODE HERE\nraise NotImplementedError()", "YOUR ANSWER HERE"
	autotestAdvice     = "need nbgrader to write them out: run nbgrader generate_assignment --source_with_tests, and import source_with_tests/"
	notebookTask       = "The task is in the notebook `%s`. Write your answers in its cells, and press **Run** to run it from the top.\n\n" +
		"To work in Jupyter instead, press **Download** above the notebook, and **Upload** when you have finished.\n"
)

var (
	// madeFromSource are the folders of a course that nbgrader fills from source/.
	madeFromSource = []string{"release", "submitted", "autograded", "feedback", "downloaded"}
	regionMark     = regexp.MustCompile(`(BEGIN|END) (SOLUTION|HIDDEN TESTS|MARK SCHEME)`)
	autotestLine   = regexp.MustCompile(`(?m)^\s*#+\s*(HASHED )?AUTOTEST\b`)
	// notCode matches comments, and strings that stand alone as comments do.
	notCode    = regexp.MustCompile(`(?m)^\s*(#.*|"""(?s:.*?)"""|'''(?s:.*?)''')`)
	topHeading = regexp.MustCompile(`\A\s*# +(.+)`)
)

func findNBGrader(s *search, dir string, entries []fs.DirEntry) bool {
	if slices.Contains(madeFromSource, path.Base(dir)) && s.holdsNBGrader(path.Join(dir, "../source")) {
		s.refuse(dir, nbgraderFormat, errors.New("it holds students' copies of the notebooks in source/"))
		return true
	}
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || ignored(name) || !notebook.Is(name) || s.inOwnExercise(dir) {
			continue
		}
		id := stem(name)
		if assignment := s.folderName(dir); assignment != id && assignment != "source" {
			id = assignment + "-" + id
		}
		s.add(nbgraderFormat, dir, path.Join(dir, name), id, func(d *draft) error { return d.readNBGrader(name) })
	}
	return false
}

// inOwnExercise reports whether a folder is part of an exercise in Sparkler's format.
func (s *search) inOwnExercise(dir string) bool {
	has := func(manifest string) bool { return s.exists(path.Join(dir, manifest)) }
	return has("exercise.yaml") || has("exercise.yml") || has("exercise.json") || dir != "." && s.inOwnExercise(path.Dir(dir))
}

// holdsNBGrader reports whether a folder has assignments with notebooks.
func (s *search) holdsNBGrader(dir string) bool {
	source, err := fs.Sub(s.fsys, dir)
	if err != nil {
		return false
	}
	found, _ := fs.Glob(source, "*/*.ipynb")
	return len(found) > 0
}

func (d *draft) readNBGrader(name string) error {
	text, err := d.readText(name, notebook.MaxBytes)
	if err != nil {
		return err
	}
	source, err := notebook.Parse(text)
	if err != nil {
		return fmt.Errorf("it %w", err)
	}
	if err := checkSource(source); err != nil {
		return err
	}
	main := fileName(stem(name)) + ".ipynb"
	d.e.Language, d.e.Main, d.e.Description = "python", main, fmt.Sprintf(notebookTask, main)
	d.e.TimeLimit, d.e.MemoryLimit, d.e.OutputLimit = nbgraderTimeout, notebookMemoryMB, notebookOutputKB
	if heading := topHeading.FindStringSubmatch(source.Cells[0].Source); heading != nil && source.Cells[0].Type == notebook.Markdown {
		d.setTitle(heading[1])
	}
	pictures := d.attachPictures(source)
	starter, solution := *source, *source
	starter.Cells, solution.Cells = slices.Clone(source.Cells), slices.Clone(source.Cells)
	for i, c := range source.Cells {
		v, err := versionsOf(c)
		if err != nil {
			return fmt.Errorf("%s %w", cellName(c, i), err)
		}
		starter.Cells[i].Source, solution.Cells[i].Source = v.starter, v.solution
		starter.Cells[i].Attachments, solution.Cells[i].Attachments = attachmentsFor(c, v.starter), attachmentsFor(c, v.solution)
		if err := d.addCell(c, i, v); err != nil {
			return fmt.Errorf("%s %w", cellName(c, i), err)
		}
	}
	if !slices.ContainsFunc(d.e.Tests, func(t exercises.Test) bool { return t.Points > 0 }) {
		if slices.ContainsFunc(source.Cells, func(c notebook.Cell) bool { return c.IsTest() && autotestLine.MatchString(c.Source) }) {
			return errors.New("its tests are AUTOTEST lines, which " + autotestAdvice)
		}
		for _, t := range d.e.Tests {
			d.omit(t.Name, "it is a test worth 0 points, in a notebook with no other kind; the cell still runs")
		}
		d.e.Tests = nil
		d.remark("No test cell has points, so the exercise has no tests and is marked by hand.")
	}
	files := fileSet{main: starter.String()}
	d.addSupplements(source, &starter, files, pictures)
	d.e.Starter, d.e.Solution = files.files(), fileSet{main: solution.String()}.files()
	return nil
}

// checkSource refuses a notebook that is no teacher's source in Python.
func checkSource(n *notebook.Notebook) error {
	some := func(is func(notebook.Cell) bool) bool { return slices.ContainsFunc(n.Cells, is) }
	switch {
	case !some(func(c notebook.Cell) bool { return c.Grading.Grade || c.Grading.Task }):
		return errors.New("none of its cells is graded; mark its answers and tests with nbgrader's toolbar first")
	case n.Language != "" && !strings.Contains(n.Language, "python"):
		return fmt.Errorf("its language is %.40q, and Sparkler runs notebooks in Python alone", n.Language)
	case some(func(c notebook.Cell) bool { return c.Grading.Checksum != "" }) && !some(func(c notebook.Cell) bool { return regionMark.MatchString(c.Source) }):
		return errors.New("it is a student's copy, without the solution and the hidden tests; import the one in source/")
	}
	return nil
}

func cellName(c notebook.Cell, at int) string {
	if c.Grading.ID == "" {
		return fmt.Sprintf("cell %d", at+1)
	}
	return fmt.Sprintf("cell %d (%.80s)", at+1, c.Grading.ID)
}

// versions are the texts that one cell of a source stands for.
type versions struct {
	starter, solution string
	// whole is the solution with the hidden tests.
	whole                 string
	hasHidden, hasMarking bool
}

// versionsOf takes a cell's regions out of the texts that must not have them.
func versionsOf(c notebook.Cell) (v versions, err error) {
	stub := textStub
	if c.Type == notebook.Code {
		stub = codeStub
	}
	var starter, solution, whole []string
	open, stubbed := "", false
	for line := range strings.SplitSeq(c.Source, "\n") {
		mark := regionMark.FindStringSubmatch(line)
		switch {
		case mark != nil && mark[1] == "BEGIN" && open == "":
			open = mark[2]
			v.hasHidden, v.hasMarking = v.hasHidden || open == "HIDDEN TESTS", v.hasMarking || open == "MARK SCHEME"
			if open == "SOLUTION" {
				indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
				starter, stubbed = append(starter, indent+strings.ReplaceAll(stub, "\n", "\n"+indent)), true
			}
		case mark != nil && mark[1] == "END" && open == mark[2]:
			open = ""
		case mark != nil && open == "":
			return v, fmt.Errorf("has END %s with no BEGIN before it", mark[2])
		case mark != nil:
			return v, fmt.Errorf("has %s before END %s", mark[0], open)
		case open == "":
			starter, solution, whole = append(starter, line), append(solution, line), append(whole, line)
		case open == "SOLUTION":
			solution, whole = append(solution, line), append(whole, line)
		case open == "HIDDEN TESTS":
			whole = append(whole, line)
		}
	}
	switch {
	case open != "":
		return v, fmt.Errorf("has BEGIN %s with no END after it", open)
	case stubbed && !c.Grading.Solution:
		return v, errors.New("has a solution in it, and is not marked as an answer")
	case v.hasHidden && !c.IsTest():
		return v, errors.New("has hidden tests in it, and is not marked as a test")
	case c.Grading.Solution && !stubbed:
		starter = []string{stub}
	}
	v.starter, v.solution, v.whole = strings.Join(starter, "\n"), strings.Join(solution, "\n"), strings.Join(whole, "\n")
	return v, nil
}

// addCell gives a test cell its tests, and names any other cell that has points.
func (d *draft) addCell(c notebook.Cell, at int, v versions) error {
	if v.hasMarking {
		d.omit("the mark scheme of "+cellName(c, at), "it is kept from students, and only the source notebook has it")
	}
	if !c.Grading.Grade && !c.Grading.Task {
		return nil
	}
	points, err := c.Grading.Points.Float64()
	switch {
	case err != nil || points < 0:
		return errors.New("is graded, and has no number of points")
	case !c.IsTest():
		d.omit(cellName(c, at), "it is marked by hand, for %s; the cell is kept, so give it a line in the exercise's rubric", pointsInWords(points))
	case c.Key() == "":
		return errors.New("is a test, and has no grade_id")
	case autotestLine.MatchString(c.Source):
		d.omit(cellName(c, at), "its AUTOTEST lines, for %s, %s", pointsInWords(points), autotestAdvice)
	case !v.hasHidden:
		d.addTest(exercises.Test{Name: c.Key(), Points: points, Cell: &exercises.Cell{ID: c.Key()}})
	default:
		// The points are for the whole cell, so the part that students see is for their guidance.
		name := c.Key()
		if strings.TrimSpace(notCode.ReplaceAllString(v.starter, "")) != "" {
			d.addTest(exercises.Test{Name: name + " (visible part)", Cell: &exercises.Cell{ID: c.Key()}})
		}
		d.addTest(exercises.Test{Name: name, Points: points, Hidden: true, Cell: &exercises.Cell{ID: c.Key(), Code: cmp.Or(strings.Trim(v.whole, "\n"), "pass")}})
	}
	return nil
}

func pointsInWords(points float64) string {
	if points == 1 {
		return "1 point"
	}
	return fmt.Sprintf("%g points", points)
}
