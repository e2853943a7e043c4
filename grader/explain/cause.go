package explain

import (
	"regexp"
	"strconv"
	"sync"
)

// maxQuoted is the most characters that a cause repeats from an error.
const maxQuoted = 40

// cause is a well-known error and what to say about it. $1 stands for the pattern's first group.
type cause struct {
	// The patterns are many, and a process that explains nothing should not pay for them.
	pattern  func() *regexp.Regexp
	sentence string
}

func when(pattern, sentence string) cause {
	return cause{sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?m)" + pattern) }), sentence}
}

var groupMark = regexp.MustCompile(`\$\d`)

// likely returns the sentence of the first cause that fits.
func likely(causes []cause, text string) string {
	for _, c := range causes {
		if groups := c.pattern().FindStringSubmatch(text); groups != nil {
			return groupMark.ReplaceAllStringFunc(c.sentence, func(mark string) string {
				number, _ := strconv.Atoi(mark[1:])
				return clip(groups[number], maxQuoted)
			})
		}
	}
	return ""
}

// Sentences that several languages share.
const (
	endlessRecursion = "A function keeps calling itself: check that it has a case that stops, and that each call gets closer to it."
	zeroDivisor      = "Something was divided by zero: check the divisor before you divide."
	openText         = "A text is missing its closing quotation mark."
	curlyQuote       = "The code has a curly quotation mark or another special character, often from pasting: type it again."
	openBrace        = "A `{` is never closed: look for a missing `}`."
	missingSemicolon = "A `;` is missing, at the marked place or at the end of the line before it."
	strayElse        = "This `else` has no `if`: look for a `;` right after the condition, or for missing braces."
)

// endings are read from the grader's sentence on how a run ended.
var endings = []cause{
	when(`The program crashed with a segmentation fault`, "Look for an index outside an array, a pointer that points nowhere, a missing `&` in `scanf`, or recursion that never stops."),
	when(`The program crashed with an arithmetic error`, zeroDivisor),
	when(`The program went over the time limit of`, "A loop may never end: check that something in it changes its condition."),
	when(`The program (went over the output limit|printed far too much)`, "A loop that prints may never end: check that something in it changes its condition."),
}
