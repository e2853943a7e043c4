package mistake

import (
	"regexp"
	"strings"
)

var (
	pythonAdvice = regexp.MustCompile(`[.?] (Did you|Perhaps you|Maybe you|Or did you) .*`)
	pythonTypes  = regexp.MustCompile(`^(int|float|str|bool|list|tuple|dict|set|range|map|NoneType|function|method|builtin_function_or_method|[^\pL\pN_\s]{1,3})$`)

	pythonBefore = rewrites(
		`^(KeyError|AssertionError|Exception): .*`, "$1: "+gap,
		`^(ValueError: (invalid literal for int\(\)|could not convert string to float)).*`, "$1: '"+gap+"'",
		`^(ZeroDivisionError): .*`, "$1: division by zero",
		`^(RecursionError: maximum recursion depth exceeded).*`, "$1",
		`(expected an indented block) after .*`, "$1",
		`^(SyntaxError: invalid character) .*`, "$1",
		` \(detected at line \d+\)| on line \d+| \(expected \d+(, got \d+)?\)`, "",
		`^TypeError: [\pL\pN_.<>]+\(\) missing \d+ required .*`, "TypeError: "+gap+"() is missing an argument",
		`^TypeError: [\pL\pN_.<>]+\(\) takes .* given$`, "TypeError: "+gap+"() takes another number of arguments",
		`^TypeError: [\pL\pN_.<>]+\(\) got `, "TypeError: "+gap+"() got ",
	)
)

func python(found string, _ bool) (text, general string) {
	text = pythonAdvice.ReplaceAllString(found, "")
	var keep *regexp.Regexp
	switch kind, _, _ := strings.Cut(text, ":"); kind {
	case "TypeError", "AttributeError":
		keep = pythonTypes
	case "SyntaxError":
		keep = punctuation
	}
	return text, blank(apply(text, pythonBefore), keep)
}
