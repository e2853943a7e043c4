package grader

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/vmm/pool"
)

// answer is a generated input as a test that is written out, or else how the solution failed on it.
type answer struct {
	test  exercises.Test
	fault error
}

// test returns the test of one input, which expects what the solution does.
func (t *teacher) test(ctx context.Context, in generated) (exercises.Test, error) {
	_, err := t.tests(ctx, []generated{in})
	return t.known[in.Text].test, cmp.Or(err, t.known[in.Text].fault)
}

// tests returns those of the first inputs, at least one unless the solution fails on that. A
// failure counts only when its input's turn comes, so that asking ahead changes no outcome.
func (t *teacher) tests(ctx context.Context, inputs []generated) (tests []exercises.Test, err error) {
	if _, known := t.known[inputs[0].Text]; !known {
		if err := t.learn(ctx, inputs); err != nil {
			return nil, err
		}
	}
	for _, in := range inputs {
		a, known := t.known[in.Text]
		if !known || a.fault != nil {
			break
		}
		tests = append(tests, a.test)
	}
	return tests, nil
}

func (t *teacher) learn(ctx context.Context, inputs []generated) error {
	kept := &t.student.grader.answers
	var open []generated
	t.known = map[string]answer{}
	for _, in := range inputs {
		if test, known := kept.get(keyOf(t.key, in.Text)); known {
			t.known[in.Text] = answer{test: test}
		} else if test = t.written.On(in.Text); test.Call == nil && t.student.job.compareOf(test).Rule == exercises.RuleInteractor {
			t.known[in.Text] = answer{test: test}
		} else {
			open = append(open, in)
		}
	}
	if len(open) == 0 {
		return nil
	}
	if err := t.seatSolution(ctx); err != nil {
		return err
	}
	solve := t.solveInputs
	if t.written.Generator.Calls {
		solve = t.solveCalls
	}
	answers, err := solve(ctx, open)
	for i, a := range answers {
		if t.known[open[i].Text] = a; a.fault == nil {
			weight := len(open[i].Text) + len(a.test.ExpectedOutput)
			if a.test.Call != nil {
				weight += len(a.test.Call.Returns) + len(a.test.Call.Leaves)
			}
			kept.put(keyOf(t.key, open[i].Text), a.test, weight)
		}
	}
	return err
}

// seatSolution takes the solution's sandbox. Nothing is compiled there until an answer is needed.
func (t *teacher) seatSolution(ctx context.Context) (err error) {
	if t.solver != nil {
		return nil
	}
	t.vacate()
	job, reference := t.student.job, t.student.job.Reference
	job.Program.Language, job.Program.Files, job.Program.Main = reference.Language, reference.Solution, reference.Main
	job.Tests, job.UnitFiles, job.beside = []exercises.Test{t.written}, nil, t.student.lease
	// A solution that is close to the limit must not fail now and then.
	job.Program.Limits.CPU = 2 * cmp.Or(t.written.TimeLimit, job.Program.Limits.CPU)
	t.solver, err = t.student.grader.startTrial(ctx, "", pool.Batch, job)
	if input, ok := errors.AsType[InputError](err); ok {
		// It would blame the submission.
		return t.fault("solution", "cannot be run: %v", input)
	}
	return err
}

// solveInputs stops after the first input on which the solution fails.
func (t *teacher) solveInputs(ctx context.Context, inputs []generated) (answers []answer, err error) {
	s := t.solver
	if s.judge == nil {
		// Like a checker, it is compiled once for all submissions.
		c, p := &checker{build: s.program.fastest(), role: "solution", lease: s.lease}, s.job.Program
		if err := s.grader.checkers.install(ctx, c, exercises.Checker{Language: p.Language, Files: p.Files, Main: p.Main}); err != nil {
			return nil, err
		}
		s.judge = &judge{build: c.build, lease: s.lease, prompts: s.job.Prompts, room: maxTestText, trial: s}
	}
	for _, in := range inputs {
		test := t.written.On(in.Text)
		asked := test
		asked.TimeLimit = 0
		output, err := withFiles(ctx, s.judge, asked, func() (Output, error) { return s.judge.output(ctx, asked) })
		if err != nil {
			return nil, err
		}
		if len(output.Text) > maxGenerated {
			output.Problem = "It printed more than " + size(maxGenerated) + "."
		}
		if output.Problem != "" {
			fault := t.fault("solution", "failed on the input %s: %s\n%s", brief(strconv.Quote(in.Text)), output.Problem, output.Detail)
			return append(answers, answer{fault: fault}), nil
		}
		test.ExpectedOutput = output.Text
		answers = append(answers, answer{test: test})
	}
	return answers, nil
}

// solveCalls stops after the first call on which the solution fails.
func (t *teacher) solveCalls(ctx context.Context, inputs []generated) (answers []answer, err error) {
	s := t.solver
	cases := make([]callCase, len(inputs))
	for i, in := range inputs {
		asked := t.written.On(in.Text)
		asked.TimeLimit = 0
		if cases[i], err = newCallCase(s.job.Program.Language, asked); err != nil {
			return nil, err
		}
		if t.written.Generator.Compares(exercises.SameLeaves) {
			cases[i].leaves.Items = cases[i].call.Arguments
		}
	}
	runs, err := s.batchCalls(ctx, cases)
	for i := 0; err == nil && i < len(cases); i++ {
		if err = s.prepareCalls(ctx, []string{cases[i].call.Function}); err != nil {
			break
		}
		h := s.library.harnesses[cases[i].call.Function]
		if h.refusal.verdict != "" {
			fault := t.fault("solution", "cannot be called: %s\n%s%s", h.refusal.message, h.refusal.details, s.built.output)
			return append(answers, answer{fault: fault}), nil
		}
		if i == len(runs) {
			var seen callRun
			if seen, err = s.call(ctx, cases[i], h); err != nil {
				break
			}
			runs = append(runs, seen)
		}
		if answers = append(answers, t.expect(inputs[i], runs[i], h)); answers[i].fault != nil {
			break
		}
	}
	return answers, err
}

// expect writes down what came of the solution's call.
func (t *teacher) expect(in generated, seen callRun, h harness) answer {
	test, g, language := t.written.On(in.Text), t.written.Generator, t.solver.job.Program.Language
	report := slices.Concat(seen.report, make([]literal.Value, 4))
	switch value, left := report[1], report[2]; {
	case report[0].Text == "raised" && g.Compares(exercises.SameRaises):
		if types := texts(value); len(types) > 0 && !slices.Contains(memoryErrors, types[0]) {
			test.Call.Raises = types[0]
		}
	case report[0].Text == "returned":
		isVoid := value.Kind == literal.Undefined && language != "javascript"
		if g.Compares(exercises.SameReturns) && !isVoid {
			test.Call.Returns = value.String()
		}
		if len(left.Items) > 0 {
			test.Call.Leaves = left.String()
		}
	}
	if test.Call.Prints = g.Compares(exercises.SameOutput); test.Call.Prints {
		test.ExpectedOutput = seen.printed
	}
	// The solution must pass its own test.
	c, err := newCallCase(language, test)
	e := ending{verdict: WrongAnswer}
	if err == nil {
		if e, _, err = c.judge(seen, h, t.student.job); err != nil {
			return answer{fault: err}
		}
	}
	switch values := test.Call.Returns + test.Call.Leaves; {
	case len(values)+len(test.ExpectedOutput) > maxGenerated:
		e.message = "its answer is larger than " + size(maxGenerated) + "."
	case e.verdict == Passed:
		return answer{test: test}
	case e.verdict == WrongAnswer:
		e.message = brief(values) + " is not plain data, or holds NaN, so nothing can equal it."
	case report[0].Text == "raised":
		e.message = strings.TrimSuffix(e.message, ".") + ". If that is meant, list raises under same."
	}
	return answer{fault: t.fault("solution", "failed on %s: %s\n%s", brief(in.Text), e.message, e.details)}
}
