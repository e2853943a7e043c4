package sheet

import (
	"encoding/csv"
	"io"
	"regexp"
	"strings"
)

// writeCSV starts with a byte-order mark, without which Excel takes UTF-8 for the local code page.
func writeCSV(w io.Writer, g Grades) error {
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return csvLayout{top: [][]string{plainHeader(g.Items)}, identity: plainIdentity, number: short}.write(out, g)
}

func writeMoodle(w io.Writer, g Grades) error {
	return csvLayout{
		top: [][]string{withTitles([]string{"Email address"}, g.Items, func(title string, _ Item) string { return title })},
		identity: func(s Student) []string {
			if MissingKey(Moodle, s) != "" {
				return nil
			}
			return []string{s.Email}
		},
		number: fixed, noGrade: "-",
	}.write(csv.NewWriter(w), g)
}

func writeCanvas(w io.Writer, g Grades) error {
	header := withTitles([]string{"Student", "ID", "SIS User ID", "SIS Login ID", "Section"}, g.Items, canvasHeading)
	points := []string{"Points Possible", "", "", "", ""}
	for _, item := range g.Items {
		points = append(points, fixed(item.Points))
	}
	return csvLayout{
		top: [][]string{header, points},
		identity: func(s Student) []string {
			name := s.Name
			if s.First != "" && s.Last != "" {
				name = s.Last + ", " + s.First
			}
			return []string{name, s.CanvasID, s.Number, s.Login, prose(s.Sections)}
		},
		number: fixed,
	}.write(csv.NewWriter(w), g)
}

var (
	// Canvas drops a column whose heading holds the name of one of its totals.
	canvasTotal = regexp.MustCompile(`(?i)(current|final|override) (score|points|grade|status)`)
	// Canvas takes a number in brackets for the id of an assignment, and would overwrite that one's grades.
	canvasItemID = regexp.MustCompile(`\((\d+)\)`)
)

func canvasHeading(title string, item Item) string {
	title = canvasItemID.ReplaceAllString(canvasTotal.ReplaceAllString(title, "$1-$2"), "[$1]")
	if item.ID != "" {
		title += " (" + item.ID + ")"
	}
	return title
}

// prose joins sections as Canvas does.
func prose(names []string) string {
	if len(names) <= 2 {
		return strings.Join(names, " and ")
	}
	return strings.Join(names[:len(names)-1], ", ") + ", and " + names[len(names)-1]
}

type csvLayout struct {
	top [][]string
	// identity gives the cells before the grades, or nil to leave the student out.
	identity func(Student) []string
	number   func(float64) string
	noGrade  string
}

func (l csvLayout) write(out *csv.Writer, g Grades) error {
	for _, row := range l.top {
		if err := out.Write(defused(row)); err != nil {
			return err
		}
	}
	for row, err := range g.checked {
		if err != nil {
			return err
		}
		cells := defused(l.identity(row.Student))
		if cells == nil {
			continue
		}
		for _, cell := range row.Cells {
			if cell == nil {
				cells = append(cells, l.noGrade)
			} else {
				cells = append(cells, l.number(*cell))
			}
		}
		if err := out.Write(cells); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

func defused(cells []string) []string {
	for i, cell := range cells {
		cells[i] = defuse(cell)
	}
	return cells
}
