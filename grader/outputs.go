package grader

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// maxOutputsBytes bounds the outputs of one job together.
const maxOutputsBytes = 32 << 20

// Output is what a test should expect, going by what a solution printed.
type Output struct {
	Text string `json:"text"`
	// Files are the expected files, as they were written.
	Files []exercises.File `json:"files,omitempty"`
	// Call is set for a function test.
	Call *exercises.Call `json:"call,omitempty"`
	// Kept says that the test is to stay as it is.
	Kept bool `json:"kept,omitempty"`
	// Problem says why there is no Text, and Detail has the program's or the compiler's own words.
	Problem string `json:"problem,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

func (o Output) size() int {
	size := len(o.Text)
	for _, f := range o.Files {
		size += len(f.Content)
	}
	if o.Call != nil {
		size += len(o.Call.Returns) + len(o.Call.Leaves)
	}
	return size
}

// Outputs runs a job's program on the input of each test, under the limits of
// grading. Where prompts are optional, the outputs leave them out, so that a
// program with other prompts or none can match.
func (g *Grader) Outputs(ctx context.Context, owner string, job Job) ([]Output, error) {
	t, err := g.startTrial(ctx, owner, pool.Check, job)
	if err != nil {
		return nil, err
	}
	defer t.end()
	t.room = maxTestText
	outputs, room := make([]Output, len(job.Tests)), maxOutputsBytes
	for i, test := range job.Tests {
		if outputs[i], err = t.output(ctx, test); err != nil {
			return nil, fmt.Errorf("running a test: %w", err)
		}
		if room -= outputs[i].size(); room < 0 {
			return nil, inputErrorf("the outputs come to more than %d MB", maxOutputsBytes>>20)
		}
	}
	return outputs, nil
}

// output leaves a test as it is where it expects something other than a program's very output, such as a pattern.
func (t *trial) output(ctx context.Context, test exercises.Test) (Output, error) {
	k := kindOf(test)
	if k == callKind {
		return t.callOutput(ctx, test)
	}
	if k.plan == nil || !expectsWhole(t.job.compareOf(test).Rule) {
		return Output{Text: test.ExpectedOutput, Kept: true}, nil
	}
	built, err := t.useFor(ctx, k, test)
	if err != nil || !built.ok {
		return Output{Problem: notCompiled.Message, Detail: firstError(built.output)}, err
	}
	return withFiles(ctx, t.judge, test, func() (Output, error) { return t.judge.output(ctx, test) })
}

func (j *judge) output(ctx context.Context, test exercises.Test) (_ Output, err error) {
	test.Input = typed(test.Input)
	modes := []vmm.Input{vmm.Piped}
	if j.mayType(test) {
		// Only typed input shows which of the output is prompts.
		modes = []vmm.Input{vmm.Paced, vmm.Piped}
	}
	var a attempt
	for _, mode := range modes {
		if a, err = j.execute(ctx, j.build, mode, test); err != nil {
			return Output{}, err
		}
		if a.verdict() != RuntimeError {
			break
		}
	}
	if !a.outcome.Success {
		ended := fmt.Sprintf("The program ended with an error (exit code %d).", a.outcome.ExitCode)
		return Output{Problem: cmp.Or(a.outcome.Message, ended), Detail: excerpt(a.stderr, j.room)}, nil
	}
	output := Output{Text: a.talk.answers(j.prompts)}
	if test.IgnoresOutput() {
		output.Text = ""
	} else if !isText(output.Text) {
		return notText(output.Text), nil
	}
	for _, left := range a.collected {
		switch {
		case !left.Found:
			return Output{Problem: fmt.Sprintf("The program did not write %s.", left.Name)}, nil
		case int64(len(left.Data)) == left.Max || !isText(string(left.Data)):
			return Output{Problem: fmt.Sprintf("%s is too large, or is not text.", left.Name)}, nil
		}
		output.Files = append(output.Files, exercises.File{Name: left.Name, Content: string(left.Data)})
	}
	return output, nil
}

func isText(text string) bool { return utf8.ValidString(text) && !strings.Contains(text, "\x00") }

func notText(printed string) Output {
	return Output{Problem: "The program printed bytes that are not text.", Detail: excerpt(printed, minTestText)}
}

// answers is the one of the dialogue's readings that an author would write down.
func (d *dialogue) answers(prompts exercises.Prompts) string {
	if len(d.waits) == 0 || prompts == exercises.PromptsExact {
		return d.output.String()
	}
	before := d.output.String()[:d.waits[0].at]
	// If the first prompt does not read as a question, later ones cannot be told by that either.
	if first := before[strings.LastIndexByte(before, '\n')+1:]; first != "" && !asks.MatchString(first) {
		return d.withoutPrompts(true)
	}
	return d.withoutQuestions()
}
