package mistake

import (
	"regexp"
	"strings"
)

var (
	nodeBefore = rewrites(
		`^(\w+): .+? (is not (defined|a function|a constructor|iterable)).*`, "$1: "+gap+" $2",
		`^(Error): .*`, "$1: "+gap,
		`^(SyntaxError: Unexpected identifier).*`, "$1",
		`^(SyntaxError): .* is not valid JSON$`, "$1: "+gap+" is not valid JSON",
	)
)

func javascript(text string, _ bool) (_, general string) {
	if kind, _, _ := strings.Cut(text, ":"); !strings.Contains(kind, "Error") {
		return "Throws " + text, "Throws a value that nothing catches."
	}
	var keep *regexp.Regexp
	if syntaxError.MatchString(text) {
		keep = punctuation
	}
	return text, blank(apply(text, nodeBefore), keep)
}
