package mistake

import (
	"regexp"

	"sparkler/grader/explain"
)

// gap stands for a name or a number that was left out.
const gap = "…"

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + gap
	}
	return text
}

// rewrite is one step from a message to its general form.
type rewrite struct {
	pattern *regexp.Regexp
	with    string
}

// rewrites takes pairs of a pattern and its replacement.
func rewrites(pairs ...string) (all []rewrite) {
	for i := 0; i < len(pairs); i += 2 {
		all = append(all, rewrite{regexp.MustCompile(pairs[i]), pairs[i+1]})
	}
	return all
}

func apply(text string, steps []rewrite) string {
	for _, step := range steps {
		text = step.pattern.ReplaceAllString(text, step.with)
	}
	return text
}

var (
	// An apostrophe inside a word, as in "can't", opens no quotation.
	quotation = regexp.MustCompile(`\B'(?:\\.|[^'])*'|"(?:\\.|[^"])*"`)
	number    = regexp.MustCompile(`-?\b(0x[0-9a-fA-F]+|\d+(\.\d+)?(e[-+]?\d+)?)\b`)
	// punctuation is worth keeping in a syntax error: a missing ';' is not a missing ')'.
	punctuation = regexp.MustCompile(`^[^\pL\pN_\s]{1,3}$`)
)

// blank leaves out numbers, and the quotations that keep does not match.
func blank(text string, keep *regexp.Regexp) string {
	text = quotation.ReplaceAllStringFunc(text, func(quoted string) string {
		if keep != nil && keep.MatchString(quoted[1:len(quoted)-1]) {
			return quoted
		}
		return "'" + gap + "'"
	})
	return number.ReplaceAllString(text, gap)
}

// Plain returns a terminal's output as text.
func Plain(output string) string { return explain.Plain(output) }
