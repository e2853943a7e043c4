package similarity

import (
	"slices"
	"strings"

	"sparkler/grader/tokens"
)

// statement is a simple statement, or the head of a compound one. Braces and
// semicolons are no part of it, so it is the same however it is laid out.
type statement struct {
	tokens []tokens.Token
	file   int
	// head says that a block in braces follows, as after a function's name and parameters.
	head bool
}

func words(list ...string) map[string]bool {
	set := make(map[string]bool, len(list))
	for _, word := range list {
		set[word] = true
	}
	return set
}

var (
	// endsAtSemicolon are the languages in which a line's end means nothing.
	endsAtSemicolon = words("java", "c", "cpp", "rust")
	// modifiers can be added or left out without much thought.
	modifiers    = words("public", "private", "protected", "static", "final", "inline", "pub", `\`)
	preambles    = words("import", "package", "using", "use", "from")
	conditions   = words("if", "for", "while", "switch", "catch")
	definers     = words("def", "function", "func", "fn", "sub", "fun", "proc", "procedure", "subroutine")
	pythonBlocks = words("if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def", "class", "async")
	closers      = words(")", "]", "}", "++", "--")
)

// splitter cuts one file into statements.
type splitter struct {
	language string
	file     int
	done     []statement
	current  []tokens.Token
	head     bool
	// depth counts open brackets, and outer holds that count for each open block.
	depth int
	outer []int
}

func (s *splitter) split(all []tokens.Token) {
	all = slices.DeleteFunc(all, func(t tokens.Token) bool { return t.Kind == tokens.Comment })
	blocks := s.language != "python"
	for i, t := range all {
		if i > 0 && s.endsBetween(all[i-1], t) {
			s.end()
		}
		mark := ""
		if t.Kind == tokens.Mark {
			mark = t.Text
		}
		switch {
		case t.Kind != tokens.Name && modifiers[t.Text]:
		case mark == ";" && s.depth == 0, mark == ":" && !blocks && s.depth == 0 && s.begins(pythonBlocks):
			s.end()
		case mark == "{" && blocks:
			s.head = !s.begins(conditions)
			s.end()
			s.outer, s.depth = append(s.outer, s.depth), 0
		case mark == "}" && blocks:
			s.end()
			if last := len(s.outer) - 1; last >= 0 {
				s.outer, s.depth = s.outer[:last], s.outer[last]
			}
		default:
			s.add(t, mark)
		}
	}
	s.end()
}

func (s *splitter) add(t tokens.Token, mark string) {
	s.current = append(s.current, t)
	switch mark {
	case "(", "[", "{":
		s.depth++
	case ")", "]", "}":
		s.depth = max(s.depth-1, 0)
	}
	condition := mark == ")" && len(s.current) > 1 && s.begins(conditions) && s.current[1].Text == "("
	if s.language != "python" && s.depth == 0 && (condition || t.Text == "else") {
		// The body follows, with or without braces.
		s.end()
	}
}

func (s *splitter) begins(set map[string]bool) bool {
	return len(s.current) > 0 && set[s.current[0].Text]
}

// endsBetween reports whether a line's end between two tokens ends a statement.
func (s *splitter) endsBetween(before, after tokens.Token) bool {
	if s.depth > 0 || len(s.current) == 0 || after.Line <= lastLine(before) || before.Text == `\` {
		return false
	}
	switch {
	case s.language == "python", s.current[0].Text == "#":
		return true
	case endsAtSemicolon[s.language]:
		return false
	}
	return (before.Kind != tokens.Mark || closers[before.Text]) && after.Kind != tokens.Mark
}

func (s *splitter) end() {
	preamble := len(s.current) > 1 &&
		(s.begins(preambles) && s.current[0].Kind == tokens.Keyword || s.current[0].Text == "#" && s.current[1].Text == "include")
	// A text alone is a docstring.
	docstring := len(s.current) == 1 && s.current[0].Kind == tokens.Text
	if len(s.current) > 0 && !preamble && !docstring {
		s.done = append(s.done, statement{tokens: slices.Clone(s.current), file: s.file, head: s.head})
	}
	s.current, s.head = s.current[:0], false
}

func lastLine(t tokens.Token) int { return t.Line + strings.Count(t.Text, "\n") }
