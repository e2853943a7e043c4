package exercises

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// parseYAML returns the document's tree, in which aliases are not expanded and
// scalars are still text. The tree of an empty document is nil. The Problem
// lacks its file.
func parseYAML(text string) (*yaml.Node, *Problem) {
	var root *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var doc yaml.Node
		switch err := decoder.Decode(&doc); {
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, explainYAML(text, err)
		case len(doc.Content) == 0 || isBlank(doc.Content[0]):
		case root != nil:
			return nil, &Problem{Line: doc.Line, Message: "a second YAML document starts here; give each exercise a file of its own"}
		default:
			root = doc.Content[0]
		}
	}
}

var (
	yamlError    = regexp.MustCompile(`^yaml: (?:line (\d+): )?(.*)`)
	unknownAlias = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	controlCode  = regexp.MustCompile(`[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x{84}\x{86}-\x{9f}\x{fffe}\x{ffff}]`)
	// Spaces and then a tab may be a line of code in a block of text.
	tabIndent       = regexp.MustCompile(`(?m)^\t+\S`)
	mixedIndent     = regexp.MustCompile(`(?m)^ +\t`)
	noBreakSpace    = regexp.MustCompile(`(?m)^ *(-|(- )?\w+:)?\x{a0}`)
	tupleInList     = regexp.MustCompile(`\b(returns|leaves): [\[{].*["'\]}]\)`)
	yamlErrorAdvice = [][2]string{
		{"mapping values are not allowed", `check the indentation, and put text that contains ": " in quotes`},
		{"unknown escape character", `inside "double quotes" write a backslash as \\, or use 'single quotes'`},
		{"unexpected end of stream", "a quote is not closed"},
		{"expected ',' or", "close the bracket, and put text that contains commas or brackets in quotes"},
		{"cannot start any token", "put text that starts with a symbol in quotes"},
		{"expected alphabetic or numeric", "put text that starts with * or & in quotes"},
		{"did not find expected", "check the indentation and the quotes from this line on"},
		{"could not find expected ':'", "write key: value with a space after the colon, and indent every line of a block of text"},
	}
)

// explainYAML turns the parser's terms into the usual causes.
func explainYAML(text string, err error) *Problem {
	line, cause := 1, err.Error()
	if match := yamlError.FindStringSubmatch(cause); match != nil {
		number, _ := strconv.Atoi(match[1])
		line, cause = max(number, 1), match[2]
	}
	at := func(offset int, message string) *Problem {
		return &Problem{Line: lineAt([]byte(text), offset), Message: message}
	}
	if span := controlCode.FindStringIndex(text); span != nil {
		return at(span[0], fmt.Sprintf("has the control character %q; remove it, or write it that way inside double quotes", text[span[0]:span[1]]))
	}
	if match := unknownAlias.FindStringSubmatch(cause); match != nil {
		alias := "*" + match[1]
		return at(max(strings.Index(text, alias), 0), quote(alias)+" refers to no anchor; put text that starts with * in quotes")
	}
	const useSpaces = "is indented with a tab; YAML takes only spaces"
	if span := tabIndent.FindStringIndex(text); span != nil {
		return at(span[0], useSpaces)
	}
	if span := noBreakSpace.FindStringIndex(text); span != nil {
		return at(span[0], "has a no-break space, as text copied from a web page can; use an ordinary space")
	}
	if strings.Contains(cause, "tab character") || strings.Contains(cause, "cannot start any token") {
		rest := strings.SplitAfterN(text, "\n", line)
		tail := rest[len(rest)-1]
		if span := mixedIndent.FindStringIndex(tail); span != nil && (span[0] == 0 || strings.Contains(cause, "tab character")) {
			return at(len(text)-len(tail)+span[0], useSpaces)
		}
	}
	if match := tupleInList.FindStringSubmatchIndex(text); match != nil && strings.Contains(cause, "expected ',' or") {
		key := text[match[2]:match[3]]
		return at(match[0], fmt.Sprintf(`is not valid YAML; write "%s: |-" and put the value on the next line`, key))
	}
	for _, advice := range yamlErrorAdvice {
		if strings.Contains(cause, advice[0]) {
			cause += "; " + advice[1]
			break
		}
	}
	return &Problem{Line: line, Message: "is not valid YAML: " + cause}
}
