package grader

// A harness reads a request of five lines from a file: a token, the function,
// how many arguments to report afterwards, the list of arguments, and the names
// of the last of them. Just before the call it writes the token and a newline
// to standard output. It ends by writing to standard error the token and a
// tuple, as package literal encodes values:
//
//	("returned", value, arguments)
//	("raised", [the type and its bases], message, traceback)
//	("unloadable", the same), if the program failed before the call
//	("missing", [the functions that there are])
//	("signature", the declaration)
//	("unfit", why the function cannot be called)
//
// Nothing rests on the token's secrecy: whoever can write the right report can
// as well return the right value.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/vmm"
)

const (
	callRequest = harnessDir + "/request"
	// maxCallReport bounds the memory that a decoded value takes.
	maxCallReport = 4 * vmm.MB
)

// callKind calls a function, in a new process for each test, and judges its value on the host.
var callKind = &kind{
	claims: func(test exercises.Test) bool { return test.Call != nil },
	before: makeKits, together: true,
	run: func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error) {
		cases := make([]callCase, len(tests))
		var functions []string
		for i, test := range tests {
			var err error
			if cases[i], err = newCallCase(t.job.Program.Language, test); err != nil {
				return nil, inputErrorf("test %q cannot be read: %v", test.Name, err)
			}
			functions = append(functions, cases[i].call.Function)
		}
		slices.Sort(functions)
		if err := t.prepareCalls(ctx, slices.Compact(functions)); err != nil {
			return nil, err
		}
		results := make([]TestResult, len(tests))
		for i, c := range cases {
			var err error
			if results[i], err = t.runCall(ctx, c); err != nil {
				return nil, err
			}
		}
		return results, t.lease.Remove(ctx, callRequest)
	},
}

// harness is the way to call a function, or else what becomes of every test of it.
type harness struct {
	run     []string
	refusal ending
	// declaration is the function's, where the harness cannot report it.
	declaration string
}

// prepareCalls sees that the library has a harness for each function.
func (t *trial) prepareCalls(ctx context.Context, functions []string) error {
	built, err := t.useLibrary(ctx)
	if err != nil {
		return err
	}
	l, by := t.library, callers[t.job.Program.Language]
	if l.harnessesOf != t.judge {
		// The sandbox has been cleared since they were made.
		l.harnessesOf, l.harnesses = t.judge, map[string]harness{}
		if err := t.lease.WriteFiles(ctx, t.kit(&by.recipe).files); err != nil {
			return err
		}
	}
	functions = slices.DeleteFunc(functions, func(name string) bool { _, made := l.harnesses[name]; return made })
	if built.ok && by.glue != nil {
		// A function that has yet to be written must not cost each of the others a compile of its own.
		isMissing := func(name string) bool { return by.glue(l, []string{name}, "").refusal.verdict != "" }
		written := slices.DeleteFunc(slices.Clone(functions), isMissing)
		err := t.compileCalls(ctx, by, written)
		for _, name := range functions {
			if err == nil && !slices.Contains(written, name) {
				err = t.compileCalls(ctx, by, []string{name})
			}
		}
		return err
	}
	for _, name := range functions {
		if l.harnesses[name] = (harness{refusal: uncompiled}); built.ok {
			l.harnesses[name] = by.harness(l, name)
		}
	}
	return nil
}

// compileCalls compiles one program for all the functions and, if that fails, one for each.
func (t *trial) compileCalls(ctx context.Context, by *caller, functions []string) error {
	if len(functions) == 0 {
		return nil
	}
	l := t.library
	program := fmt.Sprintf("%s/call%d", harnessDir, len(l.harnesses))
	glue := by.glue(l, functions, program)
	var built compiled
	if glue.refusal.verdict == "" && t.current.ok {
		var paths []string
		for _, f := range glue.files {
			paths = append(paths, f.Path)
		}
		err := t.lease.WriteFiles(ctx, glue.files)
		if err == nil {
			built, err = t.compileHarness(ctx, glue.compile)
		}
		if err = cmp.Or(err, t.lease.Remove(ctx, paths...)); err != nil {
			return err
		}
	}
	if built.ok {
		l.checked = true
		for _, name := range functions {
			l.harnesses[name] = harness{run: glue.run, declaration: glue.declarations[name]}
		}
		return nil
	}
	alone, err := t.compilesAlone(ctx)
	for _, name := range functions {
		switch {
		case err != nil:
		case !alone:
			l.harnesses[name] = harness{refusal: uncompiled}
		case len(functions) > 1:
			err = t.compileCalls(ctx, by, []string{name})
		default:
			message := fmt.Sprintf("%s cannot be called by the test. %s", cmp.Or(glue.declarations[name], name), by.demands)
			l.harnesses[name] = harness{refusal: cmp.Or(glue.refusal, ending{verdict: RuntimeError, message: message, details: built.output})}
		}
	}
	return err
}

func (t *trial) runCall(ctx context.Context, c callCase) (TestResult, error) {
	h := t.library.harnesses[c.call.Function]
	e, seen := h.refusal, callRun{}
	var returned string
	if e.verdict == "" {
		var err error
		if seen, err = t.call(ctx, c, h); err != nil {
			return TestResult{}, err
		}
		if e, returned, err = c.judge(seen, h, t.job); err != nil {
			return TestResult{}, err
		}
	}
	r := t.resultOf(c.test, e)
	r.Call, r.Expected, r.Returned = excerpt(c.call.Show(c.language), t.room), excerpt(c.expected(), t.room), excerpt(returned, t.room)
	r.Input, r.ExpectedOutput = excerpt(c.test.Input, t.room), excerpt(c.test.ExpectedOutput, t.room)
	if rule := t.job.compareOf(c.test); e.misprinted {
		r.Rule, r.Comparison = rule.Rule, rule.Describe()
	}
	r.ExitCode, r.CPUTime, r.MemoryUsed = seen.outcome.ExitCode, seen.outcome.CPUTime, seen.outcome.MemoryUsed
	return r, nil
}

// callRun is what one process of a harness gave.
type callRun struct {
	outcome Outcome
	limits  vmm.Limits
	// printed is the output since the call began, or all of it if that never did.
	printed, stderr string
	// report is empty if there was none.
	report []literal.Value
}

func (c callCase) request(token string) string {
	arguments := literal.Encode(literal.Value{Kind: literal.List, Items: c.call.Arguments})
	return strings.Join([]string{token, c.call.Function, strconv.Itoa(len(c.leaves.Items)), arguments, strings.Join(c.call.Keywords, " ")}, "\n")
}

// callCommand starts a harness on the request in a file.
func (t *trial) callCommand(c callCase, h harness, request string) vmm.Command {
	cmd := t.library.hastened(vmm.Command{Args: append(slices.Clone(h.run), request), Env: t.library.env, Limits: t.library.limits, Isolated: true})
	if c.test.TimeLimit > 0 {
		cmd.Limits.CPU, cmd.Limits.Wall = c.test.TimeLimit, 0
	}
	cmd.Limits = vmm.WithDefaults(cmd.Limits)
	// The report counts as output, and a right one is never too long.
	cmd.Limits.Output = max(cmd.Limits.Output, 8*int64(len(c.test.Call.Returns)+len(c.test.Call.Leaves)+len(c.test.ExpectedOutput)))
	return cmd
}

func (t *trial) call(ctx context.Context, c callCase, h harness) (callRun, error) {
	token := rand.Text()
	if err := t.lease.WriteFiles(ctx, []vmm.File{{Path: callRequest, Data: []byte(c.request(token))}}); err != nil {
		return callRun{}, err
	}
	done, err := t.lease.Core(ctx)
	if err != nil {
		return callRun{}, err
	}
	defer done()
	cmd := t.fairness.timed(t.program.warmed(t.callCommand(c, h, callRequest)))
	for range starvedTries {
		var stdout, stderr bytes.Buffer
		cmd.Stdout, cmd.Stderr = &stdout, &stderr
		exit, err := t.lease.Run(ctx, cmd, []byte(endLine(c.test.Input)))
		if err != nil {
			return callRun{}, err
		}
		if t.fairness.note(exit, ""); !exit.Starved {
			return t.readCall(token, exit, cmd.Limits, stdout.String(), stderr.String()), nil
		}
	}
	return callRun{}, errStarved
}

func (t *trial) readCall(token string, exit vmm.Exit, limits vmm.Limits, stdout, stderr string) callRun {
	seen := callRun{limits: limits, printed: stdout}
	if _, during, began := strings.Cut(seen.printed, token+"\n"); began {
		seen.printed = during
	}
	var report string
	seen.stderr, report, _ = strings.Cut(stderr, token)
	seen.outcome = t.library.language.outcome(exit, limits, seen.stderr)
	if report, _, whole := strings.Cut(report, "\n"); whole && seen.outcome.Success && len(report) <= maxCallReport {
		value, _ := literal.Decode(report)
		seen.report = value.Items
	}
	return seen
}
