package grader

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

//go:embed guest/generate/choices.py
var choicesSource string

const (
	// fullSize is the size that a generator is asked for last.
	fullSize = 100
	// smallerSeeds is how many inputs are made to shrink one that has no choices.
	smallerSeeds = 20
	// maxGenerated bounds one input or answer, and maxAllGenerated the inputs of one test.
	maxGenerated     = 1 * vmm.MB
	maxGeneratedCall = 256 << 10
	maxAllGenerated  = 16 * vmm.MB
)

// generated is an input or a call, and the way to make it again.
type generated struct {
	Text string `json:"text"`
	Seed uint32 `json:"seed"`
	Size uint32 `json:"size"`
	// Choices is what a generator in Python drew, as choices.py writes it.
	Choices string `json:"choices"`
}

// teacher runs one test's generator and the solution. They and the trial's checker take
// turns in one second sandbox, because the pool promises no third. No student's code enters it.
type teacher struct {
	student *trial
	written exercises.Test
	// key stands for all that an answer depends on, but its input.
	key memoKey
	// solver holds the solution, and also runs a generator in Python. maker holds any other.
	solver *trial
	maker  *checker
	// known has the answers last asked for.
	known map[string]answer
}

func newTeacher(student *trial, test exercises.Test) *teacher {
	job := student.job
	return &teacher{
		student: student, written: test,
		key: keyOf(job.Reference, test, job.Program.Data, job.Program.Limits, job.Program.Root, job.Support, job.Prompts, job.compareOf(test), job.Optimize),
	}
}

func (t *teacher) fault(who, format string, args ...any) error {
	words := excerpt(strings.TrimSpace(fmt.Sprintf(format, args...)), 8*minTestText)
	return CheckerError(fmt.Sprintf("the %s for test %q %s", who, t.written.Name, words))
}

// leave gives back the second sandbox.
func (t *teacher) leave() {
	if t.solver != nil {
		t.solver.end()
	}
	if t.maker != nil {
		t.maker.lease.Release()
	}
	t.solver, t.maker = nil, nil
}

// vacate also sends the checker away.
func (t *teacher) vacate() {
	t.leave()
	if c := t.student.checker; c != nil {
		c.lease.Release()
		t.student.checker = nil
	}
}

// seed is a number that fits a signed int. It follows from names alone, so that a new version of an exercise keeps it.
func seed(parts ...any) uint32 {
	key := keyOf(parts...)
	return binary.BigEndian.Uint32(key[:]) >> 1
}

// inputs returns the test's inputs, the shortest first.
func (t *teacher) inputs(ctx context.Context) ([]generated, error) {
	g, student := t.written.Generator, ""
	if g.PerStudent {
		student = t.student.job.Student
	}
	seeds := make([][2]uint32, cmp.Or(g.Tries, exercises.DefaultTries))
	for i := range seeds {
		size := (fullSize*(i+1) + len(seeds) - 1) / len(seeds)
		seeds[i] = [2]uint32{seed(t.student.job.Reference.Exercise, t.written.Name, student, i), uint32(size)}
	}
	return t.generate(ctx, seeds, "")
}

// simpler returns inputs that the generator can make and that are simpler than in, the shortest first.
func (t *teacher) simpler(ctx context.Context, in generated) ([]generated, error) {
	if in.Choices != "" {
		return t.generate(ctx, [][2]uint32{{in.Seed, in.Size}}, in.Choices)
	}
	seeds := make([][2]uint32, smallerSeeds)
	for i := range uint32(smallerSeeds) {
		seeds[i] = [2]uint32{seed(in.Seed, i), 1 + i*in.Size/smallerSeeds}
	}
	inputs, err := t.generate(ctx, seeds, "")
	return slices.DeleteFunc(slices.Clone(inputs), func(other generated) bool { return len(other.Text) >= len(in.Text) }), err
}

// generate's result is shared, so it must not be changed.
func (t *teacher) generate(ctx context.Context, seeds [][2]uint32, choices string) (inputs []generated, err error) {
	kept, key := &t.student.grader.inputs, keyOf(t.key, seeds, choices)
	if inputs, known := kept.get(key); known {
		return inputs, nil
	}
	if t.written.Generator.Language == "" {
		inputs, err = t.generateInPython(ctx, seeds, choices)
	} else {
		inputs, err = t.generateEach(ctx, seeds)
	}
	if err != nil {
		return nil, err
	}
	weight := 0
	for i, in := range inputs {
		if inputs[i].Text, err = t.accept(in.Text); err != nil {
			return nil, err
		}
		weight += len(in.Text) + len(in.Choices) + 64
	}
	slices.SortStableFunc(inputs, func(a, b generated) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	kept.put(key, inputs, weight)
	return inputs, nil
}

// accept returns what a generator printed as a test would have it.
func (t *teacher) accept(text string) (string, error) {
	switch {
	case len(text) > maxGenerated:
		return "", t.fault("generator", "printed an input of more than %s", size(maxGenerated))
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", t.fault("generator", "printed bytes that are not text")
	case !t.written.Generator.Calls:
		return typed(text), nil
	case len(text) > maxGeneratedCall:
		return "", t.fault("generator", "printed a call of more than %s", size(maxGeneratedCall))
	}
	call, err := literal.ParseCall(strings.TrimSpace(text))
	if err != nil {
		return "", t.fault("generator", "printed %s, which is not a call: %v", brief(strconv.Quote(text)), err)
	}
	if len(call.Keywords) > 0 && t.student.job.Reference.Language != python.id {
		return "", t.fault("generator", "printed %s, but arguments have names in Python alone", brief(call.Show("")))
	}
	return strings.TrimSpace(text), nil
}

func (t *teacher) generateInPython(ctx context.Context, seeds [][2]uint32, choices string) (inputs []generated, err error) {
	_, tools, err := t.student.grader.toolchain(python.id)
	if err != nil {
		return nil, t.fault("generator", "cannot be run: %v", err)
	}
	if err := t.seatSolution(ctx); err != nil {
		return nil, err
	}
	request, err := json.Marshal(map[string]any{"code": t.written.Generator.Code, "seeds": seeds, "choices": choices})
	if err != nil {
		return nil, err
	}
	// The environment fixes the order of sets, and the folder keeps the solution's files from being imported.
	printed, err := t.runGenerator(ctx, t.solver.lease, vmm.Command{
		Args: []string{"/usr/bin/env", "-C", "/tmp", tools.program, "-B", "-c", choicesSource}, Env: []string{"PYTHONHASHSEED=0", "OPENBLAS_NUM_THREADS=1"},
		Limits: vmm.Limits{CPU: checkerCPU, Memory: checkerMemory, Output: maxAllGenerated},
	}, request)
	for lines := json.NewDecoder(bytes.NewReader(printed)); err == nil && lines.More(); {
		inputs = append(inputs, generated{})
		if lines.Decode(&inputs[len(inputs)-1]) != nil {
			return nil, t.fault("generator", "must print through sys.stdout")
		}
	}
	if err == nil && choices == "" && len(inputs) != len(seeds) {
		return nil, t.fault("generator", "ended Python itself")
	}
	return inputs, err
}

// generateEach runs a generator once for each seed.
func (t *teacher) generateEach(ctx context.Context, seeds [][2]uint32) (inputs []generated, err error) {
	if err := t.seatGenerator(ctx); err != nil {
		return nil, err
	}
	room := int(maxAllGenerated)
	// The first is made twice, to find a generator that ignores its seed for the clock.
	for i, pair := range append(seeds[:1:1], seeds...) {
		cmd := t.maker.command(vmm.Piped)
		cmd.Args, cmd.Limits.Output = append(slices.Clone(cmd.Args), fmt.Sprint(pair[0]), fmt.Sprint(pair[1])), maxGenerated
		printed, err := t.runGenerator(ctx, t.maker.lease, cmd, nil)
		if err != nil {
			return nil, err
		}
		if room -= len(printed); room < 0 {
			return nil, t.fault("generator", "printed more than %s in all", size(maxAllGenerated))
		}
		if i == 1 && string(printed) != inputs[0].Text {
			return nil, t.fault("generator", "printed two inputs for one seed. Take all chance from its first argument.")
		}
		inputs = append(inputs, generated{Text: string(printed), Seed: pair[0], Size: pair[1]})
	}
	return inputs[1:], nil
}

func (t *teacher) seatGenerator(ctx context.Context) (err error) {
	if t.maker != nil {
		return nil
	}
	t.vacate()
	g, c := t.written.Generator, &checker{role: "generator"}
	program := exercises.Checker{Language: g.Language, Files: []exercises.File{{Name: exercises.MainFile(g.Language), Content: g.Code}}}
	if c.build, err = t.student.grader.planChecker(program, t.student.job.Program); err != nil {
		return t.fault("generator", "cannot be run: %v", err)
	}
	if c.lease, err = t.student.lease.Companion(ctx, c.spec()); err != nil {
		return err
	}
	if err = t.student.grader.checkers.install(ctx, c, program); err != nil {
		c.lease.Release()
		return err
	}
	t.maker = c
	return nil
}

func (t *teacher) runGenerator(ctx context.Context, lease *pool.Lease, cmd vmm.Command, input []byte) ([]byte, error) {
	done, err := lease.Core(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	var stdout bytes.Buffer
	stderr := &clipped{max: maxTestText}
	cmd.Stdout, cmd.Stderr, cmd.Isolated, cmd.Limits = &stdout, stderr, true, vmm.WithDefaults(cmd.Limits)
	switch exit, err := lease.Run(ctx, cmd, input); {
	case err != nil:
		return nil, err
	case exit.Starved:
		return nil, errStarved
	case exit.Limit != "":
		return nil, t.fault("generator", "%s", limitReason(exit.Limit, cmd.Limits))
	case exit.Code != 0:
		return nil, t.fault("generator", "ended with exit code %d:\n%s", exit.Code, stderr)
	}
	return stdout.Bytes(), nil
}
