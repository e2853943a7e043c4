package explain

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// NearMiss says in a sentence how a wrong output is almost the expected one, or
// returns "" if it is not.
func NearMiss(output, expected string) string {
	got, want := lines(output), lines(expected)
	if len(got) == 0 || len(want) == 0 || slices.Equal(got, want) {
		return ""
	}
	a, b := strings.Join(got, "\n"), strings.Join(want, "\n")
	same := func(forget ...func(string) string) bool {
		a, b := a, b
		for _, step := range forget {
			a, b = step(a), step(b)
		}
		return a == b && a != ""
	}
	switch {
	case same(strings.ToLower):
		return "Only upper and lower case differ."
	case slices.Equal(without(got, ""), without(want, "")):
		return "Only the empty lines differ."
	case len(got) != len(want) && slices.Equal(strings.Fields(a), strings.Fields(b)):
		return "Only the line breaks differ."
	case same(noSpace):
		return "Only the spacing differs."
	case same(noSpace, strings.ToLower):
		return "Only the spacing and upper and lower case differ."
	case slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))):
		return "The lines are right, but in another order."
	}
	for _, nothing := range []string{"None", "undefined"} {
		if slices.Equal(without(got, nothing), want) {
			return "There is an extra `" + nothing + "`: the result of a function that returns nothing was printed."
		}
	}
	if sentence := numbersMissed(a, b); sentence != "" {
		return sentence
	}
	switch {
	case strings.ContainsAny(a[:1], "[({") && same(noPunctuation, oneSpace) && !strings.ContainsAny(b[:1], "[({"):
		return "The values are right, but were printed as a whole collection, with its brackets."
	case same(noPunctuation, oneSpace):
		return "Only the punctuation differs."
	case len(got) == len(want) && labelled(got, want):
		return "The answer is right, but other text comes before it: print only what is asked for."
	}
	return ""
}

func lines(text string) (all []string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		all = append(all, strings.TrimRightFunc(line, unicode.IsSpace))
	}
	return all
}

func without(all []string, line string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(other string) bool { return other == line })
}

func noSpace(text string) string  { return strings.Join(strings.Fields(text), "") }
func oneSpace(text string) string { return strings.Join(strings.Fields(text), " ") }

var (
	decimal = regexp.MustCompile(`-?\d{1,40}(\.\d{1,40})?`)
	// A sign or a decimal point is part of a value.
	punctuation = regexp.MustCompile(`[,;:!?'"’“”()\[\]{}]|\.+(\D|$)`)
	label       = regexp.MustCompile(`^[\pL' ]+[:= ] *$`)
	denial      = regexp.MustCompile(`(?i)\b(not?|never)\b|n't`)
)

func noPunctuation(text string) string {
	return punctuation.ReplaceAllString(punctuation.ReplaceAllString(text, " $1"), " $1")
}

// labelled reports whether each line is the wanted one, perhaps after words such as "Sum:".
func labelled(got, want []string) bool {
	for i, line := range got {
		before, ok := strings.CutSuffix(line, want[i])
		if !ok || before != "" && (!label.MatchString(before) || denial.MatchString(before)) {
			return false
		}
	}
	return true
}

// numbersMissed names the first of the numbers that are right but for how they are written.
func numbersMissed(output, expected string) (sentence string) {
	got, want := decimal.FindAllString(output, -1), decimal.FindAllString(expected, -1)
	if len(got) != len(want) || !slices.Equal(decimal.Split(output, -1), decimal.Split(expected, -1)) {
		return ""
	}
	for i := range slices.Backward(got) {
		a, b := got[i], want[i]
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		_, places, _ := strings.Cut(b, ".")
		switch {
		case a == b:
		case x.Cmp(y) == 0:
			sentence = fmt.Sprintf("The value is right, but it is written `%s` where `%s` is expected.", a, b)
		case places != "" && x.FloatString(len(places)) == b:
			sentence = fmt.Sprintf("The value is right, but not rounded: `%s` where `%s` is expected.", a, b)
		default:
			return ""
		}
	}
	return sentence
}
