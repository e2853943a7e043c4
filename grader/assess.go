package grader

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"sparkler/exercises"
	"sparkler/grader/compare"
	"sparkler/vmm"
)

func (j *judge) compareOf(test exercises.Test) exercises.Compare {
	if j.trial == nil {
		return exercises.Compare{Rule: exercises.RuleDefault}
	}
	return j.trial.job.compareOf(test)
}

// expectsWhole reports whether the rule's expected text is a right program's whole output.
func expectsWhole(rule exercises.Rule) bool {
	return rule.ExpectedLabel() == exercises.RuleDefault.ExpectedLabel()
}

// try runs b once, and judges what it printed and wrote by the test's rule.
func (j *judge) try(ctx context.Context, b *build, mode vmm.Input, test exercises.Test) (attempt, error) {
	a, err := j.execute(ctx, b, mode, test)
	if err != nil {
		return a, err
	}
	c := j.compareOf(test)
	readings := a.talk.readings(j.prompts)
	// Under a looser rule, the input could stand in for output that was never printed.
	if expectsWhole(c.Rule) && !c.AnyOrder {
		readings = a.talk.echoedReadings(j.prompts)
	}
	a.output, _ = closest(readings, test.ExpectedOutput)
	for i, reading := range readings {
		switch {
		case slices.Contains(readings[:i], reading):
		case c.Rule != exercises.RuleChecker && test.IgnoresOutput():
			a.matches = true
		case c.Rule != exercises.RuleChecker:
			a.matches, err = compare.Match(c, reading, test.ExpectedOutput)
		case a.outcome.Success:
			var ruled ruling
			if ruled, err = j.trial.checker.check(ctx, test, c.Args, reading); ruled.accepted || reading == a.output {
				a.ruling, a.matches = ruled, ruled.accepted
			}
		}
		if err != nil {
			return a, err
		}
		if a.matches {
			a.output = reading
			break
		}
	}
	return a, a.compareFiles(c, test)
}

func (j *judge) report(test exercises.Test, a attempt) TestResult {
	c := j.compareOf(test)
	if test.IgnoresOutput() && !c.Rule.RunsChecker() {
		c.Rule = exercises.RuleExitCode
	}
	r := TestResult{
		Name: test.Name, Verdict: a.verdict(), Hidden: test.Hidden, Points: test.Points, Group: test.Group,
		ActualOutput:   excerpt(a.output, j.room),
		Input:          excerpt(test.Input, j.room),
		ExpectedOutput: excerpt(test.ExpectedOutput, j.room),
		Stderr:         excerpt(a.stderr, j.room),
		Message:        a.outcome.Message,
		ExitCode:       a.outcome.ExitCode, CPUTime: a.outcome.CPUTime, MemoryUsed: a.outcome.MemoryUsed, Warm: a.outcome.Warm,

		Comparison: j.compareOf(test).Describe(), Code: excerpt(test.Code(), j.room), Arguments: excerpt(test.Arguments(), j.room),
		Files: shownFiles(test, a.files, j.room), StaffMessage: excerpt(a.ruling.forStaff, j.room),
	}
	if c.Rule != exercises.RuleDefault || r.Comparison != "" {
		r.Rule, r.ExpectedLabel = c.Rule, c.Rule.ExpectedLabel()
	}
	if test.Hidden || a.transcript != a.output {
		r.Transcript = excerpt(a.transcript, j.room)
	}
	if test.Hidden && r.Verdict == WrongAnswer {
		r.HiddenOutput = r.ActualOutput
	}
	if test.Hidden {
		r.ActualOutput = hiddenOutput
	}
	if r.Verdict == Passed {
		r.EarnedPoints = a.ruling.earned(test.Points)
		r.Partial = r.EarnedPoints < test.Points
	}
	r.Message = cmp.Or(r.Message, a.explain(c, test, j.room))
	r.Echoed = r.Verdict == WrongAnswer && a.talk != nil && a.output == a.transcript && a.output != a.talk.output.String()
	return r
}

// explain says why a test went as it did, where the program's end does not.
func (a attempt) explain(c exercises.Compare, test exercises.Test, room int) string {
	said := excerpt(a.ruling.forStudent, room)
	switch verdict, file := a.verdict(), a.wrongFile(); {
	case verdict == RuntimeError && a.matches && c.Rule.NeedsExpected():
		return fmt.Sprintf("The output is right, but the program ended with exit code %d instead of 0.", a.outcome.ExitCode)
	case verdict == RuntimeError:
		return fmt.Sprintf("The program ended with an error (exit code %d).", a.outcome.ExitCode)
	case verdict != WrongAnswer:
		return said
	case a.matches && file.Missing:
		return fmt.Sprintf("The program did not write the file %s.", file.Name)
	case a.matches:
		return fmt.Sprintf("The file %s is not what was expected.", file.Name)
	case c.Rule == exercises.RuleInteractor:
		return cmp.Or(said, "The judge did not accept what the program said.")
	case c.Rule == exercises.RuleChecker:
		return cmp.Or(said, "The checker did not accept the output.")
	}
	return compare.Explain(c, a.output, test.ExpectedOutput)
}

func skipped(test exercises.Test) TestResult {
	r := TestResult{Verdict: Skipped, Hidden: test.Hidden, Message: "Not run, because another test had failed."}
	if test.Hidden {
		r.ActualOutput = hiddenOutput
	}
	return r
}

// Failed reports whether the test was tried and did not pass.
func (t TestResult) Failed() bool { return t.Verdict != Passed && t.Verdict != Skipped }

func (t TestResult) ran() bool {
	return t.Verdict != "" && t.Verdict != Skipped && t.Verdict != CompileError
}

// Refused returns the result of a job whose files cannot be a program, for the reason given.
func (j Job) Refused(reason string) Result {
	tried := attempt{outcome: Outcome{Verdict: CompileError, Message: notCompiled.Message}}
	tests := make([]TestResult, len(j.Tests))
	for i, test := range j.Tests {
		tests[i] = (&judge{room: minTestText}).report(test, tried)
	}
	result := summarize(j, tests, compiled{output: visible(reason)})
	result.Feedback = []string{result.CompileOutput}
	return result
}
