package grader

import (
	"cmp"
	"context"
	"fmt"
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

	// judge runs the build that is in the sandbox, and current is what came of compiling that.
	judge   *judge
	current compiled
}

func (g *Grader) startTrial(ctx context.Context, owner string, priority pool.Priority, job Job) (*trial, error) {
	job.Program.Limits.CPU = cmp.Or(max(job.Program.Limits.CPU, 0), g.config.TestTime)
	job.Program.Files = overlay(job.Program.Files, job.Support)
	b, err := g.plan(job.Program)
	if err != nil {
		return nil, err
	}
	spec := b.spec()
	if slices.ContainsFunc(job.Tests, func(test exercises.Test) bool { return kindOf(test) != programKind }) {
		spec = vmm.SpecFor(compileLimits(b.limits))
	}
	lease, err := g.config.Pool.Take(ctx, pool.Request{Owner: owner, Priority: priority, Spec: spec})
	if err != nil {
		return nil, err
	}
	room := min(maxTestText, max(minTestText, maxResultText/textsPerTest/max(len(job.Tests), 1)))
	return &trial{grader: g, job: job, lease: lease, room: room, program: b, built: compiled{ok: true}}, nil
}

func (t *trial) end() { t.lease.Release() }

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
	t.judge = &judge{build: b, lease: t.lease, prompts: t.job.Prompts, room: t.room}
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
