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
	// Problem says why there is no Text, and Detail has the program's or the compiler's own words.
	Problem string `json:"problem,omitempty"`
	Detail  string `json:"detail,omitempty"`
}

// Outputs runs a job's program on the input of each test, under the limits of
// grading. Where prompts are optional, the outputs leave them out, so that a
// program with other prompts or none can match.
func (g *Grader) Outputs(ctx context.Context, owner string, job Job) ([]Output, error) {
	job.Program.Limits.CPU = cmp.Or(max(job.Program.Limits.CPU, 0), g.config.TestTime)
	b, err := g.plan(job.Program)
	if err != nil {
		return nil, err
	}
	lease, err := g.take(ctx, owner, pool.Check, b)
	if err != nil {
		return nil, err
	}
	defer lease.Release()
	j := judge{build: b, lease: lease, prompts: job.Prompts, room: maxTestText}
	built, err := j.prepare(ctx)
	if err != nil {
		return nil, err
	}
	outputs, room := make([]Output, len(job.Tests)), maxOutputsBytes
	for i, test := range job.Tests {
		if !built.ok {
			outputs[i] = Output{Problem: notCompiled.Message, Detail: firstError(built.output)}
		} else if outputs[i], err = j.output(ctx, test); err != nil {
			return nil, fmt.Errorf("running a test: %w", err)
		}
		if room -= len(outputs[i].Text); room < 0 {
			return nil, inputErrorf("the outputs come to more than %d MB", maxOutputsBytes>>20)
		}
	}
	return outputs, nil
}

func (j judge) output(ctx context.Context, test exercises.Test) (Output, error) {
	done, err := j.lease.Core(ctx)
	if err != nil {
		return Output{}, err
	}
	defer done()
	input := endLine(strings.ReplaceAll(test.Input, "\r\n", "\n"))
	modes := []vmm.Input{vmm.Piped}
	if couldBeTyped(input) {
		// Only typed input shows which of the output is prompts.
		modes = []vmm.Input{vmm.Paced, vmm.Piped}
	}
	var a attempt
	for _, mode := range modes {
		if a, err = j.attempt(ctx, j.build, mode, input, test.ExpectedOutput); err != nil {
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
	text := a.talk.answers(j.prompts)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return Output{Problem: "The program printed bytes that are not text.", Detail: excerpt(text, minTestText)}, nil
	}
	return Output{Text: text}, nil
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
