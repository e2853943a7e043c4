package grader

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"sparkler/exercises"
	"sparkler/exercises/literal"
)

// callOutput returns what a function test should expect. A test that the
// program passes stays as it is, so that a rounded value is not spelt out.
func (t *trial) callOutput(ctx context.Context, test exercises.Test) (Output, error) {
	c, err := newCallCase(t.job.Program.Language, test)
	if err != nil {
		return Output{}, inputErrorf("test %q cannot be read: %v", test.Name, err)
	}
	var functions []string
	for _, other := range t.job.Tests {
		if other.Call != nil {
			call, _ := literal.ParseCall(other.Call.Expression)
			functions = append(functions, call.Function)
		}
	}
	slices.Sort(functions)
	if err := t.prepareCalls(ctx, slices.Compact(functions)); err != nil {
		return Output{}, err
	}
	h := t.library.harnesses[c.call.Function]
	if h.refusal.verdict != "" {
		return Output{Problem: h.refusal.message, Detail: firstError(cmp.Or(h.refusal.details, t.built.output))}, nil
	}
	isBlank := *test.Call == exercises.Call{Expression: test.Call.Expression, Tolerance: test.Call.Tolerance}
	if isBlank {
		// All arguments are reported, in case it is in them that the function leaves its work.
		c.leaves = literal.Value{Kind: literal.List, Items: c.call.Arguments}
	}
	seen, err := t.call(ctx, c, h)
	if err != nil {
		return Output{}, err
	}
	e, _, err := c.judge(seen, h, t.job)
	switch {
	case err != nil:
		return Output{}, err
	case e.verdict == Passed && !isBlank:
		return Output{Text: test.ExpectedOutput, Kept: true}, nil
	case len(seen.report) != 3 || seen.report[0].Text != "returned":
		return Output{Problem: e.message, Detail: excerpt(e.details, t.room)}, nil
	}
	return c.outputOf(seen, isBlank, expectsWhole(t.job.compareOf(test).Rule)), nil
}

// outputOf renews what the test expects already. A blank one gets the value or,
// if there is none, what the call printed and how it changed its arguments.
func (c callCase) outputOf(seen callRun, isBlank, wholeOutput bool) Output {
	got, left := seen.report[1], seen.report[2]
	call, text := *c.test.Call, c.test.ExpectedOutput
	wantsValue, wantsLeft := call.Returns+call.Raises != "", call.Leaves != ""
	if isBlank && (got.Kind == literal.Undefined || got.Kind == literal.Null && c.language == python.id) {
		left.Items = c.upToLastChanged(left.Items)
		wantsLeft, call.Prints = len(left.Items) > 0, seen.printed != ""
	}
	if wantsValue || !wantsLeft && !call.Prints {
		call.Returns, call.Raises = writeValue(c.language, got), ""
	} else {
		got = literal.Value{}
	}
	if wantsLeft {
		call.Leaves = writeValue(c.language, left)
	} else {
		left = literal.Value{}
	}
	if call.Prints && wholeOutput {
		text = seen.printed
	}
	switch {
	case got.Contains(equalsNothing) || left.Contains(equalsNothing):
		return Output{Problem: fmt.Sprintf("%s gives %s, which no expected value can equal.", brief(c.call.Show(c.language)), brief(c.describe(literal.Show(c.language, got), left)))}
	case !isText(text):
		return notText(text)
	}
	return Output{Text: text, Call: &call}
}

func (c callCase) upToLastChanged(left []literal.Value) []literal.Value {
	left = left[:min(len(left), len(c.call.Arguments))]
	for i, argument := range slices.Backward(left) {
		if !(literal.Rule{Language: c.language, Tolerance: exercises.DefaultTolerance}).Equal(argument, c.call.Arguments[i]) {
			return left[:i+1]
		}
	}
	return nil
}

func equalsNothing(v literal.Value) bool { return v.Kind == literal.Other || math.IsNaN(v.Float) }

// writeValue uses the language's own notation where that reads back the same.
func writeValue(language string, v literal.Value) string {
	if v.Kind == literal.Undefined && language != javascript.id {
		v.Kind = literal.Null
	}
	shown := literal.Show(language, v)
	if read, err := literal.Parse(shown); err == nil && read.String() == v.String() {
		return shown
	}
	return v.String()
}
