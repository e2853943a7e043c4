package compare

import (
	"fmt"
	"strings"

	"sparkler/exercises"
)

// Explain says in a sentence why an output did not match. It quotes neither text.
func Explain(c exercises.Compare, output, expected string) string {
	if strings.Trim(output, space) == "" && strings.Trim(expected, space) != "" {
		return "The program printed nothing."
	}
	if c.IgnoreCase {
		output, expected = foldCase(output), foldCase(expected)
	}
	switch c.Rule {
	case exercises.RulePattern, exercises.RuleCodeRunnerRegex, exercises.RuleClassroomRegex:
		return "The output does not match the pattern."
	case exercises.RuleContains:
		return "The output does not contain the expected text."
	case "", exercises.RuleDefault, exercises.RuleTokens:
		return explainLines(c, output, expected)
	}
	if same, _ := Match(exercises.Compare{Rule: exercises.RuleTokens}, output, expected); same {
		return "The output differs only in spaces or line breaks, and those count here."
	}
	return "The output is not what was expected."
}

func explainLines(c exercises.Compare, output, expected string) string {
	got, want := lines(c, output), lines(c, expected)
	switch same := firstDifference(c, got, want); {
	case c.AnyOrder && len(got) != len(want):
		return fmt.Sprintf("The number of lines is %d, and should be %d.", len(got), len(want))
	case c.AnyOrder:
		return "The lines are not the expected ones, in any order."
	case same == len(got):
		return "The output stops too early."
	case same == len(want):
		return "The program printed more than was expected."
	case c.Rule == exercises.RuleTokens:
		return fmt.Sprintf("Word %d of the output is not what was expected.", same+1)
	default:
		blank := output[:len(output)-len(strings.TrimLeft(output, " \t\r\n"))]
		return fmt.Sprintf("Line %d of the output is not what was expected.", 1+strings.Count(blank, "\n")+same)
	}
}
