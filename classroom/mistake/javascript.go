package mistake

import (
	"regexp"
	"strings"
)

var (
	// Node points at the source with carets, and then gives the error or whatever else was thrown.
	nodeThrown = regexp.MustCompile(`(?m)^ *\^+ *\n+(\S.*)$`)
	nodeError  = regexp.MustCompile(`(?m)^(\w*Error\b.*)\n(?:.*\n)*? +at `)

	nodeBefore = rewrites(
		`^(\w+): .+? (is not (defined|a function|a constructor|iterable)).*`, "$1: "+gap+" $2",
		`^(Error): .*`, "$1: "+gap,
		`^(SyntaxError: Unexpected identifier).*`, "$1",
		`^(SyntaxError): .* is not valid JSON$`, "$1: "+gap+" is not valid JSON",
	)
)

func javascript(output string, _ bool) (text, general string) {
	found := last(nodeThrown, output)
	if found == nil {
		found = last(nodeError, output)
	}
	if found == nil {
		return "", ""
	}
	text = strings.TrimSpace(found[1])
	if kind, _, _ := strings.Cut(text, ":"); !strings.Contains(kind, "Error") {
		return "Throws " + text, "Throws a value that nothing catches."
	}
	var keep *regexp.Regexp
	if syntaxError.MatchString(text) {
		keep = punctuation
	}
	return text, blank(apply(text, nodeBefore), keep)
}
