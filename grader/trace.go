package grader

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/exercises/notebook"
	"sparkler/grader/explain"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

//go:embed guest/steps/*.py
var stepperSource embed.FS

const (
	// MaxSteps is the most steps in a Trace.
	MaxSteps      = 5000
	maxTraceBytes = 4 * vmm.MB
	stepperDir    = vmm.BuildDir + "/steps"
)

// maxTraceTime is the CPU time of a recording. Tests lower it.
var maxTraceTime = 10 * time.Second

// Stepping says how to run a program that is stepped through.
type Stepping struct {
	// Test gives the input, and any arguments, files or call.
	Test exercises.Test
	// Ask ends the trace where the program wants more input than there is.
	// Without it, the program finds the end of its input.
	Ask bool
	// Seed starts Python's random, so that a run with more input retraces the one before.
	Seed uint32
}

// steppable reports whether Trace can follow a test.
func steppable(test exercises.Test) bool {
	return test.Script == "" && test.Command == "" && !test.IsGenerated() && test.Unit == nil
}

// offerSteps marks the failed tests that a student can step through.
func offerSteps(job Job, results []TestResult) {
	if job.Program.Language != python.id || job.Interactor != nil || len(job.Support) > 0 || job.Notebook != "" {
		return
	}
	offered := map[string]bool{}
	for _, test := range job.Tests {
		offered[test.Name] = steppable(test) || test.IsGenerated()
	}
	for i, r := range results {
		results[i].Steppable = offered[r.Name] && !r.Hidden && r.Failed() && r.Verdict != CompileError && (r.Search == nil || r.Search.whole)
	}
}

// Trace runs a Python program in a sandbox of its own and records its steps.
func (g *Grader) Trace(ctx context.Context, owner string, program Program, how Stepping) (Trace, error) {
	if notebook.Is(program.Main) {
		return Trace{}, InputError("a notebook cannot be stepped through")
	}
	if err := g.settle(ctx, &program); err != nil {
		return Trace{}, err
	}
	b, err := g.planTrace(program, how)
	if err != nil {
		return Trace{}, err
	}
	lease, err := g.take(ctx, owner, pool.Run, b)
	if err != nil {
		return Trace{}, err
	}
	defer lease.Release()
	if err := b.install(ctx, lease.Sandbox); err != nil {
		return Trace{}, err
	}
	var steps bytes.Buffer
	stray := &clipped{max: maxErrorText}
	cmd := b.command(vmm.Piped)
	cmd.Stdout, cmd.Stderr, cmd.Last = &steps, stray, true
	exit, err := lease.Run(ctx, cmd, []byte(how.Test.Input))
	outcome, err := b.ended(exit, err, stray)
	if err != nil {
		return Trace{}, err
	}
	trace := readTrace(steps.Bytes(), b.sourceNames())
	trace.Stray = visible(stray.String())
	switch trace.Ending {
	case endedAtStepLimit:
		trace.Message = fmt.Sprintf("Stopped at the limit of %d steps. A loop or a recursion may never end.", MaxSteps)
	case endedAtSizeLimit:
		trace.Message = "Stopped, because the program prints or changes too much to keep every step."
	case endedInError:
		trace.Explanation = explain.Read(python.id, trace.lastErrorOutput(), b.sourceNames())
	case endedEarly:
		trace.Message = strings.TrimSpace(outcome.Message + " No more steps could be recorded.")
	}
	return trace, nil
}

func (b *build) sourceNames() (names []string) {
	for _, f := range b.sources {
		if b.language.isSource(f.Name) {
			names = append(names, f.Name)
		}
	}
	return names
}

func (g *Grader) planTrace(program Program, how Stepping) (*build, error) {
	switch {
	case program.Language != python.id:
		return nil, InputError("only Python programs can be stepped through")
	case !steppable(how.Test):
		return nil, InputError("this kind of test cannot be stepped through")
	case len(how.Test.Input) > MaxStdin:
		return nil, inputErrorf("the input is larger than the limit of %s", size(MaxStdin))
	}
	b, err := g.plan(program)
	if err != nil {
		return nil, err
	}
	if b.unrunnable != "" {
		return nil, InputError(b.unrunnable)
	}
	call, err := pythonCall(how.Test.Call)
	if err != nil {
		return nil, err
	}
	plan, err := json.Marshal(map[string]any{
		"main": b.main, "files": b.sourceNames(), "args": append([]string{}, how.Test.Args...), "call": call,
		"ask": how.Ask, "seed": how.Seed, "limits": map[string]int64{"steps": MaxSteps, "bytes": maxTraceBytes},
	})
	if err != nil {
		return nil, err
	}
	b.files = slices.Concat(b.files, embeddedFolder(stepperSource, "guest/steps", stepperDir), []vmm.File{{Path: stepperDir + "/steps.json", Data: plan}})
	for _, f := range how.Test.Files {
		b.files = append(b.files, vmm.File{Path: vmm.WorkDir + "/" + f.Name, Data: []byte(f.Content)})
	}
	b.run = []string{b.tools.program, stepperDir + "/sparkler_steps.py"}
	// The order of a set must be the same each time, too.
	b.env = append(b.env, fmt.Sprintf("PYTHONHASHSEED=%d", how.Seed))
	b.limits.CPU, b.limits.Wall, b.limits.Output = maxTraceTime, 3*maxTraceTime, maxTraceBytes+vmm.MB
	return b, nil
}

// pythonCall writes a test's call, which may be in JSON's notation, in Python's.
func pythonCall(call *exercises.Call) (string, error) {
	if call == nil {
		return "", nil
	}
	parsed, err := literal.ParseCall(call.Expression)
	if err != nil {
		return "", inputErrorf("the test's call cannot be read: %v", err)
	}
	return parsed.Show(python.id), nil
}
