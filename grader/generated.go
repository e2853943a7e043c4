package grader

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkler/exercises"
	"sparkler/exercises/literal"
	"sparkler/vmm/pool"
)

// The work of shrinking is counted in runs and never in time, so that it ends alike on any host.
// Tests lower these.
var (
	shrinkRuns        = 150
	shrinkRunsInJava  = 60
	shrinkRunsInBatch = 400
	shrinkSteps       = 40
	// shrinkLimitsMet is how often a program may run into a limit, which is slow, in one test.
	shrinkLimitsMet = 3
)

func shrinkRunsFor(language string, calls bool) int {
	switch {
	case language == python.id && calls:
		return shrinkRunsInBatch
	case language == "java":
		return shrinkRunsInJava
	}
	return shrinkRuns
}

// Search says how a generated test came by the input that its result shows.
type Search struct {
	// Inputs counts the different inputs that were tried, up to the first that failed.
	Inputs int `json:"inputs"`
	// Shrinks counts the steps from that input to the one shown.
	Shrinks    int  `json:"shrinks,omitempty"`
	PerStudent bool `json:"per_student,omitempty"`
	// Summary says all this in a sentence or two.
	Summary string `json:"summary"`
	// whole says that the result has the input as it was given, neither cut nor spelled out.
	whole bool
}

// generatedKind compares the program with the solution on a generator's inputs.
var generatedKind = &kind{claims: exercises.Test.IsGenerated}

// The solution has a trial of its own, which refers back to the kinds.
func init() {
	generatedKind.before = func(ctx context.Context, g *Grader, asker pool.Request, job Job) error {
		if !slices.ContainsFunc(job.Tests, func(t exercises.Test) bool { return t.IsGenerated() && t.Generator.Calls }) {
			return nil
		}
		job.Tests = []exercises.Test{{Call: &exercises.Call{}}}
		return makeKits(ctx, g, asker, job)
	}
	generatedKind.run = func(ctx context.Context, t *trial, tests []exercises.Test) ([]TestResult, error) {
		if t.job.Reference == nil {
			return nil, CheckerError(fmt.Sprintf("test %q has no solution to compare with", tests[0].Name))
		}
		s := &search{trial: t, test: tests[0], teacher: newTeacher(t, tests[0]), tried: map[string]bool{}, batches: t.job.Program.Language == python.id}
		defer s.teacher.leave()
		result, err := s.run(ctx)
		return []TestResult{result}, err
	}
}

// search is one generated test of one program.
type search struct {
	*trial
	test    exercises.Test
	teacher *teacher
	// tried holds the inputs that need no further run.
	tried map[string]bool
	// batches is cleared once the program has shown that it passes only on its own, as one with prompts does.
	batches   bool
	limitsMet int
	// shrinking says that the verdict is known, so a failure of the teacher's code costs only that input.
	shrinking bool
}

// finding is an input with the program's result on it.
type finding struct {
	input  generated
	result TestResult
}

func (s *search) run(ctx context.Context) (TestResult, error) {
	inputs, err := s.teacher.inputs(ctx)
	if err != nil {
		return TestResult{}, err
	}
	if inputs = s.fresh(inputs); len(inputs) == 0 {
		return TestResult{}, s.teacher.fault("generator", "makes only the inputs of hidden tests")
	}
	found, count, err := s.firstFailure(ctx, inputs)
	if err == nil && found == nil {
		// A test that passes shows one input as an example.
		found, err = s.alone(ctx, inputs[len(inputs)/2])
	}
	if err != nil {
		return TestResult{}, err
	}
	if found.result.Verdict == CompileError {
		return s.resultOf(s.test, uncompiled), nil
	}
	how := Search{Inputs: count, PerStudent: s.test.Generator.PerStudent}
	if found.result.Failed() && !s.job.verdictsOnly {
		if how.Shrinks, err = s.shrink(ctx, found); err != nil {
			return TestResult{}, err
		}
	}
	_, unreadable := literal.ParseCall(found.result.Call)
	how.whole = found.result.Input == found.input.Text || unreadable == nil && !strings.Contains(found.result.Call, "\n")
	return how.describe(found.result), nil
}

// fresh returns the inputs that are still to be tried, each once. A hidden
// test's input never is, since a result would show it with its answer.
func (s *search) fresh(inputs []generated) (kept []generated) {
	listed := map[string]bool{}
	for _, in := range inputs {
		if listed[in.Text] || s.tried[in.Text] {
			continue
		}
		listed[in.Text] = true
		if s.test.Hidden || !slices.Contains(s.job.Reference.Hidden, s.test.On(in.Text).Fingerprint()) {
			kept = append(kept, in)
		}
	}
	return kept
}

// firstFailure tries inputs in order until one fails, and returns that and how many it
// tried. If none fails, it returns the one that earned least, or nil if all earned full points.
func (s *search) firstFailure(ctx context.Context, inputs []generated) (found *finding, count int, err error) {
	for ; count < len(inputs); count++ {
		ahead := inputs[count:min(count+s.stride(count), len(inputs))]
		tests, err := s.teacher.tests(ctx, ahead)
		if err != nil {
			return nil, 0, err
		}
		passed, screened := 0, s.batches && len(tests) > 1
		if screened {
			if passed, err = s.screen(ctx, tests); err != nil {
				return nil, 0, err
			}
		}
		for _, in := range ahead[:passed] {
			s.tried[in.Text] = true
		}
		if passed > 0 && passed == len(tests) {
			count += passed - 1
			continue
		}
		count += passed
		one, err := s.alone(ctx, inputs[count])
		switch _, ours := errors.AsType[CheckerError](err); {
		case ours && s.shrinking:
		case err != nil:
			return nil, 0, err
		case one.result.Failed():
			return one, count + 1, nil
		case one.result.Partial && (found == nil || one.result.EarnedPoints < found.result.EarnedPoints):
			found = one
		}
		s.batches = s.batches && !screened
	}
	return found, count, nil
}

// stride is how many answers are worth asking the solution for at once, after so many that passed.
func (s *search) stride(passed int) int {
	most := maxBatch
	if s.shrinking {
		// A failure is likely to come soon, and what lies behind it is wasted.
		most = min(maxBatch, maxBatch/5+passed)
	}
	switch {
	case s.job.compareOf(s.test).Rule == exercises.RuleChecker && !s.test.Generator.Calls:
		// The checker and the solution take turns in the second sandbox.
		return most
	case s.batches && (s.test.Generator.Calls || !s.shrinking):
		return most
	}
	return 1
}

// alone runs the program on one input, just as if a teacher had written that test out.
func (s *search) alone(ctx context.Context, in generated) (*finding, error) {
	s.tried[in.Text] = true
	test, err := s.teacher.test(ctx, in)
	if err != nil {
		return nil, err
	}
	if test.Call == nil && s.job.compareOf(test).Rule.RunsChecker() {
		s.teacher.leave()
	}
	results, err := kindOf(test).run(ctx, s.trial, []exercises.Test{test})
	if err != nil {
		return nil, err
	}
	if verdict := results[0].Verdict; verdict == TimeLimit || verdict == MemoryLimit || verdict == OutputLimit {
		s.limitsMet++
	}
	return &finding{in, results[0]}, nil
}

// shrink replaces found by ever simpler inputs that fail too, and returns how often.
func (s *search) shrink(ctx context.Context, found *finding) (steps int, err error) {
	runs := shrinkRunsFor(s.job.Program.Language, s.test.Generator.Calls)
	for s.shrinking = true; steps < shrinkSteps && runs > 0 && s.limitsMet < shrinkLimitsMet; steps++ {
		inputs, err := s.teacher.simpler(ctx, found.input)
		if _, ours := errors.AsType[CheckerError](err); err != nil && !ours {
			return 0, err
		}
		inputs = s.fresh(inputs)
		simpler, count, err := s.firstFailure(ctx, inputs[:min(len(inputs), runs)])
		if _, ours := errors.AsType[CheckerError](err); err != nil && !ours {
			return 0, err
		}
		if simpler == nil || !simpler.result.Failed() {
			break
		}
		*found, runs = *simpler, runs-count
	}
	return steps, nil
}

// describe adds the search to the result of the input that it came to.
func (how Search) describe(r TestResult) TestResult {
	own := ""
	if how.PerStudent {
		own = " Each student gets different inputs."
	}
	switch {
	case r.Failed():
		how.Summary = "This is the smallest input found on which the program and the solution differ."
	case how.Inputs == 1:
		how.Summary = "The program passes on this generated input."
	case r.Partial:
		how.Summary = fmt.Sprintf("Of %d generated inputs, this one earned least.", how.Inputs)
	default:
		how.Summary = fmt.Sprintf("The program agrees with the solution on %d generated inputs. This is one of them.", how.Inputs)
	}
	// A call's message names the call, and feedback is read without the rest.
	if input := strings.TrimSuffix(r.Input, "\n"); r.Failed() && r.Call == "" && r.Rule != exercises.RuleInteractor {
		r.Message = fmt.Sprintf("On the input %s: %s", brief(strconv.Quote(input)), r.Message)
	} else if r.Failed() && !strings.Contains(r.Message, brief(r.Call)) {
		r.Message = fmt.Sprintf("On %s: %s", brief(r.Call), r.Message)
	}
	how.Summary += own
	r.Search = &how
	return r
}
