package grader

import (
	"context"
	"fmt"
	"slices"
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
	if err := g.settle(ctx, &job.Program); err != nil {
		return Result{}, err
	}
	if g.config.Elsewhere != nil {
		return g.config.Elsewhere(ctx, owner, priority, job)
	}
	t, err := g.startTrial(ctx, owner, priority, job)
	if err != nil {
		return Result{}, err
	}
	defer t.end()
	// Hidden tests go last, so that nothing a student sees has run after one.
	for _, hidden := range []bool{false, true} {
		for _, k := range kinds {
			if err := t.runAll(ctx, k, hidden); err != nil {
				return Result{}, fmt.Errorf("running a test: %w", err)
			}
		}
	}
	// Whoever marks a notebook by hand needs its outputs.
	if len(job.Tests) == 0 && job.Notebook != "" {
		if _, err := t.runNotebook(ctx, false); err != nil {
			return Result{}, fmt.Errorf("running the notebook: %w", err)
		}
	}
	result := summarize(job, t.results, t.built)
	result.Notebook = t.shown
	return result, nil
}

// judge tests one program in one sandbox.
type judge struct {
	*build
	lease   *pool.Lease
	prompts exercises.Prompts
	room    int // bytes kept of each text
	// trial is nil for a judge that runs nothing, and only reports by the default rule.
	trial *trial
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
	collected          []*vmm.Collected
	// files are the test's expected files, and ruling is a checker's or an interactor's.
	files  []FileResult
	ruling ruling
}

func (a attempt) verdict() Verdict {
	switch {
	case !a.outcome.Success:
		return a.outcome.Verdict
	case a.matches && a.wrongFile() == nil:
		return Passed
	}
	return WrongAnswer
}

func (j *judge) prepare(ctx context.Context) (compiled, error) {
	return j.installCompiled(ctx, j.trial.job.Student, j.lease.Sandbox, j.lease.Core)
}

// test runs the program on one test, on a core of its own.
func (j *judge) test(ctx context.Context, test exercises.Test) (attempt, error) {
	// Waiting for a second sandbox must not hold a core.
	if rule := j.compareOf(test).Rule; rule.RunsChecker() {
		if err := j.trial.seatChecker(ctx, rule); err != nil {
			return attempt{}, err
		}
	}
	return withFiles(ctx, j, test, func() (attempt, error) { return j.withinTime(ctx, test) })
}

func (j *judge) withinTime(ctx context.Context, test exercises.Test) (attempt, error) {
	plain, err := j.passes(ctx, j.build, test)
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
	fast, err := j.passes(ctx, j.optimise, test)
	if err != nil || fast.outcome.Success {
		return fast, err
	}
	return plain, nil
}

// converse runs b on piped input and, if that fails, on input given as a person
// would type it: a line at a time, and then a word at a time. Any may pass.
func (j *judge) converse(ctx context.Context, b *build, test exercises.Test) (attempt, error) {
	test.Input = typed(test.Input)
	piped, err := j.try(ctx, b, vmm.Piped, test)
	if err != nil || !mayBeTyping(piped.verdict()) || !j.mayType(test) {
		return piped, err
	}
	paced, err := j.try(ctx, b, vmm.Paced, test)
	// A run that was out of time might have passed, so it is left to be rechecked.
	if err != nil || paced.outOfCPU {
		return paced, err
	}
	// Prompts between the values of one line make the output too long.
	tooLong := paced.verdict() == WrongAnswer && len(normal(paced.output)) > len(normal(test.ExpectedOutput))
	if tooLong && j.prompts != exercises.PromptsExact && couldBeTypedByWord(test.Input) {
		byWord, err := j.try(ctx, b, vmm.PacedByWord, test)
		if err != nil || byWord.verdict() == Passed || byWord.outOfCPU {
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

// typed is a test's input as a program gets it.
func typed(input string) string { return endLine(strings.ReplaceAll(input, "\r\n", "\n")) }

// mayType reports whether typing a test's input could be worth a further run.
func (j *judge) mayType(test exercises.Test) bool {
	rule := j.compareOf(test).Rule
	onlyPiped := j.prompts == exercises.PromptsExact && (rule == exercises.RuleICPC || rule == exercises.RuleChecker)
	return couldBeTyped(test.Input) && !onlyPiped && (test.Input != "" || test.Script+test.Command == "")
}

// mayBeTyping reports whether a verdict can come from piping what was meant to
// be typed.
func mayBeTyping(v Verdict) bool { return v == WrongAnswer || v == RuntimeError }

// commandFor starts b as a test asks.
func commandFor(b *build, mode vmm.Input, test exercises.Test) vmm.Command {
	cmd := b.command(mode)
	cmd.Args, cmd.Isolated, cmd.Collect = slices.Concat(cmd.Args, test.Args), true, wanted(test)
	if test.TimeLimit > 0 {
		cmd.Limits.CPU, cmd.Limits.Wall = test.TimeLimit, 0
	}
	// A right answer is never too long, and the files given leave as much room as ever.
	cmd.Limits.Output = max(cmd.Limits.Output, 2*int64(len(test.ExpectedOutput)))
	if len(test.Files) > 0 {
		cmd.Limits.Disk += exercises.MaxProgramBytes + vmm.MB
	}
	cmd.Limits = vmm.WithDefaults(cmd.Limits)
	return cmd
}

// execute runs b once, and leaves its output to be judged.
func (j *judge) execute(ctx context.Context, b *build, mode vmm.Input, test exercises.Test) (attempt, error) {
	cmd := j.trial.fairness.timed(b.warmed(commandFor(b, mode, test)))
	cmd.Last = j.trial.isAtLastTest()
	for range starvedTries {
		talk, stderr := &dialogue{}, &clipped{max: maxErrorText}
		cmd.Stdout, cmd.Stderr = &talk.output, stderr
		if mode.IsPaced() {
			cmd.Echo = echo{talk}
		}
		exit, err := j.lease.Run(ctx, cmd, []byte(test.Input))
		if err != nil {
			return attempt{}, err
		}
		if exit.Starved {
			continue
		}
		a := j.ended(cmd, exit, stderr.String())
		a.transcript, a.talk = talk.transcript(), talk
		if a.outcome.Verdict == TimeLimit && talk.output.Len() > max(floodBytes, 10*len(test.ExpectedOutput)) && j.compareOf(test).Rule.NeedsExpected() {
			// Which limit a flood meets first depends only on the host's speed.
			a.outcome.Verdict, a.outcome.Message, a.outOfCPU = OutputLimit, "The program printed far too much, until its time ran out.", false
		}
		return a, nil
	}
	return attempt{}, errStarved
}

func (j *judge) ended(cmd vmm.Command, exit vmm.Exit, stderr string) attempt {
	j.trial.fairness.note(exit, "")
	return attempt{
		outcome: j.language.outcome(exit, cmd.Limits, stderr), stderr: j.locate(stderr),
		outOfCPU: exit.Limit == vmm.CPULimit, collected: cmd.Collect,
	}
}
