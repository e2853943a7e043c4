package page

import (
	"strings"
	"unicode"
)

// LocalPath returns next if it is an address on this server, and else the home page.
// Browsers read a backslash as a slash and skip tabs and line ends.
func LocalPath(next string) string {
	misleading := func(r rune) bool { return r == '\\' || unicode.IsControl(r) }
	if !strings.HasPrefix(next, "/") || strings.HasPrefix(next, "//") || strings.ContainsFunc(next, misleading) {
		return "/"
	}
	return next
}
