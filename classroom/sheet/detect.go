package sheet

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Detect guesses where the headings are and what each column holds: by the
// headings that it knows, and otherwise by the look of the cells.
func Detect(t Table) Mapping {
	m := Mapping{Columns: make([]Field, t.width())}
	if m.Header, _ = findHeader(t.Rows); m.Header == 0 {
		m.Header = unknownHeader(t)
		m.guessIdentity(t)
		return m
	}
	layout := layoutOf(t, m.Header)
	m.readHeadings(t, layout)
	m.pairNames(t)
	points := labelledRow(t, m.Header, pointsLabels)
	for j, heading := range t.Rows[m.Header-1] {
		if m.Columns[j] != Ignore {
			continue
		}
		_, marked := itemOf(layout, heading)
		if points != nil && !marked && !totalHeading.MatchString(heading) {
			_, marked = parseNumber(points[j], true)
		}
		cells := t.column(j, m.Header)
		switch {
		case marked, (layout == "" || layout == layoutClassroom) && looksLikeScores(heading, cells):
			m.Columns[j] = Score
		case layout == "" && !m.has(Email) && mostly(cells, isAddress) && !isSomebodyElses(heading):
			m.Columns[j] = Email
		}
	}
	return m
}

func (m Mapping) has(f Field) bool { return slices.Contains(m.Columns, f) }

func (m Mapping) readHeadings(t Table, layout string) {
	for _, vague := range []bool{false, true} {
		for j, heading := range t.Rows[m.Header-1] {
			field := fieldOf(heading)
			if layout == layoutCanvas && fold(heading) == "id" {
				field = CanvasID
			}
			if field != Ignore && vagueHeadings[fold(heading)] == vague && !m.has(field) {
				m.Columns[j] = field
			}
		}
	}
}

// pairNames settles a heading such as "Nom" or "Nombre", which is half of the name when the other half has a column.
func (m Mapping) pairNames(t Table) {
	name := slices.Index(m.Columns, Name)
	if name < 0 || m.has(First) == m.has(Last) {
		return
	}
	other, half := slices.Index(m.Columns, First), Last
	if other < 0 {
		other, half = slices.Index(m.Columns, Last), First
	}
	whole, rows := 0, 0
	for _, row := range t.Rows[m.Header:] {
		if row[name] != "" && row[other] != "" {
			if rows++; strings.Contains(row[name], row[other]) {
				whole++
			}
		}
	}
	if 2*whole <= rows {
		m.Columns[name] = half
	}
}

func isSomebodyElses(heading string) bool {
	return slices.ContainsFunc([]string{"parent", "guardian", "teacher", "advisor", "adviser", "instructor", "tutor"},
		func(word string) bool { return strings.Contains(fold(heading), word) })
}

func looksLikeScores(heading string, cells []string) bool {
	// Larger numbers are ids, years and times.
	const largestScore = 1000
	cells = slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "-" })
	countsRows := len(cells) > 1 && cells[0] == "1" && cells[len(cells)-1] == strconv.Itoa(len(cells))
	return heading != "" && !countsRows && !totalHeading.MatchString(heading) && mostly(cells, func(cell string) bool {
		score, ok := parseNumber(cell, false)
		return ok && score <= largestScore
	})
}

func mostly(cells []string, is func(string) bool) bool {
	n := 0
	for _, cell := range cells {
		if is(cell) {
			n++
		}
	}
	return 2*n > len(cells)
}

// unknownHeader takes the first full row for headings if it has words above a column of addresses or numbers.
func unknownHeader(t Table) int {
	i := slices.IndexFunc(t.Rows, func(row []string) bool { return filled(row) > 1 })
	if i < 0 || countAddresses(t.Rows[i]) > 0 || slices.ContainsFunc(t.Rows[i], isDigits) {
		return 0
	}
	for j, cell := range t.Rows[i] {
		if below := t.column(j, i+1); cell != "" && !hasDigit(cell) && (mostly(below, isAddress) || mostly(below, isDigits)) {
			return i + 1
		}
	}
	return 0
}

func hasDigit(cell string) bool { return strings.ContainsFunc(cell, unicode.IsDigit) }

func (m Mapping) guessIdentity(t Table) {
	// Shorter numbers are a count of the rows, or grades.
	const shortestNumber = 4
	var names []int
	for j := range m.Columns {
		cells := t.column(j, m.Header)
		switch {
		case mostly(cells, isAddress) && len(m.Columns) > 1:
			m.claim(j, Email)
		case mostly(cells, func(cell string) bool { return isDigits(cell) && len(cell) >= shortestNumber }):
			m.claim(j, Number)
		case !mostly(cells, func(cell string) bool { return strings.ContainsFunc(cell, unicode.IsLetter) }):
		case len(names) == 0 || (!mostly(cells, hasDigit) && !allEqual(cells)):
			names = append(names, j)
		}
	}
	isWhole := func(cell string) bool { return strings.Contains(cell, " ") }
	switch {
	case len(names) == 0:
	case len(names) == 1 || names[1] != names[0]+1 || mostly(t.column(names[0], m.Header), isWhole):
		m.Columns[names[0]] = Name
	default:
		m.Columns[names[0]], m.Columns[names[1]] = First, Last
	}
}

func (m Mapping) claim(j int, f Field) {
	if !m.has(f) {
		m.Columns[j] = f
	}
}

func allEqual(cells []string) bool {
	return len(cells) > 1 && len(slices.Compact(slices.Clone(cells))) == 1
}
