package marking

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"sparkler/classroom"
)

// Limits on what is typed.
const (
	// MaxTitle is the most characters in an item of a rubric.
	MaxTitle = 300
	// MaxText is the most characters in a note, a saved comment, a request or an answer.
	MaxText   = 4000
	maxPoints = 10_000
)

// typedNumber takes two decimals at most, so that "1,000" is never read as 1.
var typedNumber = regexp.MustCompile(`^[+-]?(\d+|\d*\.\d\d?)$`)

var (
	plainSigns = strings.NewReplacer(",", ".", "−", "-", "–", "-")
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}

func readNumber(what, typed string, least, most float64) (float64, error) {
	typed = plainSigns.Replace(strings.TrimSpace(typed))
	n, err := strconv.ParseFloat(typed, 64)
	if err != nil || !typedNumber.MatchString(typed) || n < least || n > most {
		return 0, invalid("%s must be a number from %s to %s, with two decimals at most.", what, Decimal(least), Decimal(most))
	}
	return n, nil
}

func readText(what, typed string, most int) (string, error) {
	typed = strings.TrimSpace(lineEnds.Replace(typed))
	switch length := utf8.RuneCountInString(typed); {
	case length > most:
		return "", invalid("%s has %d characters, and may have %d.", what, length, most)
	case !utf8.ValidString(typed) || strings.ContainsRune(typed, 0):
		return "", invalid("%s has bytes that are not text.", what)
	}
	return typed, nil
}

// needText is readText for what may not be empty.
func needText(what, typed string, most int) (string, error) {
	text, err := readText(what, typed, most)
	if err == nil && text == "" {
		err = invalid("%s is empty. Write something first.", what)
	}
	return text, err
}

// Decimal writes points as they are typed.
func Decimal(points float64) string {
	if points = math.Round(points*100) / 100; points == 0 {
		return "0" // and never -0
	}
	return strconv.FormatFloat(points, 'f', -1, 64)
}

// Signed writes points that are added or taken off.
func Signed(points float64) string {
	if points > 0 {
		return "+" + Decimal(points)
	}
	return strings.Replace(Decimal(points), "-", "−", 1)
}
