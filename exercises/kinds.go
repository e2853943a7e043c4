package exercises

import "time"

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

// LanguageShell is the language of a Checker that brings a script named run,
// or one named build that makes it.
const LanguageShell = "shell"

// Checker is a teacher's program that judges output, or talks to the student's
// program, by the protocol of ICPC problem packages.
type Checker struct {
	Language string `json:"language"`
	// Files is sorted by name.
	Files []File `json:"files"`
	// Main names the file where it starts, if that is not evident.
	Main string `json:"main,omitempty"`
	// TimeLimit is its CPU time for each test, and MemoryLimit is in MB. Zero takes the default.
	TimeLimit   time.Duration `json:"time_limit,omitempty"`
	MemoryLimit int           `json:"memory_limit,omitempty"`
}

// Scoring says how a group's score follows from those of its members.
type Scoring string

// The ways of scoring. Empty means ScoreSum.
const (
	ScoreSum Scoring = "sum"
	// ScoreAll is the sum if every test passed, and otherwise nothing.
	ScoreAll     Scoring = "all"
	ScoreMin     Scoring = "min"
	ScoreMax     Scoring = "max"
	ScoreAverage Scoring = "average"
)

// Group scores tests together. Its members are the tests and the groups that name it.
type Group struct {
	Name string `json:"name"`
	// Group names the group that this one is a member of, which comes earlier in the list.
	Group   string  `json:"group,omitempty"`
	Scoring Scoring `json:"scoring,omitempty"`
	// Points, if not zero, scales the group to be worth that much. Otherwise it
	// is worth what it earns when all its members earn their points.
	Points float64 `json:"points,omitempty"`
	// StopOnFailure skips the remaining members once one has failed.
	StopOnFailure bool `json:"stop_on_failure,omitempty"`
	// Requires names earlier groups. Unless all their tests pass, this one is skipped and earns nothing.
	Requires []string `json:"requires,omitempty"`
}

// Accepted is the label of a right solution.
const Accepted = "accepted"

// Labelled is a solution whose fate the author knows. With no Expect and no
// Score, it must fail some test.
type Labelled struct {
	// Name is its folder under wrong/, and has no slash.
	Name string `json:"name"`
	// Language is empty for the exercise's own.
	Language string `json:"language,omitempty"`
	// Files is sorted by name.
	Files []File `json:"files"`
	// Main names the file where it starts, if that is not the exercise's and not evident.
	Main string `json:"main,omitempty"`
	// Expect is Accepted alone, or verdicts of which some test must get one.
	Expect []string `json:"expect,omitempty"`
	// Allow, if not empty, lists the only verdicts that tests may get besides
	// those and "passed". For no others, list "passed".
	Allow []string    `json:"allow,omitempty"`
	Score *ScoreRange `json:"score,omitempty"`
}

// ScoreRange holds scores from 0 to 100, with both its ends.
type ScoreRange struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// The marks in a test's Script.
const (
	// StudentCode is replaced by the student's entry file.
	StudentCode = "{{student_code}}"
	// StudentCodeEscaped is replaced by the same, escaped to stand inside a string literal.
	StudentCodeEscaped = "{{student_code_escaped}}"
)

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
