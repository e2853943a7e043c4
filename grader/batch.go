package grader

// many.py is given a line of sizes, and then for each run a call's request and
// a standard input of those sizes. For each run that ends well it writes a line
// with the sizes of its output and its error output, and then both.

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/grader/compare"
	"sparkler/vmm"
)

//go:embed guest/generate/many.py
var manySource string

const (
	batchRequest = "/dev/shm/request"
	// batchToken need not be secret, any more than another token.
	batchToken = "QK7WZ2XHM4NPJ6RVD3TY5BFC2G"
	// maxBatchInput is what the smallest pipe holds.
	maxBatchInput = 4 << 10
	maxBatch      = 50
)

// batched is one run of a batch. It ended with 0.
type batched struct{ stdout, stderr string }

// runBatch runs a Python command on several inputs, under the limits of one.
// It returns the first runs, up to one that did not end quickly and well.
func (t *trial) runBatch(ctx context.Context, cmd vmm.Command, requests, inputs []string) ([]batched, error) {
	var sizes, parts strings.Builder
	count := 0
	for ; count < len(inputs) && len(inputs[count]) <= maxBatchInput; count++ {
		fmt.Fprintf(&sizes, "%d %d ", len(requests[count]), len(inputs[count]))
		parts.WriteString(requests[count] + inputs[count])
	}
	if count < 2 {
		return nil, nil
	}
	done, err := t.lease.Core(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	var out bytes.Buffer
	each := int(cmd.Limits.Output)
	cmd.Args = slices.Concat(cmd.Args[:1], []string{"-c", manySource}, cmd.Args[1:])
	cmd.Stdout, cmd.Limits.Output = &out, maxCallReport
	exit, err := t.lease.Run(ctx, cmd, []byte(sizes.String()+"\n"+parts.String()))
	if err != nil || exit.Limit == vmm.MemoryLimit || exit.Limit == vmm.ProcessLimit {
		// Any of the runs may have met such a limit and gone on.
		return nil, err
	}
	var runs []batched
	for len(runs) < count {
		var stdout, stderr int
		line, _ := out.ReadString('\n')
		if _, err := fmt.Sscanf(line, "%d %d\n", &stdout, &stderr); err != nil || min(stdout, stderr) < 0 || stdout > each || stderr > each-stdout || stdout+stderr > out.Len() {
			break
		}
		runs = append(runs, batched{string(out.Next(stdout)), string(out.Next(stderr))})
	}
	return runs, nil
}

// batchCalls makes the first of the calls in one batch, where the language has batches.
func (t *trial) batchCalls(ctx context.Context, cases []callCase) ([]callRun, error) {
	if t.job.Program.Language != python.id || len(cases) < 2 {
		return nil, nil
	}
	if err := t.prepareCalls(ctx, []string{cases[0].call.Function}); err != nil {
		return nil, err
	}
	// In Python, one harness calls every function.
	h := t.library.harnesses[cases[0].call.Function]
	if h.refusal.verdict != "" {
		return nil, nil
	}
	requests := make([]string, len(cases))
	for i, c := range cases {
		requests[i] = c.request(batchToken)
	}
	cmd := t.callCommand(cases[0], h, batchRequest)
	runs, err := t.runBatch(ctx, cmd, requests, make([]string, len(cases)))
	seen := make([]callRun, len(runs))
	for i, run := range runs {
		seen[i] = t.readCall(batchToken, vmm.Exit{}, cmd.Limits, run.stdout, run.stderr)
	}
	return seen, err
}

// screen returns how many of the first tests pass in a batch. They differ only
// in input and answer. A batch never fails a test: that takes a process of its own.
func (t *trial) screen(ctx context.Context, tests []exercises.Test) (int, error) {
	if t.job.Program.Language != python.id || len(tests) < 2 {
		return 0, nil
	}
	if tests[0].Call == nil {
		return t.screenInputs(ctx, tests)
	}
	cases := make([]callCase, len(tests))
	for i, test := range tests {
		var err error
		if cases[i], err = newCallCase(python.id, test); err != nil {
			return 0, err
		}
	}
	runs, err := t.batchCalls(ctx, cases)
	for i, seen := range runs {
		if e, _, err := cases[i].judge(seen, harness{}, t.job); err != nil || e.verdict != Passed {
			return i, err
		}
	}
	return len(runs), err
}

func (t *trial) screenInputs(ctx context.Context, tests []exercises.Test) (int, error) {
	rule := t.job.compareOf(tests[0])
	if rule.Rule.RunsChecker() || len(tests[0].Files) > 0 {
		return 0, nil
	}
	if built, err := t.useFor(ctx, programKind, tests[0]); err != nil || !built.ok {
		return 0, err
	}
	inputs := make([]string, len(tests))
	for i, test := range tests {
		inputs[i] = typed(test.Input)
	}
	runs, err := t.runBatch(ctx, commandFor(t.judge.build, vmm.Piped, tests[0]), make([]string, len(tests)), inputs)
	for i, run := range runs {
		if matches, err := compare.Match(rule, run.stdout, tests[i].ExpectedOutput); err != nil || !matches {
			return i, err
		}
	}
	return len(runs), err
}
