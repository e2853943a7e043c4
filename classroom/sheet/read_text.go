package sheet

import (
	"regexp"
	"slices"
	"strings"
)

var (
	separators = []rune{'\t', ';', ',', '|'}
	// sepLine is Excel's way to name the separator. Excel does not count it as a row.
	sepLine = regexp.MustCompile(`(?i)^"?sep=([\t -/:-@|])"?[,;\t ]*\n`)
	bullet  = regexp.MustCompile(`^(\d{1,4}[.)]|[-*•·–]) `)
)

func readText(text string) (Table, error) {
	if named := sepLine.FindStringSubmatch(text); named != nil {
		return readSeparated(text[len(named[0]):], rune(named[1][0]))
	}
	separator := separatorByHeadings(text)
	if separator == 0 {
		separator = separatorByShape(text)
	}
	if separator == 0 {
		return readList(text)
	}
	return readSeparated(text, separator)
}

func readSeparated(text string, separator rune) (Table, error) {
	rows, err := split(text, separator)
	if err != nil {
		return Table{}, err
	}
	table, err := newTable(rows)
	table.separator = separator
	return table.unpacked(), err
}

// unpacked splits a table again whose rows are each in one cell, as Excel leaves a file with a separator that it does not expect.
func (t Table) unpacked() Table {
	if t.width() != 1 {
		return t
	}
	lines := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		lines[i] = row[0]
	}
	text := strings.Join(lines, "\n")
	if separator := separatorByHeadings(text); separator != 0 {
		if rows, err := split(text, separator); err == nil {
			if table, err := newTable(rows); err == nil {
				table.separator = separator
				return table
			}
		}
	}
	return t
}

// firstLines are those that hold anything, as far down as headings are looked for.
func firstLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) != "" {
			if lines = append(lines, strings.TrimSuffix(line, "\n")); len(lines) == headerDepth {
				break
			}
		}
	}
	return lines
}

// cutLines splits each line by itself, so that one broken line hides no other.
func cutLines(lines []string, separator rune) (rows [][]string) {
	for _, line := range lines {
		row := strings.SplitN(line, string(separator), MaxColumns)
		if cut, err := split(line, separator); err == nil {
			row = cut[0][:min(len(cut[0]), MaxColumns)]
		}
		for j := range row {
			row[j] = unwrap(repair(row[j]))
		}
		rows = append(rows, row)
	}
	return rows
}

// separatorByHeadings returns the separator under which most headings are known, or 0.
func separatorByHeadings(text string) (best rune) {
	lines, most := firstLines(text), 0
	for _, separator := range separators {
		rows := cutLines(lines, separator)
		if header, known := findHeader(rows); known > most && filled(rows[header-1]) > 1 {
			best, most = separator, known
		}
	}
	return best
}

// separatorByShape returns the separator of a table without known headings, or 0 for a list of names.
func separatorByShape(text string) rune {
	lines := firstLines(text)
	if slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, "\t") }) {
		return '\t'
	}
	for _, separator := range separators[1:] {
		rows := cutLines(lines, separator)
		wide, keyed := 0, false
		for _, row := range rows {
			if filled(row) < 2 {
				continue
			}
			if wide++; countAddresses(row) == filled(row) || slices.ContainsFunc(row, hasBracketedAddress) {
				return 0
			}
			keyed = keyed || countAddresses(row) > 0 || slices.ContainsFunc(row, isDigits)
		}
		// A comma and a space is how people write "Last, First". Programs leave the space out.
		typed := separator == ',' && strings.Contains(text, ", ") && !strings.Contains(text, `",`)
		if keyed || (len(rows) > 1 && 2*wide > len(rows) && !typed) {
			return separator
		}
	}
	return 0
}

// readList makes a table of one column, with a row for each person.
func readList(text string) (Table, error) {
	var rows [][]string
	alone := len(firstLines(text)) == 1
	for line := range strings.Lines(text) {
		line = strings.Trim(bullet.ReplaceAllString(tidy(repair(line)), ""), " ,;")
		if cell, rest, ok := cutCell(line, "\n"); ok && rest == "" {
			line = cell
		}
		for _, person := range peopleOn(line, alone) {
			if len(rows) < MaxRows {
				rows = append(rows, []string{strings.Trim(person, " ,;")})
			} else if person != "" {
				return Table{}, checkSize(MaxRows+1, 0, 0)
			}
		}
	}
	table, err := newTable(rows)
	return table.unpacked(), err
}

// peopleOn splits a line that lists several people: the recipients of a message, or a whole class on the only line.
func peopleOn(line string, alone bool) []string {
	var people []string
	if found := address.FindAllStringIndex(line, MaxRows+1); len(found) > 1 {
		from := 0
		for _, at := range found {
			if end := strings.IndexAny(line[at[1]:], ",; "); end >= 0 && at[1] >= from {
				people, from = append(people, line[from:at[1]+end]), at[1]+end
			}
		}
		return append(people, line[from:])
	}
	switch {
	case alone && strings.Contains(line, ";"):
		return strings.SplitN(line, ";", MaxRows+1)
	case alone && len(nameParts(line)) > 2:
		return nameParts(line)
	}
	return []string{line}
}
