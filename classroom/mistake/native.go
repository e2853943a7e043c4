package mistake

import (
	"regexp"
	"strings"
)

// compilerSays opens the wording of a compiler's error.
const compilerSays = "Does not compile: "

var (
	gccError  = regexp.MustCompile(`(?m)(?:: (?:fatal )?error: (.*)|((?:undefined reference to|multiple definition of) '.*?'))`)
	gccQuotes = strings.NewReplacer("‘", "'", "’", "'", "`", "'")
	gccAdvice = regexp.MustCompile(`; did you mean .*| \[-[Wf].*\]$| \(first use in this function\)| \{aka .*?\}| \((operand types are|have) .*`)
	gccKept   = regexp.MustCompile(`^(main|else|if|operator\W+|[^\pL\pN_\s]{1,3})$`)

	gccBefore = rewrites(
		// Where the semicolon was missing decides only which other tokens gcc would have taken.
		`^expected (.* or )?';'.*`, "expected ';'",
		`^(expected .*?) before .*`, "$1",
		`^\S+: (No such file or directory)`, gap+": $1",
		`^(stray) .*`, "$1 character in program",
	)

	nativeThrown = regexp.MustCompile(`terminate called after throwing an instance of '(.*)'`)
	nativeAborts = regexp.MustCompile("Assertion [`'].*' failed|stack smashing detected|double free|(free|malloc|realloc|munmap_chunk)\\(\\): .*")
)

// native reads gcc and g++, and the last words of the programs that they build.
func native(output string, compiling bool) (text, general string) {
	if compiling {
		found := gccError.FindStringSubmatch(gccQuotes.Replace(output))
		if found == nil {
			return "", ""
		}
		text = gccAdvice.ReplaceAllString(found[1]+found[2], "")
		return compilerSays + text, compilerSays + blank(apply(text, gccBefore), gccKept)
	}
	if found := last(nativeThrown, output); found != nil {
		text = "Throws " + found[1] + "."
		return text, text
	}
	if found := last(nativeAborts, output); found != nil {
		text = "Aborts: " + gccQuotes.Replace(found[0])
		return text, blank(text, nil)
	}
	return "", ""
}
