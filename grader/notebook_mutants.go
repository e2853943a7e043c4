package grader

import (
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/notebook"
	"sparkler/grader/mutate"
)

// notebookMutants lists the changes to the code cells that the starter does not have.
func notebookMutants(e *exercises.Exercise, f exercises.File) (all []Mutant) {
	starter, err := notebook.Parse(e.StarterNotebook())
	if err != nil || f.Name != e.Main {
		return nil
	}
	solution, err := notebook.Parse(f.Content)
	if err != nil {
		return nil
	}
	merged := notebook.Merge(starter, solution, NewJob(e, nil).testedCells())
	for i, c := range solution.Cells {
		given := slices.ContainsFunc(starter.Cells, func(s notebook.Cell) bool { return s.Source == c.Source })
		own := slices.ContainsFunc(merged, func(m notebook.Merged) bool { return !m.Teachers && m.Source == c.Source })
		if c.Type != notebook.Code || given || !own {
			continue
		}
		for _, change := range mutate.All(e.Language, c.Source) {
			all = append(all, Mutant{File: f.Name, Cell: i + 1, Change: change})
		}
	}
	return all
}

// applyTo returns a file's text with the change made, and the line that it has changed.
func (m Mutant) applyTo(text string) (changed, line string) {
	n, err := notebook.Parse(text)
	if m.Cell == 0 || err != nil {
		changed = m.Apply(text)
		return changed, strings.Split(changed, "\n")[m.Line-1]
	}
	c := &n.Cells[m.Cell-1]
	c.Source = m.Apply(c.Source)
	return n.String(), strings.Split(c.Source, "\n")[m.Line-1]
}
