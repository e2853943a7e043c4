package exercises

import (
	"fmt"
	"regexp"
	"strings"
)

var ruleSentences = map[Rule]string{
	RuleExact:                  "Every space and line break counts.",
	RuleTokens:                 "Spacing does not matter.",
	RulePattern:                "The whole output must match this regular expression.",
	RuleContains:               "The output must contain this text.",
	RuleExitCode:               "It must end without an error, whatever it prints.",
	RuleChecker:                "A checker judges the output, so other answers may be right too.",
	RuleInteractor:             "The program talks with a judge. Flush the output after each line.",
	RuleCodeRunnerNearEquality: "Capitals, blank lines and extra spaces do not matter.",
	RuleCodeRunnerRegex:        "Some part of the output must match this regular expression.",
	RuleClassroomRegex:         "Some part of the output must match this regular expression.",
}

// Describe tells a student how output is judged. It is empty for the default
// rule, and for those that differ from it only at the ends of the output.
func (c Compare) Describe() string {
	exactIntegers := " Whole numbers must be exact."
	if flags, err := ParseICPCFlags(c.Args); c.Rule == RuleICPC && err == nil {
		c, exactIntegers = Compare{Rule: RuleTokens, IgnoreCase: !flags.CaseSensitive, AbsoluteTolerance: flags.Absolute, RelativeTolerance: flags.Relative}, ""
		if flags.SpaceSensitive {
			c.Rule = RuleExact
		}
	}
	sentences := []string{ruleSentences[c.Rule]}
	if c.IgnoreCase {
		sentences = append(sentences, "Capitals do not matter.")
	}
	if c.AnyOrder {
		sentences = append(sentences, "The lines may come in any order.")
	}
	var margins []string
	if c.AbsoluteTolerance > 0 {
		margins = append(margins, formatNumber(c.AbsoluteTolerance))
	}
	if c.RelativeTolerance > 0 {
		margins = append(margins, formatNumber(c.RelativeTolerance)+" times their size")
	}
	if len(margins) > 0 {
		sentences = append(sentences, fmt.Sprintf("Numbers may be off by %s.%s", strings.Join(margins, ", or by "), exactIntegers))
	}
	return strings.TrimSpace(strings.Join(sentences, " "))
}

// ExpectedLabel names what a test's ExpectedOutput is under the rule, or is "" where it means nothing to a student.
func (r Rule) ExpectedLabel() string {
	switch r {
	case RulePattern, RuleCodeRunnerRegex, RuleClassroomRegex:
		return "Expected pattern"
	case RuleContains:
		return "Expected text"
	case RuleChecker:
		return "Teacher’s answer"
	case RuleExitCode, RuleInteractor:
		return ""
	}
	return "Expected output"
}

// IgnoresOutput reports whether only the files that the program writes are compared.
func (t Test) IgnoresOutput() bool { return len(t.ExpectedFiles) > 0 && t.ExpectedOutput == "" }

// Code is what students see of a test's script or command.
func (t Test) Code() string {
	if t.Shown != "" {
		return t.Shown
	}
	return strings.NewReplacer(StudentCode, "‹your code›", StudentCodeEscaped, "‹your code›").Replace(t.Script) + t.Command
}

var bareArgument = regexp.MustCompile(`^[\pL\pN_.,:/=+@%-]+$`)

// Arguments returns a test's Args as they would be typed in a shell.
func (t Test) Arguments() string {
	words := make([]string, len(t.Args))
	for i, arg := range t.Args {
		if words[i] = arg; !bareArgument.MatchString(arg) {
			words[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}
