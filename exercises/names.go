package exercises

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// isClutter recognises what editors, file managers and archivers leave behind.
func isClutter(name string) bool {
	name = strings.ToLower(name)
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || strings.HasSuffix(name, "~") ||
		strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, ":zone.identifier") ||
		slices.Contains([]string{".bak", ".orig", ".swp"}, extension(name)) ||
		slices.Contains([]string{"thumbs.db", "desktop.ini", "icon\r", "__macosx", "__pycache__", "node_modules"}, name)
}

// isBuildProduct recognises what trying a program in its own folder leaves there.
func isBuildProduct(name string) bool {
	return name == "a.out" || slices.Contains([]string{".class", ".o", ".obj", ".pyc", ".exe"}, extension(name))
}

var (
	validID   = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)
	notInSlug = regexp.MustCompile(`[^\pL\pN._-]+`)
)

func slug(name string) string {
	return strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "._-")
}

// compareNatural orders names as people count: week2 comes before week10.
func compareNatural(a, b string) int {
	x, y := a, b
	for x != "" && y != "" {
		m, n := leadingDigits(x), leadingDigits(y)
		var order int
		if m > 0 && n > 0 {
			i, j := strings.TrimLeft(x[:m], "0"), strings.TrimLeft(y[:n], "0")
			order = cmp.Or(cmp.Compare(len(i), len(j)), cmp.Compare(i, j))
		} else {
			m, n, order = 1, 1, cmp.Compare(x[0], y[0])
		}
		if order != 0 {
			return order
		}
		x, y = x[m:], y[n:]
	}
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(a, b))
}

func leadingDigits(s string) int {
	return len(s) - len(strings.TrimLeft(s, "0123456789"))
}

// IsIgnored reports whether the loader passes over a file at this slash-separated path.
func IsIgnored(name string) bool { return slices.ContainsFunc(strings.Split(name, "/"), isClutter) }
