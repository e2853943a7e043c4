package exercises

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// fields are the keys of one mapping. Each getter reports what is wrong with a
// value and then returns the default, so that reading goes on.
type fields struct {
	*reader
	line   int
	values map[string]*yaml.Node
	lines  map[string]int
	// suggested holds the keys that an unknown key was taken for. Their absence
	// is not a second problem.
	suggested map[string]bool
}

// lookalikes are other words for a key, too far off for spelling to find it.
var lookalikes = map[string]string{
	"name": "title", "title": "name", "tests": "test_cases", "slug": "id", "timeout": "time_limit",
	"stdin": "input", "in": "input", "stdout": "expected_output", "answer": "expected_output", "out": "expected_output",
	"weight": "points", "score": "points", "secret": "hidden", "private": "hidden", "template": "starter_code",
}

// guessKey returns the known key that an unknown one stands for, if any is close.
func guessKey(key string, known []string) (string, bool) {
	if guess := lookalikes[strings.ToLower(key)]; slices.Contains(known, guess) {
		return guess, true
	}
	guess := nearest(key, known)
	return guess, remoteness(key, guess) <= 0.5
}

// fields returns nil if n is not a mapping. What names it in messages.
func (r *reader) fields(n *yaml.Node, what string, known []string) *fields {
	n = resolve(n)
	if n.Kind != yaml.MappingNode {
		r.report(r.manifest, n.Line, "%s must be keys with values (%s, ...), not %s", what, strings.Join(known[:3], ", "), kindOf(n))
		return nil
	}
	if len(n.Content) > 2*maxKeys {
		r.report(r.manifest, n.Line, "%s has more than %d keys", what, maxKeys)
		return nil
	}
	f := &fields{r, n.Line, map[string]*yaml.Node{}, map[string]int{}, map[string]bool{}}
	for pair := range slices.Chunk(n.Content, 2) {
		key, line, value := resolve(pair[0]).Value, pair[0].Line, resolve(pair[1])
		switch first, seen := f.lines[key]; {
		case seen:
			r.report(r.manifest, line, "%s is given twice, here and on line %d", key, first)
		case slices.Contains(known, key):
			f.lines[key] = line
			if isBlank(value) && value.LineComment == "" {
				// The parser gives the comment after a blank value to its key.
				value.LineComment = pair[0].LineComment
			}
			if value.Tag != jsonNull {
				f.values[key] = value
			}
		case key == "<<":
			r.report(r.manifest, line, "merge keys (<<) are not supported; write the keys out")
		default:
			advice := "the keys are " + strings.Join(known, ", ")
			if guess, ok := guessKey(key, known); ok {
				f.suggested[guess] = true
				advice = fmt.Sprintf("did you mean %q?", guess)
			}
			if n.Style&yaml.FlowStyle != 0 && isBlank(value) {
				advice += " (inside { }, put text that contains a comma in quotes)"
			}
			r.report(r.manifest, line, "unknown key %s; %s", quote(key), advice)
		}
	}
	return f
}

// fail reports a problem on key's line, or on the mapping's if key is absent.
func (f *fields) fail(key, format string, args ...any) {
	line, ok := f.lines[key]
	if !ok {
		line = f.line
	}
	f.report(f.manifest, line, format, args...)
}

func (f *fields) has(key string) bool { return f.values[key] != nil }

// filled is has for a key that means nothing without a value.
func (f *fields) filled(key string) bool { return f.has(key) && !isBlank(f.values[key]) }

func (f *fields) text(key string) string {
	if !f.has(key) {
		return ""
	}
	text, _ := f.scalar(f.values[key], key)
	return text
}

// textLikeComment matches the ends of "Case #1" and of a row of a drawing.
var textLikeComment = regexp.MustCompile(`^#(\d|[#. ]*$)`)

// scalar returns a value as it was typed. It refuses the forms in which YAML
// would drop or keep characters against the author's evident intent.
func (r *reader) scalar(n *yaml.Node, what string) (string, bool) {
	plain := n.Style&^yaml.TaggedStyle == 0
	switch {
	case n.Kind != yaml.ScalarNode:
		r.report(r.manifest, n.Line, "%s must be one value, not %s; if it is meant as text, put it in quotes", what, kindOf(n))
	case n.Style&yaml.TaggedStyle != 0 && n.Tag != "!!str":
		r.report(r.manifest, n.Line, "%s has the YAML tag %s; put text that starts with ! in quotes", what, quote(n.Tag))
	case plain && textLikeComment.MatchString(n.LineComment), isBlank(n) && n.LineComment != "":
		r.report(r.manifest, n.Line, "%s would lose %s as a comment; put the value in quotes", what, quote(n.LineComment))
	case plain && strings.HasPrefix(n.Value, "“") && strings.HasSuffix(n.Value, "”"):
		r.report(r.manifest, n.Line, `%s is in curly quotes, which would be part of the text; use straight ones (")`, what)
	case !utf8.ValidString(n.Value):
		r.report(r.manifest, n.Line, "%s is not valid Unicode", what)
	// Every use of an alias counts, which bounds what they expand to.
	case r.spend(r.manifest, n.Line, len(n.Value)):
		return n.Value, true
	}
	return "", false
}

// word returns a value without surrounding space, and false for a key that is
// absent or at fault. As no word is null, YAML's nulls mean absent here.
func (f *fields) word(key string) (string, bool) {
	if !f.has(key) || f.values[key].Tag == "!!null" {
		return "", false
	}
	// No word has a # in it, so any comment is meant as one.
	bare := *f.values[key]
	bare.LineComment = ""
	text, ok := f.scalar(&bare, key)
	return strings.TrimSpace(text), ok
}

// label returns one short line of text, or "".
func (f *fields) label(key string) string {
	text := strings.TrimSpace(f.text(key))
	switch {
	case utf8.RuneCountInString(text) > maxLabelLength:
		f.fail(key, "%s is longer than %d characters", key, maxLabelLength)
	case strings.ContainsFunc(text, unicode.IsControl):
		f.fail(key, "%s must be one line, with no tab or control character", key)
	default:
		return text
	}
	return ""
}

// fileText returns a value that stands for a whole file, as that file would read.
func (f *fields) fileText(key string, limit int) string {
	text := normalize(f.text(key))
	switch {
	case len(text) > limit:
		f.fail(key, "%s is too large: the limit is %s", key, formatSize(limit))
	case strings.Contains(text, "\x00"):
		f.fail(key, `%s has a zero byte; inside "double quotes" write a backslash as \\`, key)
	}
	return text
}

func (f *fields) boolean(key string) bool {
	word, ok := f.word(key)
	switch strings.ToLower(word) {
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
	default:
		if ok {
			f.fail(key, "%s must be true or false, not %s", key, quote(word))
		}
	}
	return false
}

func (f *fields) items(key string, limit int) []*yaml.Node {
	switch n := f.values[key]; {
	case n == nil || n.Tag == "!!null":
	case n.Kind != yaml.SequenceNode:
		f.fail(key, `%s must be a list, not %s; start each item with "- "`, key, kindOf(n))
	case len(n.Content) > limit:
		f.fail(key, "%s has %d items; the limit is %d", key, len(n.Content), limit)
	default:
		return n.Content
	}
	return nil
}

func resolve(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func isBlank(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Style == 0 && n.Value == ""
}

func kindOf(n *yaml.Node) string {
	switch {
	case n.Kind == yaml.MappingNode:
		return "keys with values"
	case n.Kind == yaml.SequenceNode:
		return "a list"
	case isBlank(n):
		return "nothing"
	}
	return "the text " + quote(n.Value)
}
