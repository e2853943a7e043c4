package gradebook

import (
	"context"
	"io"
	"slices"

	"sparkler/classroom/account"
	"sparkler/classroom/sheet"
)

// Layout says how grades are exported.
type Layout struct {
	Format sheet.Format
	// PerExercise gives each exercise a column, and not each assignment.
	PerExercise bool
	// MissingAsZero writes 0 for missing work, and not an empty cell.
	MissingAsZero bool
}

// Export is the grades that a filter picked, ready to be written.
type Export struct {
	View
	Rows []Row
	// Withheld names the assignments whose hidden results some of the students may not see yet.
	Withheld []string
	// Unreleased names those with marks that are still held.
	Unreleased []string
}

// Export reads the grades of every student whom the filter picks, for the course's staff.
func (b *Book) Export(ctx context.Context, who account.Person, f Filter) (Export, error) {
	s, err := b.pick(ctx, who, f, 0)
	if err != nil {
		return Export{}, err
	}
	e := Export{View: s.View, Rows: make([]Row, 0, s.Matched)}
	err = s.eachStudent(ctx, s.students, func(student Student, line []work) error {
		e.Rows = append(e.Rows, s.row(student, line))
		return nil
	})
	for i, g := range s.Groups {
		if slices.ContainsFunc(e.Rows, func(r Row) bool {
			return r.Groups[i].Graded && !s.plan.Terms(r.ID, g.Exercises[0].ID).HiddenShown(s.now)
		}) {
			e.Withheld = append(e.Withheld, g.Title)
		}
		if slices.ContainsFunc(e.Rows, func(r Row) bool { return r.Groups[i].Unreleased }) {
			e.Unreleased = append(e.Unreleased, g.Title)
		}
	}
	return e, err
}

// Write writes the grades in a layout.
func (e Export) Write(w io.Writer, l Layout) error {
	return sheet.WriteGrades(w, l.Format, sheet.Grades{Items: e.items(l), Rows: func(yield func(sheet.Row) bool) {
		var cells []*float64
		for i := range e.Rows {
			cells = l.appendCells(cells[:0], &e.Rows[i])
			if !yield(sheet.Row{Student: e.Rows[i].Student.Student, Cells: cells}) {
				return
			}
		}
	}})
}

// hasTotal is false for an LMS, which would take a total for one more assignment and count it twice.
func (l Layout) hasTotal() bool { return l.Format == sheet.CSV || l.Format == sheet.XLSX }

func (e Export) items(l Layout) (items []sheet.Item) {
	for _, g := range e.Groups {
		if !l.PerExercise {
			items = append(items, sheet.Item{Title: e.title(g), Points: g.Points()})
			continue
		}
		for _, exercise := range g.Exercises {
			title := exercise.Title
			if g.AssignmentID != 0 {
				title = g.Title + ": " + title
			}
			items = append(items, sheet.Item{Title: title, Points: exercise.Points})
		}
	}
	if l.hasTotal() {
		items = append(items, sheet.Item{Title: "Total", Points: e.Points()})
	}
	return items
}

// title keeps one exercise's points from being imported as those of its whole assignment.
func (e Export) title(g Group) string {
	whole := e.All[slices.IndexFunc(e.All, func(all Group) bool { return all.AssignmentID == g.AssignmentID })]
	if len(g.Exercises) < len(whole.Exercises) {
		return g.Title + ": " + g.Exercises[0].Title
	}
	return g.Title
}

func (l Layout) appendCells(cells []*float64, r *Row) []*float64 {
	add := func(t *Tally) {
		if t.Graded || t.Missing && l.MissingAsZero {
			cells = append(cells, &t.Points)
		} else {
			cells = append(cells, nil)
		}
	}
	for i := range r.Groups {
		g := &r.Groups[i]
		if !l.PerExercise {
			add(&g.Tally)
			continue
		}
		for j := range g.Exercises {
			add(&g.Exercises[j])
		}
	}
	if l.hasTotal() {
		add(&r.Total)
	}
	return cells
}
