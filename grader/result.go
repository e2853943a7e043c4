package grader

import (
	"slices"

	"sparkler/exercises"
	"sparkler/grader/explain"
	"sparkler/grader/rules"
)

// Verdict is what became of one test.
type Verdict string

// The verdicts. MemoryLimit also stands for too many processes or threads.
const (
	Passed       Verdict = "passed"
	WrongAnswer  Verdict = "wrong_answer"
	RuntimeError Verdict = "runtime_error"
	TimeLimit    Verdict = "time_limit"
	MemoryLimit  Verdict = "memory_limit"
	OutputLimit  Verdict = "output_limit"
	CompileError Verdict = "compile_error"
	// Skipped is for a test that its group did not need, after another had failed.
	Skipped Verdict = "skipped"
)

// hiddenOutput stands in for the output of a hidden test.
const hiddenOutput = "[hidden]"

// Result is a graded submission. As Grade returns it, it is for staff: show a
// student only ForStudent. Its texts are bounded and are valid UTF-8, with
// control bytes spelled out.
type Result struct {
	// Path is where `sparkler grade` found the submission.
	Path string `json:"path,omitempty"`
	// Score is from 0 to 100, to two decimals, and never rounded up to a pass or to 100.
	Score        float64 `json:"score"`
	Passed       bool    `json:"passed"`
	EarnedPoints float64 `json:"earned_points"`
	TotalPoints  float64 `json:"total_points"`
	PassedTests  int     `json:"passed_tests"`
	TotalTests   int     `json:"total_tests"`
	// Feedback is in plain sentences, and tells no more of a hidden test than its
	// name and verdict.
	Feedback []string `json:"feedback"`
	Hints    []string `json:"hints"`
	// CompileOutput holds the compiler's errors, or its warnings.
	CompileOutput string `json:"compile_output,omitempty"`
	// Explanation is of CompileOutput. Its diagnostics include the broken rules that have a place.
	explain.Explanation
	// BrokenRules have cost RulePenalty percent of Score, and none of EarnedPoints.
	BrokenRules []rules.Breach `json:"broken_rules,omitempty"`
	RulePenalty float64        `json:"rule_penalty,omitempty"`
	// Tests are in the exercise's order.
	Tests []TestResult `json:"tests"`
	// Groups are too. Their scores follow from hidden tests as the whole score does.
	Groups []GroupResult `json:"groups,omitempty"`
	// Notebook holds nothing of a hidden test.
	Notebook *Notebook `json:"notebook,omitempty"`
}

// TestResult is one test of a Result.
type TestResult struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Hidden  bool    `json:"hidden"`
	// Points is what the test is worth.
	Points       float64 `json:"points"`
	EarnedPoints float64 `json:"earned_points"`
	// ActualOutput is the output as it was compared, and "[hidden]" for a hidden test.
	ActualOutput string `json:"actual_output"`
	Group        string `json:"group,omitempty"`
	// Partial says that a checker accepted the output, but for less than its points.
	Partial bool `json:"partial,omitempty"`
	// Note is the teacher's message for a test that failed.
	Note string `json:"note,omitempty"`

	// The rest is removed from a hidden test by ForStudent.

	Input          string `json:"input,omitempty"`
	ExpectedOutput string `json:"expected_output,omitempty"`
	// Rule is empty for the default one. Comparison says in words how the output
	// was judged, and ExpectedLabel what ExpectedOutput is, where that is unusual.
	Rule          exercises.Rule `json:"rule,omitempty"`
	Comparison    string         `json:"comparison,omitempty"`
	ExpectedLabel string         `json:"expected_label,omitempty"`
	// Code is what is shown of the test's script or command.
	Code      string       `json:"code,omitempty"`
	Arguments string       `json:"arguments,omitempty"`
	Files     []FileResult `json:"files,omitempty"`
	// Call, Expected and Returned are a function test's, in the language's
	// notation. Such a test has a Rule only if it failed by what it printed.
	Call     string `json:"call,omitempty"`
	Expected string `json:"expected,omitempty"`
	Returned string `json:"returned,omitempty"`
	// Case is the framework's name for a unit test.
	Case string `json:"case,omitempty"`
	// Search is a generated test's. The rest is then of the one input that it came to.
	Search *Search `json:"search,omitempty"`
	// StaffMessage is a checker's. ForStudent removes it from every test.
	StaffMessage string `json:"staff_message,omitempty"`
	// Transcript is what a terminal would have shown, prompts and typed lines
	// included. It is empty where ActualOutput says it all, so for a hidden test
	// it is where staff find the output.
	Transcript string `json:"transcript,omitempty"`
	// HiddenOutput is what ActualOutput would be, for a hidden test's wrong answer.
	HiddenOutput string `json:"hidden_output,omitempty"`
	// Echoed says that a wrong answer was compared with the typed lines in it.
	Echoed bool   `json:"echoed,omitempty"`
	Stderr string `json:"stderr,omitempty"`
	// Explanation is of Stderr and Message.
	explain.Explanation
	// NearMiss says how a wrong output is almost right.
	NearMiss string `json:"near_miss,omitempty"`
	// Message says in a sentence why the test failed.
	Message  string `json:"message,omitempty"`
	ExitCode int    `json:"exit_code,omitempty"`
	// CPUTime is in seconds.
	CPUTime float64 `json:"cpu_time,omitempty"`
	// MemoryUsed is the peak, in bytes.
	MemoryUsed int64 `json:"memory_used,omitempty"`
	// Warm says that a process started ahead of need ran the program.
	Warm bool `json:"-"`
	// Steppable says that the test failed and that Trace can follow it.
	Steppable bool `json:"steppable,omitempty"`
}

// ForStudent returns a copy that has only the name, verdict, points and note of
// each hidden test, and nothing that a checker meant for staff.
func (r Result) ForStudent() Result {
	r.Tests = slices.Clone(r.Tests)
	for i, t := range r.Tests {
		if t.Hidden {
			r.Tests[i] = TestResult{
				Name: t.Name, Verdict: t.Verdict, Hidden: true,
				Points: t.Points, EarnedPoints: t.EarnedPoints, ActualOutput: hiddenOutput,
				Group: t.Group, Partial: t.Partial, Note: t.Note,
			}
		}
		r.Tests[i].StaffMessage = ""
	}
	return r
}
