package grader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// The protocol of ICPC problem packages.
const (
	exitAccepted = 42
	exitRejected = 43

	checkerFolder  = "/tmp/judging"
	checkerInput   = checkerFolder + "/test.in"
	checkerAnswer  = checkerFolder + "/test.ans"
	feedbackFolder = checkerFolder + "/feedback/"
	nextPassFile   = "nextpass.in"
)

// What a checker gets, unless the exercise says otherwise.
const (
	checkerMemory = compileMemory
	checkerOutput = 64 * vmm.MB
	// maxFeedback bounds each file that a checker leaves, and maxPasses how often it may have the program run on one test.
	maxFeedback = 16 * vmm.MB
	maxPasses   = 10
)

// checkerCPU is the usual CPU time of a checker or a generator. Tests lower it.
var checkerCPU = 20 * time.Second

// CheckerError means that a teacher's checker, interactor, generator or solution failed. It
// says nothing about the program. Its text is for staff, since it may quote a hidden test.
type CheckerError string

func (e CheckerError) Error() string { return string(e) }

// ruling is a checker's or an interactor's word on one run.
type ruling struct {
	accepted             bool
	forStudent, forStaff string
	// A checker may give one of these two.
	points, share *float64
	// next is the input of a further run that it asks for.
	next *string
}

// earned returns the points of a test that passed.
func (r ruling) earned(worth float64) float64 {
	switch {
	case r.points != nil:
		return min(*r.points, worth)
	case r.share != nil:
		return *r.share * worth
	}
	return worth
}

// checker is a teacher's program in a sandbox that no student's code enters.
type checker struct {
	*build
	// role is RuleChecker or RuleInteractor, which is also what messages call it.
	role  exercises.Rule
	lease *pool.Lease
	// pass counts the earlier runs of the present test that it has accepted.
	pass int
}

func (c *checker) fault(format string, args ...any) error {
	return CheckerError(fmt.Sprintf("the %s %s", c.role, fmt.Sprintf(format, args...)))
}

// seatChecker makes t.checker the job's program for the role, ready to run.
func (t *trial) seatChecker(ctx context.Context, role exercises.Rule) error {
	if t.checker != nil && t.checker.role == role {
		return nil
	}
	if t.checker != nil {
		t.checker.lease.Release()
		t.checker = nil
	}
	c, program := &checker{role: role}, t.job.Checker
	if role == exercises.RuleInteractor {
		program = t.job.Interactor
	}
	if program == nil {
		return c.fault("is missing")
	}
	var err error
	if c.build, err = t.grader.planChecker(*program, t.job.Program); err != nil {
		// Not an InputError, which would blame the submission.
		return c.fault("cannot be run: %v", err)
	}
	if c.lease, err = t.lease.Companion(ctx, c.spec()); err != nil {
		return err
	}
	t.checker = c
	return t.grader.checkers.install(ctx, c, *program)
}

func (g *Grader) planChecker(c exercises.Checker, beside Program) (*build, error) {
	data, root := beside.Data, beside.Root.forTeacher()
	limits := vmm.WithDefaults(vmm.Limits{
		CPU: cmp.Or(c.TimeLimit, checkerCPU), Memory: cmp.Or(int64(c.MemoryLimit)*vmm.MB, checkerMemory), Output: checkerOutput,
	})
	limits.Stack = limits.Memory / 2
	if c.Language != exercises.LanguageShell {
		b, err := g.plan(Program{Language: c.Language, Files: c.Files, Main: exercises.Entry(c.Language, c.Files, c.Main), Data: data, Limits: limits, Root: root})
		if err != nil {
			return nil, err
		}
		return b.fastest(), nil
	}
	searchPath := "PATH=" + g.config.Toolchains.searchPath()
	// Through the shell, which also starts a script that has no first line to name it.
	b := &build{language: new(language), root: root, limits: limits, env: []string{searchPath}, run: []string{"/bin/sh", "-c", `exec ./run "$@"`, "sh"}}
	for _, f := range c.Files {
		b.files = append(b.files, vmm.File{Path: vmm.WorkDir + "/" + f.Name, Data: []byte(f.Content), Executable: true})
		if f.Name == "build" {
			b.compile = []string{"/usr/bin/env", searchPath, "/bin/sh", "-c", "./build && chmod +x run"}
		}
	}
	for _, f := range data {
		b.files = append(b.files, vmm.File{Path: vmm.DataDir + "/" + f.Name, Data: f.Content})
	}
	return b, exercises.CheckFiles(c.Files)
}

// begin lays out one run's files, and returns the command that judges it. The
// feedback folder lasts through the passes of a test, since a checker keeps its notes there.
func (c *checker) begin(ctx context.Context, test exercises.Test, args []string, mode vmm.Input) (vmm.Command, error) {
	var err error
	if c.pass == 0 {
		err = c.lease.Remove(ctx, "/tmp")
	}
	if err == nil {
		// Writing a file is the way to make its folder.
		err = c.lease.WriteFiles(ctx, []vmm.File{
			{Path: checkerInput, Data: []byte(test.Input)}, {Path: checkerAnswer, Data: []byte(test.ExpectedOutput)}, {Path: feedbackFolder + nextPassFile},
		})
	}
	if err == nil {
		err = c.lease.Remove(ctx, feedbackFolder+nextPassFile)
	}
	cmd := c.command(mode)
	cmd.Args = slices.Concat(cmd.Args, []string{checkerInput, checkerAnswer, feedbackFolder}, args)
	return cmd, err
}

// check has the checker judge one output.
func (c *checker) check(ctx context.Context, test exercises.Test, args []string, output string) (ruling, error) {
	cmd, err := c.begin(ctx, test, args, vmm.Piped)
	if err != nil {
		return ruling{}, err
	}
	stderr := &clipped{max: maxTestText}
	cmd.Stderr = stderr
	exit, err := c.lease.Run(ctx, cmd, []byte(output))
	if err != nil {
		return ruling{}, err
	}
	return c.rule(ctx, test, exit, stderr.String())
}

// rule reads the verdict of a run that has ended.
func (c *checker) rule(ctx context.Context, test exercises.Test, exit vmm.Exit, stderr string) (r ruling, err error) {
	if exit.Starved {
		return r, errStarved
	}
	left, err := c.feedback(ctx)
	if err != nil {
		return r, err
	}
	if exit.Limit != "" || exit.Code != exitAccepted && exit.Code != exitRejected {
		how := fmt.Sprintf("ended with exit code %d instead of %d or %d", exit.Code, exitAccepted, exitRejected)
		if message := c.language.outcome(exit, c.limits, stderr).Message; message != "" {
			how = strings.TrimSuffix(strings.TrimPrefix(message, "The program "), ".")
		}
		words := excerpt(strings.TrimSpace(endLine(stderr)+left["judgemessage.txt"]+left["judgeerror.txt"]), 4*minTestText)
		return r, c.fault("%s", strings.TrimSuffix(fmt.Sprintf("gave no verdict on test %q: it %s\n%s", test.Name, how, words), "\n"))
	}
	r = ruling{accepted: exit.Code == exitAccepted, forStudent: strings.TrimSpace(left["teammessage.txt"]), forStaff: strings.TrimSpace(left["judgemessage.txt"])}
	if !r.accepted {
		return r, nil
	}
	if next, asked := left[nextPassFile]; asked {
		r.next = &next
	}
	if r.points, err = c.number(test, left, "score.txt", math.MaxFloat64); err == nil {
		r.share, err = c.number(test, left, "score_multiplier.txt", 1)
	}
	return r, err
}

func (c *checker) number(test exercises.Test, left map[string]string, file string, most float64) (*float64, error) {
	text, given := left[file]
	if !given || text == "" {
		return nil, nil
	}
	value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || math.IsNaN(value) || value < 0 || value > most {
		return nil, c.fault("wrote %.40q to %s on test %q, which is no score", text, file, test.Name)
	}
	return &value, nil
}

// feedback returns the files of the protocol that the checker left.
func (c *checker) feedback(ctx context.Context) (map[string]string, error) {
	left := map[string]string{}
	for _, name := range []string{"teammessage.txt", "judgemessage.txt", "judgeerror.txt", "score.txt", "score_multiplier.txt", nextPassFile} {
		data, err := c.lease.ReadFile(ctx, feedbackFolder+name, maxFeedback)
		switch {
		case err == nil:
			left[name] = string(data)
		case errors.Is(err, vmm.ErrGone), ctx.Err() != nil:
			return nil, err
		case !errors.Is(err, fs.ErrNotExist):
			return nil, c.fault("left a file that cannot be read: %v", err)
		}
	}
	return left, nil
}

// passes runs b on a test, and again on each further input that a checker asks for.
func (j *judge) passes(ctx context.Context, b *build, test exercises.Test) (a attempt, err error) {
	rule := j.compareOf(test).Rule
	if !rule.RunsChecker() {
		return j.converse(ctx, b, test)
	}
	run, c := j.converse, j.trial.checker
	if rule == exercises.RuleInteractor {
		run = j.interact
	}
	for c.pass = 0; c.pass < maxPasses; c.pass++ {
		if a, err = run(ctx, b, test); err != nil || a.verdict() != Passed || a.ruling.next == nil {
			return a, err
		}
		test.Input = *a.ruling.next
	}
	return a, c.fault("asked for more than %d passes of test %q", maxPasses, test.Name)
}
