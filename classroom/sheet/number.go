package sheet

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"
)

var (
	decimal     = regexp.MustCompile(`^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?$`)
	commaGroups = regexp.MustCompile(`^-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$`)
	pointGroups = regexp.MustCompile(`^-?[1-9]\d{0,2}(\.\d{3})+,\d+$`)
	scientific  = regexp.MustCompile(`^(\d)(?:[.,](\d+))?[eE]\+(\d{1,2})$`)
	wholeNumber = regexp.MustCompile(`^(\d+)[.,]0{1,2}$`)
)

// parseNumber reads a decimal point or comma. "1,234" could be either of two
// numbers, so it is none unless the layout is known to group thousands.
func parseNumber(text string, grouped bool) (float64, bool) {
	text = width.Fold.String(text)
	switch {
	case commaGroups.MatchString(text) && (grouped || strings.Contains(text, ".")):
		text = strings.ReplaceAll(text, ",", "")
	case pointGroups.MatchString(text):
		text = strings.ReplaceAll(text, ".", "")
	case commaGroups.MatchString(text), !decimal.MatchString(text):
		return 0, false
	}
	value, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return 0, false
	}
	return value, true
}

func gradeOf(cell, layout string) Grade {
	if cell == "" || cell == "-" {
		return Grade{}
	}
	if score, ok := parseNumber(cell, layout == layoutBlackboard); ok {
		return Grade{Score: &score}
	}
	return Grade{Text: cell}
}

// restoreID undoes what a spreadsheet does to an id that it takes for a number. It fails if digits are lost.
func restoreID(cell string) (id string, ok bool) {
	cell = width.Fold.String(cell)
	if m := scientific.FindStringSubmatch(cell); m != nil {
		exponent, _ := strconv.Atoi(m[3])
		if len(m[2]) < exponent || strings.Trim(m[2][exponent:], "0") != "" {
			return "", false
		}
		return m[1] + m[2][:exponent], true
	}
	if commaGroups.MatchString(cell) {
		cell = strings.ReplaceAll(cell, ",", "")
	}
	return wholeNumber.ReplaceAllString(cell, "$1"), true
}
