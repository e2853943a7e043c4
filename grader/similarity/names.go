package similarity

import (
	"slices"

	"sparkler/grader/tokens"
)

// maxDeadRounds is the longest chain of unused variables that is followed.
const maxDeadRounds = 8

var (
	assignments = words("=", ":=", "+=", "-=", "*=", "/=", "%=", "++", "--")
	members     = words(".", "->", "::")
)

// chosenNames returns the names that the author may have chosen. The others are
// only ever called or reached through a dot, so they belong to a library and
// cannot be renamed. In doubt a name counts as chosen.
func chosenNames(statements []statement) map[string]bool {
	chosen := map[string]bool{}
	for _, st := range statements {
		text := func(i int) string {
			if i < 0 || i >= len(st.tokens) {
				return ""
			}
			return st.tokens[i].Text
		}
		for i, t := range st.tokens {
			if t.Kind != tokens.Name {
				continue
			}
			called := text(i+1) == "(" && !definers[text(i-1)] && text(i-1) != "class" && !st.head
			read := members[text(i-1)] && !assignments[text(i+1)] && !st.head
			if !called && !read {
				chosen[t.Text] = true
			}
		}
	}
	return chosen
}

// target returns the variable that a statement sets, if that is all it does.
func (st statement) target() string {
	at := slices.IndexFunc(st.tokens, func(t tokens.Token) bool { return t.Kind == tokens.Mark && assignments[t.Text] })
	if at < 1 || st.tokens[at-1].Kind != tokens.Name || conditions[st.tokens[0].Text] {
		return ""
	}
	for i, t := range st.tokens {
		// Before the name may stand its type, and after it anything but a call.
		if i < at && t.Kind == tokens.Mark || t.Text == "(" && st.tokens[i-1].Kind == tokens.Name {
			return ""
		}
	}
	return st.tokens[at-1].Text
}

// withoutDead drops the statements that set a variable which nothing reads.
func withoutDead(statements []statement) []statement {
	for range maxDeadRounds {
		read := map[string]bool{}
		for _, st := range statements {
			target := st.target()
			for _, t := range st.tokens {
				if t.Kind == tokens.Name && t.Text != target {
					read[t.Text] = true
				}
			}
		}
		before := len(statements)
		statements = slices.DeleteFunc(statements, func(st statement) bool {
			target := st.target()
			return target != "" && !read[target]
		})
		if len(statements) == before {
			break
		}
	}
	return statements
}
