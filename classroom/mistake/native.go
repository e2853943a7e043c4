package mistake

import (
	"regexp"
	"strings"
)

// compilerSays opens the wording of a compiler's error.
const compilerSays = "Does not compile: "

var (
	gccAdvice = regexp.MustCompile(`; did you mean .*| \(first use in this function\)| \{aka .*?\}| \((operand types are|have) .*`)
	gccKept   = regexp.MustCompile(`^(main|else|if|operator\W+|[^\pL\pN_\s]{1,3})$`)

	gccBefore = rewrites(
		// Where the semicolon was missing decides only which other tokens gcc would have taken.
		`^expected (.* or )?';'.*`, "expected ';'",
		`^(expected .*?) before .*`, "$1",
		`^\S+: (No such file or directory)`, gap+": $1",
		`^(stray) .*`, "$1 character in program",
	)
)

func native(found string, compiling bool) (text, general string) {
	switch {
	case compiling:
		text = gccAdvice.ReplaceAllString(found, "")
		return compilerSays + text, compilerSays + blank(apply(text, gccBefore), gccKept)
	case strings.HasPrefix(found, "Throws "):
		return found, found
	}
	return found, blank(found, nil)
}
