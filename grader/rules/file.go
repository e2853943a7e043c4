package rules

import (
	"slices"
	"strings"

	"sparkler/grader/tokens"
)

// lookAhead bounds every search from a token, which keeps the reading linear.
const lookAhead = 200

// file is a source file without its comments, and what was found in it.
type file struct {
	language, name string
	tokens         []tokens.Token
	// partner is the other bracket of each pair, and parent the opening one
	// around each token. Either is -1 where there is none.
	partner, parent []int

	imports []imported
	// aliases are the full names of what was imported, by the name that the file uses.
	aliases   map[string]string
	functions []*function
	// named holds the tokens that name a function where it is defined.
	named map[int]*function
	// holdsMain holds the opening brace around a function called main.
	holdsMain map[int]bool
	calls     []call
}

func read(language string, source Source) *file {
	f := &file{language: language, name: source.Name, aliases: map[string]string{}, named: map[int]*function{}, holdsMain: map[int]bool{}}
	f.tokens = slices.DeleteFunc(slices.Clone(source.Tokens), func(t tokens.Token) bool { return t.Kind == tokens.Comment })
	open := -1
	for i := range f.tokens {
		f.partner, f.parent = append(f.partner, -1), append(f.parent, open)
		if f.is(i, "(", "[", "{") {
			open = i
		} else if f.is(i, ")", "]", "}") && open >= 0 {
			f.partner[i], f.partner[open] = open, i
			open = f.parent[open]
			f.parent[i] = open
		}
	}
	f.readImports()
	f.readFunctions()
	f.readCalls()
	return f
}

func (f *file) in(languages ...string) bool { return slices.Contains(languages, f.language) }

// at returns the zero token past either end.
func (f *file) at(i int) tokens.Token {
	if i < 0 || i >= len(f.tokens) {
		return tokens.Token{}
	}
	return f.tokens[i]
}

// is reports whether a token is code that reads as one of texts.
func (f *file) is(i int, texts ...string) bool {
	return f.at(i).Kind != tokens.Text && slices.Contains(texts, f.at(i).Text)
}

func (f *file) isName(i int) bool { return f.at(i).Kind == tokens.Name }

func (f *file) isKeyword(i int, words ...string) bool {
	return f.at(i).Kind == tokens.Keyword && f.is(i, words...)
}

// after returns the token after i, or after its partner if i opens a bracket.
func (f *file) after(i int) int {
	if i >= 0 && i < len(f.tokens) && f.partner[i] > i {
		return f.partner[i] + 1
	}
	return i + 1
}

// seek returns the first token from i on, in the same brackets, that is one of texts, or -1.
func (f *file) seek(i int, texts ...string) int {
	for range lookAhead {
		switch {
		case f.is(i, texts...):
			return i
		case f.is(i, ")", "]", "}"):
			return -1
		}
		i = f.after(i)
	}
	return -1
}

// startsLine reports whether a token is the first of a line that continues no other.
func (f *file) startsLine(i int) bool {
	if i <= 0 || i >= len(f.tokens) {
		return true
	}
	before := f.tokens[i-1]
	return f.parent[i] < 0 && f.partner[i] < 0 && before.Text != `\` && before.Line+strings.Count(before.Text, "\n") < f.tokens[i].Line
}

// path reads a name with its dots from i on, and returns it with the token after it.
func (f *file) path(i int) (string, int) {
	name := f.at(i).Text
	for i++; f.is(i, ".", "::") && f.isName(i+1) && len(name) < lookAhead; i += 2 {
		name += "." + f.at(i+1).Text
	}
	return name, i
}

// afterTypeArguments skips what stands between angle brackets at i, if it can be types.
func (f *file) afterTypeArguments(i int) int {
	if !f.is(i, "<") || f.in("python", "javascript", "c") {
		return i
	}
	for j, depth := i, 0; j < i+lookAhead/4; j++ {
		switch t := f.at(j); {
		case f.is(j, "<", ">", ">>"):
			if depth += strings.Count(t.Text, "<") - strings.Count(t.Text, ">"); depth <= 0 {
				return j + 1
			}
		case t.Kind == tokens.Mark && !f.is(j, ",", "::", ".", "*", "&", "?", "[", "]"):
			return i
		}
	}
	return i
}
