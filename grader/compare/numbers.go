package compare

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"sparkler/exercises"
)

// slack lets 1.01 be within 0.01 of 1.00, though neither is exact in binary.
const slack = 1 + 1e-9

// agree compares the numbers in two texts by the tolerances, and all else exactly.
func agree(c exercises.Compare, got, want string) bool {
	if !c.HasTolerance() {
		return got == want
	}
	for got != "" && want != "" {
		g, w := numberLength(got), numberLength(want)
		if g == 0 || w == 0 {
			if g, w = 1, 1; got[0] != want[0] {
				return false
			}
		} else if !near(c, got[:g], want[:w]) {
			return false
		}
		got, want = got[g:], want[w:]
	}
	return got == want
}

func near(c exercises.Compare, got, want string) bool {
	if got == want {
		return true
	}
	if !strings.ContainsAny(want, ".eE") {
		// Languages differ on whether a whole float is printed with its point.
		whole, fraction, _ := strings.Cut(got, ".")
		return (whole == want || whole == "-0" && want == "0") && strings.Trim(fraction, "0") == ""
	}
	g, gotErr := strconv.ParseFloat(got, 64)
	w, wantErr := strconv.ParseFloat(want, 64)
	return gotErr == nil && wantErr == nil && math.Abs(g-w) <= slack*max(c.AbsoluteTolerance, c.RelativeTolerance*math.Abs(w))
}

// numberLength returns the length of the decimal number that text starts with,
// or 0. A point with no digit after it ends a sentence, and is not part of one.
func numberLength(text string) int {
	start := signLength(text)
	end := start + digitsLength(text[start:])
	if rest, ok := strings.CutPrefix(text[end:], "."); ok && digitsLength(rest) > 0 {
		end += 1 + digitsLength(rest)
	}
	if end == start {
		return 0
	}
	return end + exponentLength(text[end:])
}

func exponentLength(text string) int {
	if text == "" || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	start := 1 + signLength(text[1:])
	if digits := digitsLength(text[start:]); digits > 0 {
		return start + digits
	}
	return 0
}

func signLength(text string) int {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return 1
	}
	return 0
}

func digitsLength(text string) int { return len(text) - len(strings.TrimLeft(text, "0123456789")) }

// byValue orders texts as if each number in them were one character, with its value.
func byValue(a, b string) int {
	for a != "" && b != "" {
		m, n := numberLength(a), numberLength(b)
		order := cmp.Compare(min(m, 1), min(n, 1))
		if m > 0 && n > 0 {
			// One that is out of range gives an infinity, which sorts well.
			x, _ := strconv.ParseFloat(a[:m], 64)
			y, _ := strconv.ParseFloat(b[:n], 64)
			order = cmp.Compare(x, y)
		} else if m+n == 0 {
			m, n, order = 1, 1, cmp.Compare(a[0], b[0])
		}
		if order != 0 {
			return order
		}
		a, b = a[m:], b[n:]
	}
	return cmp.Compare(len(a), len(b))
}
