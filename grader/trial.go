package grader

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// trial is the grading of one job, in one sandbox that the kinds of test share.
type trial struct {
	grader *Grader
	// job's program has the support files laid over it, and its time limit filled in.
	job   Job
	lease *pool.Lease
	room  int // bytes kept of each text
	// program is the plan of the job's program as it is.
	program *build
	// built is what the result says of compiling. Students see it, so a kind
	// sets it only from a build that holds nothing hidden.
	built compiled
	// entry is the student's own entry file, and builds holds the plans of scripts and commands.
	entry  string
	builds map[[2]string]*build
	// results has a place for each test, whose Verdict is empty until it has run.
	results []TestResult
	// cutOff says that an impatient job has seen enough.
	cutOff   bool
	fairness fairness
	// checker is in the second sandbox, once a test has needed that.
	checker *checker
	// library is the program for function tests and unit tests, once one has needed it.
	library *library
	// shown is the notebook as it ran with the visible tests, once a test has needed that.
	shown *Notebook

	// judge runs the build that is in the sandbox, and current is what came of compiling that.
	judge   *judge
	current compiled
}

func (g *Grader) startTrial(ctx context.Context, owner string, priority pool.Priority, job Job) (*trial, error) {
	if err := g.settle(ctx, &job.Program); err != nil {
		return nil, err
	}
	job.Program.Limits.CPU = cmp.Or(max(job.Program.Limits.CPU, 0), g.config.TestTime)
	l, err := languageByID(job.Program.Language)
	if err != nil {
		return nil, err
	}
	entry := job.Program.mainFile(l)
	job.Program.Files = overlay(job.Program.Files, job.Support)
	if usual := exercises.MainFile(l.id); slices.ContainsFunc(job.Support, func(f exercises.File) bool { return f.Name == usual }) && job.Notebook == "" {
		job.Program.Main = usual
	} else if entry != "" {
		job.Program.Main = entry
	}
	b, err := g.plan(job.Program)
	if err != nil {
		return nil, err
	}
	if job.Optimize {
		b = b.asInContest()
	}
	for _, k := range kinds {
		if k.before != nil && slices.ContainsFunc(job.Tests, k.claims) {
			if err := k.before(ctx, g, pool.Request{Owner: owner, Priority: priority}, job); err != nil {
				return nil, err
			}
		}
	}
	if len(job.Tests) > 0 && kindOf(job.Tests[0]) == programKind {
		b.expect(commandFor(b, vmm.Piped, job.Tests[0]))
	} else if len(job.Tests) > 0 && job.Tests[0].Call != nil && l == python {
		b.expect(vmm.Command{Args: []string{b.tools.program, pythonCaller}, Env: b.env, Limits: b.limits, Isolated: true})
	}
	spec := b.spec()
	if slices.ContainsFunc(job.Tests, func(test exercises.Test) bool { return kindOf(test) != programKind }) {
		spec.Memory = vmm.SpecFor(compileLimits(b.limits)).Memory
	}
	var lease *pool.Lease
	if job.beside != nil {
		lease, err = job.beside.Companion(ctx, spec)
	} else {
		lease, err = g.config.Pool.Take(ctx, pool.Request{Owner: owner, Priority: priority, Spec: spec})
	}
	if err != nil {
		return nil, err
	}
	room := min(maxTestText, max(minTestText, maxResultText/textsPerTest/max(len(job.Tests), 1)))
	return &trial{
		grader: g, job: job, lease: lease, room: room, program: b, built: compiled{ok: true},
		entry: entry, builds: map[[2]string]*build{}, results: make([]TestResult, len(job.Tests)),
	}, nil
}

func (t *trial) end() {
	t.lease.Release()
	if t.checker != nil {
		t.checker.lease.Release()
	}
}

// runAll runs the visible or the hidden tests of one kind, but for those that need no run.
func (t *trial) runAll(ctx context.Context, k *kind, hidden bool) error {
	groups := newGroupTree(t.job.Groups, len(t.job.Tests), func(i int) string { return t.job.Tests[i].Group })
	var batch []int
	for i, test := range t.job.Tests {
		if test.Hidden != hidden || kindOf(test) != k {
			continue
		}
		// Where the program does not compile, every test says so.
		if (t.built.ok || k != programKind) && (t.cutOff || groups.skips(i, t.results)) {
			t.record(i, skipped(test))
		} else if twin := t.twin(i); twin >= 0 {
			t.record(i, t.results[twin])
		} else if batch = append(batch, i); !k.together {
			if err := t.run(ctx, k, groups, batch); err != nil {
				return err
			}
			batch = nil
		}
	}
	return t.run(ctx, k, groups, batch)
}

func (t *trial) run(ctx context.Context, k *kind, groups groupTree, places []int) error {
	if len(places) == 0 {
		return nil
	}
	tests := make([]exercises.Test, len(places))
	for n, i := range places {
		tests[n] = t.job.Tests[i]
	}
	t.fairness.late = nil
	results, err := k.run(ctx, t, tests)
	if err != nil {
		return err
	}
	anyLate := len(t.fairness.late) > 0
	for n, i := range places {
		// Of tests that ran together, those after their group had stopped count no more than any others.
		if results[n].ran() && groups.skips(i, t.results) {
			results[n] = skipped(tests[n])
		} else if anyLate {
			if results[n], err = t.recheckAlone(ctx, k, tests[n], results[n]); err != nil {
				return err
			}
		}
		t.record(i, results[n])
	}
	return nil
}

// record adds to a result what every kind of test has.
func (t *trial) record(i int, r TestResult) {
	test := t.job.Tests[i]
	r.Name, r.Points, r.Group, r.Note = test.Name, test.Points, test.Group, ""
	if r.Failed() && r.Verdict != CompileError || r.Partial {
		r.Note = visible(test.Message)
	}
	t.results[i] = r
	t.cutOff = t.cutOff || t.runsOutOfPatience(r)
}

// isAtLastTest reports whether just one test has yet to be recorded.
func (t *trial) isAtLastTest() bool {
	unrun := func(r TestResult) bool { return r.Verdict == "" }
	first := slices.IndexFunc(t.results, unrun)
	return first >= 0 && !slices.ContainsFunc(t.results[first+1:], unrun)
}

// twin returns the place of a test in another group that has just the same run behind it, or -1.
func (t *trial) twin(i int) int {
	test := t.job.Tests[i]
	for at, other := range t.job.Tests[:i] {
		if other.Group == test.Group || other.Input != test.Input || !t.results[at].ran() {
			continue
		}
		other.Name, other.Group, other.Message = test.Name, test.Group, test.Message
		if !t.job.compareOf(test).Rule.RunsChecker() {
			other.Points = test.Points
		}
		if reflect.DeepEqual(other, test) {
			return at
		}
	}
	return -1
}

// use makes b the only program in the sandbox and compiles it, unless it is there already.
func (t *trial) use(ctx context.Context, b *build) (compiled, error) {
	if t.judge != nil {
		if t.judge.build == b {
			return t.current, nil
		}
		if err := t.lease.Remove(ctx, vmm.WorkDir, vmm.BuildDir, "/tmp"); err != nil {
			return compiled{}, fmt.Errorf("clearing the sandbox: %w", err)
		}
	}
	t.judge = &judge{build: b, lease: t.lease, prompts: t.job.Prompts, room: t.room, trial: t}
	var err error
	t.current, err = t.judge.prepare(ctx)
	return t.current, err
}

// overlay returns files with over in the place of those whose names clash with its own.
func overlay(files, over []exercises.File) []exercises.File {
	kept := slices.DeleteFunc(slices.Clone(files), func(f exercises.File) bool {
		return slices.ContainsFunc(over, func(o exercises.File) bool {
			a, b := strings.ToLower(f.Name)+"/", strings.ToLower(o.Name)+"/"
			return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
		})
	})
	return append(kept, over...)
}
