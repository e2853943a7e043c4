package sheet

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// doubt is one kind of trouble, with the rows that have it.
type doubt struct {
	text, example string
	lines         []int
}

func (r *reader) doubt(line int, cell, text string) {
	i := slices.IndexFunc(r.doubts, func(d *doubt) bool { return d.text == text })
	if i < 0 {
		r.doubts = append(r.doubts, &doubt{text: text, example: clip(cell), lines: []int{line}})
	} else if d := r.doubts[i]; d.lines[len(d.lines)-1] != line {
		d.lines = append(d.lines, line)
	}
}

func (d *doubt) String() string {
	const mostNamed = 5
	where := fmt.Sprintf("Row %d (“%s”)", d.lines[0], d.example)
	if others := d.lines[1:]; len(others) > mostNamed {
		where += fmt.Sprintf(" and %d more", len(others))
	} else {
		for _, line := range others {
			where += ", row " + strconv.Itoa(line)
		}
	}
	return where + ": " + d.text
}

func (r *reader) warnings() []string {
	for _, s := range r.Students {
		if s.First == "" && s.Last == "" && s.Name == cmp.Or(s.Login, s.Email, s.Number) {
			r.doubt(s.Line, s.Name, "there is no name, so the login, address or number stands in for it.")
		}
	}
	r.doubtEmptyColumns()
	r.doubtZeros()
	r.doubtShortRows()
	warnings := slices.Clone(r.table.warnings)
	if known, _ := findHeader(r.table.Rows); known == 0 && slices.ContainsFunc(r.table.Rows, func(row []string) bool { return filled(row) > 1 }) {
		warnings = append(warnings, "No headings were recognised. Check what each column is taken for, and that the first row is read as it should be.")
	}
	if m := r.mapping; m.has(First) != m.has(Last) && !m.has(Name) {
		warnings = append(warnings, "Only one of first name and last name has a column. Mark the other, if the roster has it.")
	}
	for j, heading := range r.header {
		field := fieldOf(heading)
		if used := slices.Index(r.mapping.Columns, field); field.identifies() && r.mapping.Columns[j] == Ignore && used >= 0 && fold(r.header[used]) == fold(heading) {
			r.doubt(r.mapping.Header, heading, "two columns have this heading, and only one of them is used.")
		}
	}
	for _, d := range r.doubts {
		warnings = append(warnings, d.String())
	}
	return warnings
}

// doubtEmptyColumns warns where everybody is left with half a name.
func (r *reader) doubtEmptyColumns() {
	first := slices.ContainsFunc(r.Students, func(s Student) bool { return s.First != "" })
	last := slices.ContainsFunc(r.Students, func(s Student) bool { return s.Last != "" })
	empty := First
	if first {
		empty = Last
	}
	if j := slices.Index(r.mapping.Columns, empty); first != last && j >= 0 && r.header != nil && !r.mapping.has(Name) {
		r.doubt(r.mapping.Header, r.header[j], "this column is empty, so the names may be incomplete.")
	}
}

// doubtZeros warns of numbers that may have lost leading zeros: none has any, and they differ in length or come from a workbook.
func (r *reader) doubtZeros() {
	var shortest, longest Student
	for _, s := range r.Students {
		switch {
		case s.Number == "":
		case !isDigits(s.Number) || strings.HasPrefix(s.Number, "0"):
			return
		case shortest.Number == "":
			shortest, longest = s, s
		case len(s.Number) < len(shortest.Number):
			shortest = s
		case len(s.Number) > len(longest.Number):
			longest = s
		}
	}
	if shortest.Number != "" && (r.table.workbook || len(shortest.Number) < len(longest.Number)) {
		r.doubt(shortest.Line, shortest.Number, "spreadsheets drop the zeros at the start of a student number. If yours have any, upload the export without saving it in Excel first.")
	}
}

// doubtShortRows warns of a row that has fewer cells than the headings: a cell is missing, or the file was cut off.
func (r *reader) doubtShortRows() {
	widths := r.table.widths
	if r.header == nil || len(widths) < len(r.table.Rows) {
		return
	}
	for _, s := range r.Students {
		if !isEmpty(r.header[min(widths[s.Line-1], len(r.header)):]) {
			r.doubt(s.Line, s.Name, "there are fewer cells than headings. Check that each value is in its column, and that the file was not cut off.")
		}
	}
}
