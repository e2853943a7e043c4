package compare

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// foldCase gives all cases of a letter one form. Unlike strings.ToLower, it
// keeps bytes that are not UTF-8, so that those stay different from each other.
func foldCase(text string) string {
	var out strings.Builder
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		if r == utf8.RuneError {
			out.WriteString(text[i : i+size])
		} else {
			out.WriteRune(unicode.ToLower(unicode.ToUpper(r)))
		}
		i += size
	}
	return out.String()
}

func lowerASCII(text string) string {
	lower := []byte(text)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
