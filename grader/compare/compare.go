// Package compare judges a program's output against the expected one, by each
// rule that needs no teacher's program. It runs nothing, and its work grows no
// faster than sorting the texts would.
package compare

import (
	"fmt"
	"strings"

	"sparkler/exercises"
)

const space = " \t\r\n\v\f"

// Match reports whether output passes for expected. An error is never the
// output's fault: the rule or its pattern cannot be used.
func Match(c exercises.Compare, output, expected string) (bool, error) {
	if p, err := c.Pattern(expected); err != nil {
		return false, fmt.Errorf("the expected output is not a valid pattern: %w", err)
	} else if p != nil {
		return p.Match(searched(c.Rule, output))
	}
	if c.IgnoreCase {
		output, expected = foldCase(output), foldCase(expected)
	}
	switch c.Rule {
	case "", exercises.RuleDefault, exercises.RuleTokens:
		return matchLines(c, lines(c, output), lines(c, expected)), nil
	case exercises.RuleExact:
		return output == expected, nil
	case exercises.RuleContains:
		return strings.Contains(trimmed(output), trimmed(expected)), nil
	case exercises.RuleExitCode:
		return true, nil
	case exercises.RuleICPC:
		flags, err := exercises.ParseICPCFlags(c.Args)
		return err == nil && matchICPC(flags, output, expected), err
	case exercises.RuleCodeRunnerEquality:
		return codeRunnerClean(output) == codeRunnerClean(expected), nil
	case exercises.RuleCodeRunnerNearEquality:
		return codeRunnerReduce(output) == codeRunnerReduce(expected), nil
	case exercises.RuleClassroomExact:
		return trimmed(output) == trimmed(expected), nil
	}
	return false, fmt.Errorf("the rule %q does not compare texts", c.Rule)
}

// Normal is the form in which the default rule compares outputs.
func Normal(output string) string {
	var out strings.Builder
	for line := range strings.Lines(strings.Trim(output, space)) {
		out.WriteString(strings.TrimRight(line, space))
		out.WriteByte('\n')
	}
	return out.String()
}

// searched is the output as a rule's pattern sees it.
func searched(rule exercises.Rule, output string) string {
	switch rule {
	case exercises.RulePattern:
		return strings.TrimSuffix(Normal(output), "\n")
	case exercises.RuleClassroomRegex:
		return trimmed(output)
	}
	return strings.ReplaceAll(output, "\r\n", "\n")
}

func trimmed(text string) string { return strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) }

func isSpace(r rune) bool { return r == ' ' || r >= '\t' && r <= '\r' }
