package sheet

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Format is a layout in which grades are written.
type Format string

// The formats.
const (
	CSV    Format = "csv"
	XLSX   Format = "xlsx"
	Canvas Format = "canvas"
	Moodle Format = "moodle"
)

// Grades is a gradebook to write.
type Grades struct {
	Items []Item
	// Rows is read once, and no row is kept.
	Rows iter.Seq[Row]
}

// Row is one student's grades.
type Row struct {
	Student Student
	// Cells has the points earned in each item, or nil for no grade.
	Cells []*float64
}

// WriteGrades writes a gradebook. A student for whom MissingKey has a reason is
// left out of Moodle's file, since one unknown user aborts the whole import.
func WriteGrades(w io.Writer, format Format, grades Grades) error {
	switch format {
	case CSV:
		return writeCSV(w, grades)
	case XLSX:
		return writeXLSX(w, grades)
	case Canvas:
		return writeCanvas(w, grades)
	case Moodle:
		return writeMoodle(w, grades)
	}
	return invalid("Grades can be written as csv, xlsx, canvas or moodle, not as %q.", string(format))
}

// MissingKey returns a sentence on why the system that imports the format cannot
// tell who the student is, and what follows from that. It is empty if all is well.
func MissingKey(format Format, s Student) string {
	switch {
	case format == Moodle && s.Email == "":
		return "Has no e-mail address, by which Moodle finds a student, and is left out of the file."
	case format == Moodle && defuse(s.Email) != s.Email:
		return "Has an e-mail address that a spreadsheet would run as a formula, and is left out of the file."
	case format == Canvas && cmp.Or(s.CanvasID, s.Number, s.Login) == "":
		return "Has no Canvas ID, student number or login, so Canvas can go by the name alone."
	}
	return ""
}

// plainHeader is the first row of the formats that are meant for people.
func plainHeader(items []Item) []string {
	return withTitles([]string{"Name", "Last name", "First name", "Login", "Email", "Student number", "Sections"}, items,
		func(title string, item Item) string {
			if item.Points == 0 {
				return title
			}
			return title + " (out of " + short(item.Points) + ")"
		})
}

func plainIdentity(s Student) []string {
	return []string{s.Name, s.Last, s.First, s.Login, s.Email, s.Number, strings.Join(s.Sections, "; ")}
}

// withTitles adds a heading for each item, numbering those that would repeat another.
func withTitles(header []string, items []Item, heading func(title string, item Item) string) []string {
	taken := map[string]bool{}
	for _, h := range header {
		taken[strings.ToLower(h)] = true
	}
	for _, item := range items {
		title := cmp.Or(tidy(item.Title), "Untitled")
		h := heading(title, item)
		for n := 2; taken[strings.ToLower(h)]; n++ {
			h = heading(fmt.Sprintf("%s #%d", title, n), item)
		}
		taken[strings.ToLower(h)] = true
		header = append(header, h)
	}
	return header
}

// checked yields the rows, with an error for one that does not fit the items.
func (g Grades) checked(yield func(Row, error) bool) {
	if g.Rows == nil {
		return
	}
	for row := range g.Rows {
		var err error
		if len(row.Cells) != len(g.Items) {
			err = fmt.Errorf("a row has %d cells for %d items", len(row.Cells), len(g.Items))
		}
		for _, cell := range row.Cells {
			if cell != nil && (math.IsNaN(*cell) || math.IsInf(*cell, 0)) {
				err = fmt.Errorf("a grade is %v", *cell)
			}
		}
		if !yield(row, err) {
			return
		}
	}
}

// rounded has two decimals, and is never a negative zero.
func rounded(v float64) float64 { return math.Round(v*100)/100 + 0 }

func short(v float64) string { return strconv.FormatFloat(rounded(v), 'f', -1, 64) }

func fixed(v float64) string { return strconv.FormatFloat(rounded(v), 'f', 2, 64) }

// formulaStart also looks after a semicolon, where Excel starts a new cell in much of the world.
var formulaStart = regexp.MustCompile(`(^|;)([ "]*[=+\-@＝＋－＠])`)

// defuse puts text on one line, with an apostrophe before whatever a spreadsheet would run.
func defuse(text string) string { return formulaStart.ReplaceAllString(tidy(text), "$1'$2") }
