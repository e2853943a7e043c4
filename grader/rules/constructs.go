package rules

import (
	"strings"

	"sparkler/grader/tokens"
)

// isConstruct reports whether a construct other than recursion starts at a token.
func (f *file) isConstruct(name string, i int) bool {
	if f.in("javascript") && f.is(i+1, ":") {
		// A keyword may be an object's key.
		return false
	}
	switch name {
	case "loop":
		return f.isConstruct("for", i) || f.isConstruct("while", i) || f.isKeyword(i, "loop")
	case "for":
		// In Rust a trait is implemented "for" a type.
		return f.isKeyword(i, "for") && (!f.in("rust") || f.is(f.seek(i, "in", "{", ";"), "in"))
	case "switch":
		return f.isKeyword(i, "switch", "match") || f.in("python") && f.isPythonMatch(i)
	case "comprehension":
		return f.isKeyword(i, "for") && f.parent[i] >= 0
	case "function":
		return f.named[i] != nil && f.named[i].name != "main"
	case "class":
		return f.isClass(i)
	case "lambda":
		return f.isLambda(i)
	}
	return f.isKeyword(i, name)
}

// isPythonMatch tells the statement from a variable called match.
func (f *file) isPythonMatch(i int) bool {
	if !f.is(i, "match") || !f.startsLine(i) {
		return false
	}
	colon := f.seek(i, ":", "=")
	for j := i + 1; j < colon; j = f.after(j) {
		if f.startsLine(j) {
			return false
		}
	}
	return f.is(colon, ":") && f.is(colon+1, "case")
}

func (f *file) isClass(i int) bool {
	switch f.language {
	case "java":
		if f.is(i, "record") {
			return f.isName(i+1) && f.is(i+2, "(", "<")
		}
		// Every program needs the class around main, so that one does not count.
		if !f.isKeyword(i, "class") || f.is(i-1, ".") {
			return false
		}
		return !f.holdsMain[f.seek(i, "{")]
	case "c", "cpp":
		if !f.isKeyword(i, "class", "struct") || f.is(i-1, "enum") {
			return false
		}
		return f.is(i+1, "{") || f.isName(i+1) && f.is(i+2, "{", ":", "final")
	case "go":
		return f.isKeyword(i, "struct") && !f.is(i+2, "}")
	}
	return f.isKeyword(i, "class", "struct")
}

func (f *file) isLambda(i int) bool {
	switch f.language {
	case "javascript":
		return f.is(i, "=>") || f.isKeyword(i, "function") && f.is(i+1, "(")
	case "java":
		// A switch has arrows too.
		for j := i - 1; f.is(i, "->") && j >= max(i-lookAhead, 0) && !f.is(j, ";", "{", "}", "(", "->", ":"); j-- {
			if f.isKeyword(j, "case", "default") {
				return false
			} else if f.is(j, ")") && f.partner[j] >= 0 {
				j = f.partner[j]
			}
		}
		return f.is(i, "->")
	case "cpp":
		return f.is(i, "[") && f.expectsValue(i) && f.is(f.after(i), "(", "{") && !f.is(i-1, "&", "&&")
	case "go":
		if !f.isKeyword(i, "func") || !f.is(i+1, "(") || !f.expectsValue(i) || f.startsLine(i) {
			return false
		}
		return f.is(f.seek(i, "{", ",", "="), "{")
	case "rust":
		return f.is(i, "|", "||") && f.is(i-1, "(", ",", "=", "move", "return", "{", ";", "=>", "&", "mut")
	}
	return f.isKeyword(i, "lambda")
}

// expectsValue reports whether what comes before a token leaves room for a value.
func (f *file) expectsValue(i int) bool {
	before := f.at(i - 1)
	return before.Kind == tokens.Mark && !strings.Contains(")]}>", before.Text) || f.isKeyword(i-1, "return", "go", "defer")
}
