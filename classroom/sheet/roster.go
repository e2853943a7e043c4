package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// Roster reads the students of a table. Every row that holds anything, but for
// the headings, becomes a Student or a Skip. It fails if the mapping does not
// fit the table or finds nobody.
func Roster(t Table, m Mapping) (Reading, error) {
	if err := m.check(t); err != nil {
		return Reading{}, err
	}
	r := &reader{table: t, mapping: m, keys: map[key]int{}}
	r.Layout = layoutOf(t, m.Header)
	if m.Header > 0 {
		r.header, r.points = t.Rows[m.Header-1], labelledRow(t, m.Header, pointsLabels)
	}
	for i, row := range t.Rows {
		if isEmpty(row) || i+1 == m.Header {
			continue
		}
		if reason := r.read(i+1, row); reason != "" {
			r.Skipped = append(r.Skipped, Skip{Line: i + 1, Reason: reason})
		}
	}
	if len(r.Students) == 0 {
		if last := len(r.Skipped) - 1; last >= 0 {
			return Reading{}, invalid("No students were found. Row %d was skipped: %s", r.Skipped[last].Line, r.Skipped[last].Reason)
		}
		return Reading{}, invalid("No students were found: there are no rows below the headings.")
	}
	r.readSections()
	r.readItems()
	r.Warnings = r.warnings()
	return r.Reading, nil
}

func (m Mapping) check(t Table) error {
	switch {
	case m.Header < 0 || m.Header > len(t.Rows):
		return invalid("The headings cannot be in row %d: the roster has %d rows.", m.Header, len(t.Rows))
	case len(m.Columns) != t.width():
		return invalid("The roster has %d columns, but %d were described.", t.width(), len(m.Columns))
	}
	for j, field := range m.Columns {
		if field.Label() == "" {
			return invalid("Column %d cannot hold %q.", j+1, clip(string(field)))
		}
		if first := slices.Index(m.Columns, field); first < j && field != Ignore && field != Section && field != Score {
			return invalid("Columns %d and %d are both marked “%s”. Choose one of them.", first+1, j+1, field.Label())
		}
	}
	if !slices.ContainsFunc(m.Columns, Field.identifies) {
		return invalid("No column is marked as a name, login, e-mail address or student number. Say which column holds the names.")
	}
	return nil
}

// key is a value that only one student can have.
type key struct {
	field Field
	value string
}

type reader struct {
	Reading
	table   Table
	mapping Mapping
	// header and points, the row of full marks, are nil if there is none.
	header, points []string
	// keys gives the index in Students.
	keys   map[key]int
	doubts []*doubt
}

// read adds the row's student, or returns why there is none.
func (r *reader) read(line int, row []string) (reason string) {
	if reason := r.notAPerson(line, row); reason != "" {
		return reason
	}
	s := r.student(line, row)
	keyless := cmp.Or(s.Email, s.Login, s.Number, s.CanvasID) == ""
	switch {
	case s.Name == "":
		return "It has no name, login, e-mail address or student number."
	case r.Layout == layoutCanvas && isTestStudent(s):
		return "Canvas's test student, which is the teacher's Student View."
	case r.Layout == layoutCanvas && keyless && len(r.Students) == 0 && len(s.Sections) == 0 && r.points == nil:
		return "It has no Canvas ID, and stands where Canvas gives the points possible."
	case keyless && (isRemark(s.Name) || r.isFootnote(line, row)),
		// The first column is where notes go, and it may be that of a key.
		len(r.identity(row)) == 1 && !hasDigit(s.Name) && isRemark(s.Name):
		return fmt.Sprintf("“%s” looks like a note or a total, not a student.", clip(s.Name))
	}
	return r.add(s)
}

var (
	postingLabels = words("manual posting|muted")
	totalLabels   = words("total|totals|grand total|sum|average|class average|mean|median|count|summe|gesamt|moyenne|promedio")
	testLogin     = regexp.MustCompile(`^[0-9a-f]{40}$`)
)

// identity lists the cells of a row that say who it is.
func (r *reader) identity(row []string) (cells []string) {
	for j, field := range r.mapping.Columns {
		if (field.identifies() || field == CanvasID) && row[j] != "" {
			cells = append(cells, row[j])
		}
	}
	return cells
}

func (r *reader) notAPerson(line int, row []string) (reason string) {
	identity := r.identity(row)
	switch {
	case line < r.mapping.Header:
		return "It is above the headings."
	case slices.Equal(row, r.header):
		return "It repeats the headings."
	case len(identity) == 0 && slices.ContainsFunc(row, func(cell string) bool { return isLabel(cell, postingLabels) }):
		return "Canvas's row that says how grades are posted."
	case len(identity) == 1 && r.header != nil && isLabel(identity[0], pointsLabels):
		return "It gives the points possible."
	case len(identity) == 1 && r.header != nil && isLabel(identity[0], dateLabels):
		return "It gives the dates of the assignments."
	case len(identity) == 1 && filled(row) == 1 && filled(r.header) > 1 && strings.Contains(identity[0], " ") && !r.namesAlone(row):
		return fmt.Sprintf("“%s” looks like a note or a total, not a student.", clip(identity[0]))
	case r.overflows(line, row):
		return fmt.Sprintf("It has %d cells, but there are %d headings. Put quotation marks round any cell with “%c” in it.",
			r.table.widths[line-1], r.table.widths[r.mapping.Header-1], r.table.separator)
	}
	return ""
}

// namesAlone reports whether the one cell of a row is in a column of names.
func (r *reader) namesAlone(row []string) bool {
	field := r.mapping.Columns[slices.Index(row, firstCell(row))]
	return field == Name || field == First || field == Last
}

// overflows reports whether a separator inside a cell has pushed the row's cells into the wrong columns.
func (r *reader) overflows(line int, row []string) bool {
	widths := r.table.widths
	if r.header == nil || r.table.separator == 0 || len(widths) < len(r.table.Rows) {
		return false
	}
	headings := widths[r.mapping.Header-1]
	if widths[line-1] <= headings {
		return false
	}
	// An empty extra cell is harmless only where every row ends in a separator.
	return !isEmpty(row[min(headings, len(row)):]) || slices.Contains(widths[r.mapping.Header:], headings)
}

func isTestStudent(s Student) bool {
	return s.Number == "" && (fold(s.Name) == "teststudent" || testLogin.MatchString(s.Login))
}

func isRemark(name string) bool {
	return totalLabels[fold(name)] || strings.Contains(name, ":") || strings.HasPrefix(name, "#") || !strings.ContainsFunc(name, unicode.IsLetter)
}

// isFootnote reports whether a row is a lone cell in a wide table, and stands apart or reads unlike a name.
func (r *reader) isFootnote(line int, row []string) bool {
	const wide = 3
	return filled(r.header) >= wide && filled(row) == 1 && (isEmpty(r.table.Rows[line-2]) || hasDigit(firstCell(row)))
}

// add keeps a student unless an earlier row has one of their keys.
func (r *reader) add(s Student) (reason string) {
	keys := []key{{CanvasID, s.CanvasID}, {Number, s.Number}, {Login, strings.ToLower(s.Login)}, {Email, strings.ToLower(s.Email)}}
	keys = slices.DeleteFunc(keys, func(k key) bool { return k.value == "" })
	for _, k := range keys {
		i, taken := r.keys[k]
		if !taken {
			continue
		}
		earlier := &r.Students[i]
		if fold(earlier.Name) != fold(s.Name) {
			return fmt.Sprintf("%s “%s” is also in row %d, under another name. Give each student their own.", k.field.Label(), clip(k.value), earlier.Line)
		}
		// A registrar's list has a row for each section that a student is in.
		earlier.Sections = append(earlier.Sections, s.Sections...)
		earlier.Inactive = earlier.Inactive && s.Inactive
		return fmt.Sprintf("The same student as in row %d.", earlier.Line)
	}
	for _, k := range keys {
		r.keys[k] = len(r.Students)
	}
	r.Students = append(r.Students, s)
	return ""
}

func (r *reader) readItems() {
	for j, field := range r.mapping.Columns {
		if field != Score {
			continue
		}
		item := Item{Title: fmt.Sprintf("Column %d", j+1)}
		if r.header != nil && r.header[j] != "" {
			item, _ = itemOf(r.Layout, r.header[j])
		}
		if r.points != nil && item.Points == 0 {
			item.Points, _ = parseNumber(r.points[j], false)
		}
		for _, s := range r.Students {
			item.Grades = append(item.Grades, gradeOf(r.table.Rows[s.Line-1][j], r.Layout))
		}
		r.Items = append(r.Items, item)
	}
}
