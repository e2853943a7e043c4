package sheet

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"
)

const (
	layoutCanvas      = "Canvas"
	layoutMoodle      = "Moodle"
	layoutBlackboard  = "Blackboard"
	layoutBrightspace = "Brightspace"
	layoutClassroom   = "Google Classroom"
)

var (
	canvasItem      = regexp.MustCompile(`^(.*?) ?\((\d+)\)$`)
	moodleColumn    = regexp.MustCompile(`(?i)^(?:([^:]+): ?)?(.*?) ?\((Real|Brut|Punkte|Reale|Percentage|Letter|Feedback)\)$`)
	blackboardItem  = regexp.MustCompile(`(?i)^(.*?) ?\[Total Pts: (up to )?([\d.,]+)[^\]]*\] ?(?:\|(\d+))?$`)
	brightspaceItem = regexp.MustCompile(`(?i)^(.*?) (?:Points Grade|Grade Symbol|Text Grade)(?: ?<(?:.*Max ?Points: ?([\d.,]+))?.*>)?$`)
	plainItem       = regexp.MustCompile(`^(.*) \(out of ([\d.]+)\)$`)
	// totalHeading is a sum of other columns, in a layout that does not mark them.
	totalHeading = regexp.MustCompile(`(?i)\b(total|totale|totaal|gesamt|summe|overall|average)\b|(current|final) (score|points|grade)`)

	pointsLabels = words("points possible|points|max points|maximum points|out of|punkte|puntos|pontos|punti|punten|" +
		"points possibles|mögliche punkte|puntos posibles")
	dateLabels = words("date|due date|datum|fecha|data")
)

// layoutOf names the system that exported a table with its headings in that row.
func layoutOf(t Table, header int) string {
	if header == 0 {
		return ""
	}
	row := t.Rows[header-1]
	has := func(heading string) bool {
		heading = fold(heading)
		return slices.ContainsFunc(row, func(cell string) bool { return fold(cell) == heading })
	}
	switch {
	case has("SIS Login ID") || (has("ID") && has("Section") && (has("SIS User ID") || labelledRow(t, header, pointsLabels) != nil)):
		return layoutCanvas
	case has("OrgDefinedId") || has("End-of-Line Indicator"):
		return layoutBrightspace
	case slices.ContainsFunc(row, blackboardItem.MatchString) || (has("Username") && has("Last Access") && has("Availability")):
		return layoutBlackboard
	case slices.ContainsFunc(row, moodleColumn.MatchString) || has("Last downloaded from this course") || (has("ID number") && has("Institution")):
		return layoutMoodle
	case has("Assignment State") || (labelledRow(t, header, dateLabels) != nil && labelledRow(t, header, pointsLabels) != nil):
		return layoutClassroom
	}
	return ""
}

// labelledRow finds a row such as "Points Possible". Sorting the sheet may have moved it anywhere below the headings.
func labelledRow(t Table, header int, labels map[string]bool) []string {
	for _, row := range t.Rows[header:] {
		if countAddresses(row) == 0 && slices.ContainsFunc(row, func(cell string) bool { return isLabel(cell, labels) }) {
			return row
		}
	}
	return nil
}

func isLabel(cell string, labels map[string]bool) bool {
	return cell != "" && len(cell) <= maxHeading && cell[0] > '9' && labels[fold(cell)]
}

// itemOf reads a column's heading. It reports whether the layout marks the column as one item's grades.
func itemOf(layout, heading string) (item Item, marked bool) {
	item.Title, heading = heading, width.Fold.String(heading)
	switch layout {
	case layoutCanvas:
		if m := canvasItem.FindStringSubmatch(heading); m != nil {
			return Item{Title: m[1], ID: m[2]}, true
		}
	case layoutMoodle:
		if m := moodleColumn.FindStringSubmatch(heading); m != nil {
			isTotal := m[1] == "" && totalHeading.MatchString(m[2])
			return Item{Title: m[2]}, !isTotal && !slices.Contains([]string{"percentage", "letter", "feedback"}, strings.ToLower(m[3]))
		}
	case layoutBlackboard:
		if m := blackboardItem.FindStringSubmatch(heading); m != nil {
			points, _ := parseNumber(m[3], true)
			return Item{Title: m[1], Points: points, ID: m[4]}, m[2] == ""
		}
	case layoutBrightspace:
		if m := brightspaceItem.FindStringSubmatch(heading); m != nil {
			points, _ := parseNumber(m[2], false)
			return Item{Title: m[1], Points: points}, true
		}
	default:
		if m := plainItem.FindStringSubmatch(heading); m != nil {
			points, _ := parseNumber(m[2], false)
			return Item{Title: m[1], Points: points}, true
		}
	}
	return item, false
}
