package exercises

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"sparkler/exercises/pattern"
)

// Rule names a way to judge a program's output.
type Rule string

// The rules, which docs/test-kinds.md describes.
const (
	RuleDefault  Rule = "default"
	RuleExact    Rule = "exact"
	RuleTokens   Rule = "tokens"
	RulePattern  Rule = "pattern"
	RuleContains Rule = "contains"
	// RuleExitCode accepts any output.
	RuleExitCode   Rule = "exit_code"
	RuleChecker    Rule = "checker"
	RuleInteractor Rule = "interactor"

	// The rules of other tools, kept as those tools define them. GitHub
	// Classroom's "included" is RuleContains.

	RuleICPC                   Rule = "icpc"
	RuleCodeRunnerEquality     Rule = "coderunner_equality"
	RuleCodeRunnerNearEquality Rule = "coderunner_near_equality"
	RuleCodeRunnerRegex        Rule = "coderunner_regex"
	RuleClassroomExact         Rule = "classroom_exact"
	RuleClassroomRegex         Rule = "classroom_regex"
)

// Compare says how output is judged. A test's own replaces the exercise's whole.
type Compare struct {
	// Rule, if empty, is the exercise's interactor, or else its checker, or else
	// RuleDefault. With an option below other than Args, empty means RuleDefault.
	Rule       Rule `json:"rule,omitempty"`
	IgnoreCase bool `json:"ignore_case,omitempty"`
	// AnyOrder lets the lines come in any order.
	AnyOrder bool `json:"any_order,omitempty"`
	// A number passes within either tolerance, unless the expected one is written as an integer.
	AbsoluteTolerance float64 `json:"absolute_tolerance,omitempty"`
	RelativeTolerance float64 `json:"relative_tolerance,omitempty"`
	// Args are the flags of RuleICPC, as a package writes them, or the further
	// arguments of a checker or an interactor.
	Args []string `json:"args,omitempty"`
}

// CompareOf returns how a test's output is judged, with its Rule filled in.
func (e *Exercise) CompareOf(t Test) Compare {
	var c Compare
	if t.Compare != nil {
		c = *t.Compare
	} else if e.Compare != nil {
		c = *e.Compare
	}
	switch {
	case c.Rule != "":
	case c.hasOptions():
		c.Rule = RuleDefault
	case e.Interactor != nil:
		c.Rule = RuleInteractor
	case e.Checker != nil:
		c.Rule = RuleChecker
	default:
		c.Rule = RuleDefault
	}
	return c
}

func (c Compare) hasOptions() bool { return c.IgnoreCase || c.AnyOrder || c.HasTolerance() }

// HasTolerance reports whether numbers may differ.
func (c Compare) HasTolerance() bool { return c.AbsoluteTolerance > 0 || c.RelativeTolerance > 0 }

// NeedsExpected reports whether the rule has any use for an expected output.
func (r Rule) NeedsExpected() bool { return r != RuleExitCode && !r.RunsChecker() }

// RunsChecker reports whether a teacher's program gives the verdict.
func (r Rule) RunsChecker() bool { return r == RuleChecker || r == RuleInteractor }

// Pattern compiles an expected output as the rule reads it. It is nil for a rule that takes no pattern.
func (c Compare) Pattern(expected string) (*pattern.Pattern, error) {
	expected = strings.ReplaceAll(expected, "\r\n", "\n")
	switch c.Rule {
	case RulePattern:
		return pattern.Compile(strings.Trim(expected, "\n"), pattern.Options{Whole: true, IgnoreCase: c.IgnoreCase})
	case RuleCodeRunnerRegex:
		return pattern.Compile(strings.TrimRight(expected, " \t\r\n\v"), pattern.Options{Lines: true})
	case RuleClassroomRegex:
		return pattern.Compile(strings.TrimSpace(expected), pattern.Options{JavaScript: true})
	}
	return nil, nil
}

// ICPCFlags are the settings of RuleICPC.
type ICPCFlags struct {
	CaseSensitive, SpaceSensitive bool
	// A tolerance that is not given is negative.
	Absolute, Relative float64
}

// ParseICPCFlags reads a Compare's Args. Its error is safe to show.
func ParseICPCFlags(args []string) (ICPCFlags, error) {
	flags := ICPCFlags{Absolute: -1, Relative: -1}
	tolerances := map[string][]*float64{
		"float_absolute_tolerance": {&flags.Absolute}, "float_relative_tolerance": {&flags.Relative},
		"float_tolerance": {&flags.Absolute, &flags.Relative},
	}
	for words := strings.Fields(strings.Join(args, " ")); len(words) > 0; words = words[1:] {
		switch flag := words[0]; {
		case flag == "case_sensitive":
			flags.CaseSensitive = true
		case flag == "space_change_sensitive":
			flags.SpaceSensitive = true
		case tolerances[flag] == nil:
			return flags, fmt.Errorf("%s is not a flag of the ICPC checker", quote(flag))
		case len(words) == 1:
			return flags, fmt.Errorf("%s needs a number after it", flag)
		default:
			words = words[1:]
			value, err := strconv.ParseFloat(words[0], 64)
			if err != nil || value < 0 || math.IsNaN(value) || math.IsInf(value, 0) {
				return flags, fmt.Errorf("%s needs a number after it, not %s", flag, quote(words[0]))
			}
			for _, tolerance := range tolerances[flag] {
				*tolerance = value
			}
		}
	}
	return flags, nil
}

var (
	compareKeys = []string{"rule", "ignore_case", "any_order", "tolerance", "absolute_tolerance", "relative_tolerance", "args"}
	allRules    = []Rule{
		RuleDefault, RuleExact, RuleTokens, RulePattern, RuleContains, RuleExitCode, RuleChecker, RuleInteractor, RuleICPC,
		RuleCodeRunnerEquality, RuleCodeRunnerNearEquality, RuleCodeRunnerRegex, RuleClassroomExact, RuleClassroomRegex,
	}
	toleranceRange = quantity{min: 0, max: 1e9}
)

// compare reads the key of that name, which is a rule's name or keys. e has its checker and interactor.
func (f *fields) compare(e *Exercise) *Compare {
	if !f.filled("compare") {
		return nil
	}
	c, before := &Compare{}, len(f.problems)
	if f.values["compare"].Kind == yaml.ScalarNode {
		c.Rule = choice(f, "compare", allRules)
	} else if keys := f.fields(f.values["compare"], "compare", compareKeys); keys != nil {
		both := keys.number("tolerance", toleranceRange, 0)
		c = &Compare{
			Rule: choice(keys, "rule", allRules), IgnoreCase: keys.boolean("ignore_case"), AnyOrder: keys.boolean("any_order"),
			AbsoluteTolerance: keys.number("absolute_tolerance", toleranceRange, both),
			RelativeTolerance: keys.number("relative_tolerance", toleranceRange, both),
			Args:              keys.args(),
		}
	}
	if fault := e.compareFault(e.CompareOf(Test{Compare: c})); fault != "" && len(f.problems) == before {
		f.fail("compare", "%s", fault)
	}
	return c
}

func (e *Exercise) compareFault(c Compare) string {
	byLine := c.Rule == RuleDefault || c.Rule == RuleTokens
	switch {
	case c.Rule == RuleChecker && e.Checker == nil, c.Rule == RuleInteractor && e.Interactor == nil:
		return fmt.Sprintf("the rule %s needs a program in %[1]s/", c.Rule)
	case c.IgnoreCase && !byLine && !slices.Contains([]Rule{RuleExact, RulePattern, RuleContains}, c.Rule):
		return fmt.Sprintf("the rule %s does not take ignore_case", c.Rule)
	case (c.AnyOrder || c.HasTolerance()) && !byLine:
		return fmt.Sprintf("any_order and tolerances go with the rules default and tokens, not with %s", c.Rule)
	case c.Rule == RuleICPC:
		if _, err := ParseICPCFlags(c.Args); err != nil {
			return err.Error()
		}
	case len(c.Args) > 0 && !c.Rule.RunsChecker():
		return fmt.Sprintf("the rule %s takes no args; the program's own go beside compare, not inside it", c.Rule)
	}
	return ""
}

func (m *manifestWriter) compare(key string, c *Compare) {
	switch {
	case c == nil:
	case c.Rule != "" && !c.hasOptions() && len(c.Args) == 0:
		m.text(key, string(c.Rule))
	default:
		var keys inline
		keys.text("rule", string(c.Rule))
		keys.flag("ignore_case", c.IgnoreCase)
		keys.flag("any_order", c.AnyOrder)
		if c.AbsoluteTolerance == c.RelativeTolerance {
			keys.number("tolerance", c.AbsoluteTolerance)
		} else {
			keys.number("absolute_tolerance", c.AbsoluteTolerance)
			keys.number("relative_tolerance", c.RelativeTolerance)
		}
		keys.list("args", c.Args)
		m.WriteString(key + ": " + keys.String() + "\n")
	}
}
