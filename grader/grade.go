package grader

import (
	"context"
	"fmt"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const (
	// starvedTries is how often a test is run before a busy host is an error.
	starvedTries = 3
	// A result keeps this much of each text of a test, and less where the
	// texts of all its tests would pass maxResultText.
	maxTestText   = 16 << 10
	minTestText   = 256
	maxResultText = 1 << 20
	textsPerTest  = 5
	// floodBytes is the least output that counts as a flood when time runs out.
	floodBytes = 16 << 10
)

// Grade runs each of a job's tests as a new process, in a sandbox of the job's
// own. After an error there is no result; unless it is an InputError, the job
// may be tried again.
func (g *Grader) Grade(ctx context.Context, owner string, priority pool.Priority, job Job) (Result, error) {
	t, err := g.startTrial(ctx, owner, priority, job)
	if err != nil {
		return Result{}, err
	}
	defer t.end()
	results := make([]TestResult, len(job.Tests))
	// Hidden tests go last, so that nothing a student sees has run after one.
	for _, hidden := range []bool{false, true} {
		for _, k := range kinds {
			var places []int
			var tests []exercises.Test
			for i, test := range job.Tests {
				if test.Hidden == hidden && kindOf(test) == k {
					places, tests = append(places, i), append(tests, test)
				}
			}
			if len(tests) == 0 {
				continue
			}
			found, err := k.run(ctx, t, tests)
			if err != nil {
				return Result{}, fmt.Errorf("running a test: %w", err)
			}
			for n, i := range places {
				results[i] = found[n]
			}
		}
	}
	return summarize(job, results, t.built), nil
}

// judge tests one program in one sandbox.
type judge struct {
	*build
	lease   *pool.Lease
	prompts exercises.Prompts
	room    int // bytes kept of each text
	// optimised is the outcome of the second compilation, or nil before that.
	optimised *compiled
}

// attempt is one run of the program on a test's input.
type attempt struct {
	outcome Outcome
	// output is the reading of the output that came closest to the expected one.
	output             string
	matches, outOfCPU  bool
	transcript, stderr string
	talk               *dialogue
}

func (a attempt) verdict() Verdict {
	switch {
	case !a.outcome.Success:
		return a.outcome.Verdict
	case a.matches:
		return Passed
	}
	return WrongAnswer
}

func (j *judge) prepare(ctx context.Context) (compiled, error) {
	if err := j.install(ctx, j.lease.Sandbox); err != nil {
		return compiled{}, err
	}
	if j.compile != nil {
		done, err := j.lease.Core(ctx)
		if err != nil {
			return compiled{}, err
		}
		defer done()
	}
	return j.compileIn(ctx, j.lease.Sandbox)
}

// test runs the program on one test, on a core of its own.
func (j *judge) test(ctx context.Context, test exercises.Test) (attempt, error) {
	done, err := j.lease.Core(ctx)
	if err != nil {
		return attempt{}, err
	}
	defer done()
	plain, err := j.converse(ctx, j.build, test)
	if err != nil || !plain.outOfCPU || j.optimise == nil {
		return plain, err
	}
	// Time limits are usually set for optimised code, so that gets a try too.
	if j.optimised == nil {
		built, err := j.optimise.compileIn(ctx, j.lease.Sandbox)
		if err != nil {
			return attempt{}, err
		}
		j.optimised = &built
	}
	if !j.optimised.ok {
		return plain, nil
	}
	fast, err := j.converse(ctx, j.optimise, test)
	if err != nil || fast.outcome.Success {
		return fast, err
	}
	return plain, nil
}

// converse runs b on piped input and, if that fails, on input given as a person
// would type it: a line at a time, and then a word at a time. Any may pass.
func (j *judge) converse(ctx context.Context, b *build, test exercises.Test) (attempt, error) {
	input := endLine(strings.ReplaceAll(test.Input, "\r\n", "\n"))
	piped, err := j.attempt(ctx, b, vmm.Piped, input, test.ExpectedOutput)
	if err != nil || !mayBeTyping(piped.verdict()) || !couldBeTyped(input) {
		return piped, err
	}
	paced, err := j.attempt(ctx, b, vmm.Paced, input, test.ExpectedOutput)
	if err != nil {
		return attempt{}, err
	}
	// Prompts between the values of one line make the output too long.
	tooLong := paced.verdict() == WrongAnswer && len(normal(paced.output)) > len(normal(test.ExpectedOutput))
	if tooLong && j.prompts != exercises.PromptsExact && couldBeTypedByWord(input) {
		byWord, err := j.attempt(ctx, b, vmm.PacedByWord, input, test.ExpectedOutput)
		if err != nil || byWord.verdict() == Passed {
			return byWord, err
		}
	}
	// The paced attempt is what the student would see at a terminal, so it is
	// shown unless it ended worse.
	if paced.outcome.Success || paced.verdict() == piped.verdict() {
		return paced, nil
	}
	return piped, nil
}

// mayBeTyping reports whether a verdict can come from piping what was meant to
// be typed.
func mayBeTyping(v Verdict) bool { return v == WrongAnswer || v == RuntimeError }

func (j *judge) attempt(ctx context.Context, b *build, mode vmm.Input, input, expected string) (attempt, error) {
	cmd := b.command(mode)
	cmd.Isolated = true
	// A right answer is never too long.
	cmd.Limits.Output = max(cmd.Limits.Output, 2*int64(len(expected)))
	for range starvedTries {
		talk, stderr := &dialogue{}, &clipped{max: maxErrorText}
		cmd.Stdout, cmd.Stderr = &talk.output, stderr
		if mode.IsPaced() {
			cmd.Echo = echo{talk}
		}
		exit, err := j.lease.Run(ctx, cmd, []byte(input))
		if err != nil {
			return attempt{}, err
		}
		if exit.Starved {
			continue
		}
		a := attempt{stderr: stderr.String(), transcript: talk.transcript(), talk: talk}
		a.outcome = j.language.outcome(exit, cmd.Limits, a.stderr)
		if a.outcome.Verdict == TimeLimit && talk.output.Len() > max(floodBytes, 10*len(expected)) {
			// Which limit a flood meets first depends only on the host's speed.
			a.outcome.Verdict, a.outcome.Message = OutputLimit, "The program printed far too much, until its time ran out."
		}
		a.outOfCPU = a.outcome.Verdict == TimeLimit && exit.Limit == vmm.CPULimit
		a.output, a.matches = talk.closest(expected, j.prompts)
		return a, nil
	}
	return attempt{}, errStarved
}

func (j *judge) report(test exercises.Test, a attempt) TestResult {
	r := TestResult{
		Name: test.Name, Verdict: a.verdict(), Hidden: test.Hidden, Points: test.Points,
		ActualOutput:   excerpt(a.output, j.room),
		Input:          excerpt(test.Input, j.room),
		ExpectedOutput: excerpt(test.ExpectedOutput, j.room),
		Stderr:         excerpt(a.stderr, j.room),
		Message:        a.outcome.Message,
		ExitCode:       a.outcome.ExitCode, CPUTime: a.outcome.CPUTime, MemoryUsed: a.outcome.MemoryUsed,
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
	switch {
	case r.Verdict == WrongAnswer:
		r.Message = difference(a.output, test.ExpectedOutput)
		r.Echoed = a.output == a.transcript && a.output != a.talk.output.String()
	case r.Verdict == RuntimeError && r.Message == "" && a.matches:
		r.Message = fmt.Sprintf("The output is right, but the program ended with exit code %d instead of 0.", r.ExitCode)
	case r.Verdict == RuntimeError && r.Message == "":
		r.Message = fmt.Sprintf("The program ended with an error (exit code %d).", r.ExitCode)
	}
	return r
}

// difference says where a wrong output first goes wrong.
func difference(output, expected string) string {
	got, want := normal(output), normal(expected)
	same := sharedPrefix(got, want)
	switch {
	case got == "":
		return "The program printed nothing."
	case same == len(got):
		return "The output stops too early."
	case same == len(want):
		return "The program printed more than was expected."
	}
	blank := output[:len(output)-len(strings.TrimLeft(output, " \t\r\n"))]
	line := 1 + strings.Count(blank, "\n") + strings.Count(got[:same], "\n")
	return fmt.Sprintf("Line %d of the output is not what was expected.", line)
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
