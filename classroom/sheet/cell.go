package sheet

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// tidy puts text on one line, composed, with single spaces and none of the
// invisible marks that copying from a page brings along. Joiners stay: some scripts spell with them.
func tidy(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r >= ' ' && r <= '~':
			return r
		case unicode.IsControl(r):
			return ' '
		case r == '\uFEFF', r == '\u200B', r == '\u2060', r == '\u00AD', unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(text), " "))
}

// unwrap tidies a cell and takes off what was put on it to keep it text: ="007" or '007.
func unwrap(cell string) string {
	cell = tidy(cell)
	if len(cell) >= 3 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return tidy(strings.ReplaceAll(cell[2:len(cell)-1], `""`, `"`))
	}
	if len(cell) >= 2 && cell[0] == '\'' && strings.ContainsRune("=+-@0123456789", rune(cell[1])) {
		return cell[1:]
	}
	return cell
}

// fold reduces a heading or a word to small letters and digits without accents.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(text))
}

// words makes a set of the folded words in a list separated by "|".
func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.SplitSeq(list, "|") {
		set[fold(word)] = true
	}
	return set
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isEmpty(row []string) bool { return firstCell(row) == "" }

// firstCell is the first cell that holds anything.
func firstCell(row []string) string {
	for _, cell := range row {
		if cell != "" {
			return cell
		}
	}
	return ""
}

// clip shortens a cell for a message.
func clip(text string) string {
	const most = 60
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}
