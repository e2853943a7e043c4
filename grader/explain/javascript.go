package explain

import (
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

var (
	// Node points at the source with carets, and then gives the error or whatever else was thrown.
	nodeThrown = regexp.MustCompile(`(?m)(?:^(.*):(\d+)\n.*\n)?^([ \t]*)\^+ *\n+(\S.*)$((?:\n.*)*)`)
	nodeError  = regexp.MustCompile(`(?m)^(?:(.*):(\d+)\n.*\n([ \t]*)\n+)?(\w*Error\b.*)((?:\n.*)*?\n +at .*(?:\n +at .*)*)`)
	// A syntax error has no frame of the author's, and at the end of a file no caret either.
	nodeSyntax = regexp.MustCompile(`(?m)^(.*):(\d+)\n.*\n([ \t]*)\n+(SyntaxError\b.*)()`)
	nodeFrame  = regexp.MustCompile(`(?m)^ +at (?:async )?(?:.*? \()?(.+?):(\d+):(\d+)\)?(?: \{)?$`)
)

var javascript = reader{
	crashed: func(text string, files []string) failure {
		found := last(nodeThrown, text)
		for _, other := range []*regexp.Regexp{nodeError, nodeSyntax} {
			if found == nil {
				found = last(other, text)
			}
		}
		if found == nil {
			return failure{}
		}
		f := failure{message: strings.TrimSpace(found[4])}
		f.context = f.message
		f.places = place(files, nodeFile(found[1]), found[2], strconv.Itoa(len(found[3])+1), SeverityError, f.message)
		for _, frame := range nodeFrame.FindAllStringSubmatch(found[5], -1) {
			if f.places == nil {
				f.places = place(files, nodeFile(frame[1]), frame[2], frame[3], SeverityError, f.message)
			}
		}
		return f
	},
	foreign: regexp.MustCompile(`(?m)\n +at (.*[ (])?(node:|/build/).*[\d)]|^(node:|/build/).*:\d+\n.*\n[ \t]*\^+\n+|\nNode\.js v[\d.]+\n`),
	causes: []cause{
		when(`^ReferenceError: (prompt|alert|document|window) is not`, "`$1` exists only in a browser: this program runs in Node.js, which reads standard input and prints with `console.log`."),
		when(`^ReferenceError: require is not defined`, "A file that uses `import` cannot use `require` too: choose one of them."),
		when(`^ReferenceError: (.+?) is not defined`, "Nothing is called `$1` at this point: check its spelling and capitals, and that it is declared outside any block that has ended."),
		when(`^ReferenceError: Cannot access '(.+?)' before init`, "`$1` is used above the `let` or `const` that declares it."),
		when(`^TypeError: Assignment to constant variable`, "A `const` cannot be given a new value: declare it with `let`."),
		when(`^TypeError: Cannot (?:read|set) properties of (undefined|null)`, "The value before the `.` or `[` is `$1`: look for an index past the end, a misspelt property or a function with no `return`."),
		when(`^TypeError: (.+?) is not a function`, "`$1` is not a function: check its spelling, and that the value has the type you expect."),
		when(`^TypeError: (.+?) is not iterable`, "`$1` is not an array or a string, so it cannot be looped over or taken apart."),
		when(`^RangeError: Maximum call stack size`, endlessRecursion),
		when(`^SyntaxError: Identifier '(.+?)' has already been declared`, "`$1` is declared twice: to change it, leave out `let` or `const`."),
		when(`^SyntaxError: missing \) after argument list`, "A `)` is missing, or a comma or `+` between two values."),
		when(`^SyntaxError: Unexpected end of input`, "A bracket is never closed: look for a missing `}` or `)`."),
		when(`^SyntaxError: Invalid or unexpected token`, "A text is missing its closing quotation mark, or the code has a curly one from pasting."),
		when(`^SyntaxError: Unexpected token 'else'`, strayElse),
		when(`^SyntaxError: Invalid left-hand side in assignment`, "One `=` assigns a value: to compare two values, write `===`."),
	},
}

// nodeFile undoes the escapes in a module's address.
func nodeFile(name string) string {
	if plain, err := url.PathUnescape(name); err == nil && strings.HasPrefix(name, "file://") {
		return plain
	}
	return name
}
