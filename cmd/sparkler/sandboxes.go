package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/image"
	"sparkler/vmm/jail"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/session"
)

// sandboxFlags belong to every command that runs code.
type sandboxFlags struct {
	hostFlags
	limitFlags
}

// hostFlags say how this host runs it.
type hostFlags struct {
	Isolation string `group:"Sandboxes" enum:"auto,firecracker,jail" default:"auto" help:"Where code runs: firecracker, jail, or auto for microVMs where one boots."`
	vmDirFlag
	PoolSize     int   `group:"Sandboxes" default:"4" help:"Sandboxes that a quiet server keeps ready."`
	MemoryBudget int64 `group:"Sandboxes" placeholder:"MB" help:"Memory for all sandboxes together (default: half of the host's)."`
	NoWarmStarts bool  `group:"Sandboxes" help:"Start every interpreter and compiler from cold."`
}

// limitFlags are the server's alone: its workers are told them with each job.
type limitFlags struct {
	RunTime      float64 `group:"Limits, unless an exercise sets its own" default:"30" help:"Seconds of CPU for a run."`
	TestTime     float64 `group:"Limits, unless an exercise sets its own" default:"5" help:"Seconds of CPU for a test."`
	MemoryLimit  int64   `group:"Limits, unless an exercise sets its own" default:"256" help:"MB of memory."`
	DiskLimit    int64   `group:"Limits, unless an exercise sets its own" default:"100" help:"MB of files."`
	OutputLimit  int64   `group:"Limits, unless an exercise sets its own" default:"1024" help:"KB of output."`
	ProcessLimit int     `group:"Limits, unless an exercise sets its own" default:"64" help:"Processes and threads."`
}

// sandboxUse says what a command wants sandboxes for.
type sandboxUse struct {
	Private []string // folders that no sandbox may see
	Serving bool     // keep sandboxes ready, and explain the choice of isolation
	// Elsewhere says that workers run all the code, so that this host need not be able to.
	Elsewhere bool
	// Roots has the custom templates, or is nil. Server, on a worker, is where it gets them.
	Roots  *rootfs.Store
	Server *bus.Bus
	Log    *slog.Logger
}

// sandboxes is a grader with everything under it.
type sandboxes struct {
	Grader     *grader.Grader
	Pool       *pool.Pool
	Isolation  vmm.Isolation
	backend    vmm.Backend
	sessions   *session.Table
	grading    grader.Config
	image      string // the microVMs' version, if that is where code runs
	elsewhere  bool
	templates  *templateFinder
	closeFirst func() error

	// These are set where there are workers.
	Fleet        *fleet.Fleet
	aboutWorkers []string
	leaveFleet   func() error
}

// withUsualLimits is for a command that runs no programs of its own choosing. The limits only size the sandboxes that are kept ready.
func (f hostFlags) withUsualLimits() sandboxFlags {
	usual := vmm.WithDefaults(vmm.Limits{})
	return sandboxFlags{f, limitFlags{
		RunTime: usual.CPU.Seconds(), TestTime: grader.DefaultTestTime.Seconds(), ProcessLimit: usual.Processes,
		MemoryLimit: usual.Memory / vmm.MB, DiskLimit: usual.Disk / vmm.MB, OutputLimit: usual.Output >> 10,
	}}
}

func (f sandboxFlags) open(ctx context.Context, use sandboxUse) (*sandboxes, error) {
	if err := f.checkRanges(); err != nil {
		return nil, err
	}
	use.Log = cmp.Or(use.Log, slog.Default())
	backend, toolchains, err := f.openBackend(ctx, use)
	if err != nil {
		return nil, err
	}
	if use.Server != nil {
		backend = fleet.WithTemplates(backend, use.Roots, use.Server)
	}
	limits := vmm.Limits{
		CPU: seconds(f.RunTime), Memory: f.MemoryLimit * vmm.MB, Disk: f.DiskLimit * vmm.MB,
		Output: f.OutputLimit << 10, Processes: f.ProcessLimit,
	}
	config := pool.Config{Spec: vmm.SpecFor(limits), Budget: f.MemoryBudget * vmm.MB, Log: use.Log}
	if use.Serving && !use.Elsewhere {
		config.Warm = f.PoolSize
	}
	s := &sandboxes{Pool: pool.New(backend, config), Isolation: backend.Isolation(), backend: backend, elsewhere: use.Elsewhere, templates: new(templateFinder)}
	s.sessions = session.New(s.Pool, session.Config{})
	s.grading = grader.Config{
		Pool: s.Pool, Sessions: s.sessions, Toolchains: toolchains, Limits: limits, TestTime: seconds(f.TestTime), Cache: grader.UserCache(),
		Cold: f.NoWarmStarts, Premake: use.Serving && !use.Elsewhere, Templates: s.templates.root,
	}
	s.Grader = grader.New(s.grading)
	if img, err := image.Open(firecracker.ImageDir(f.VMDir)); err == nil && s.Isolation.Name == "firecracker" {
		s.image = img.Version
	}
	return s, nil
}

func (f sandboxFlags) openBackend(ctx context.Context, use sandboxUse) (vmm.Backend, grader.Toolchains, error) {
	if use.Elsewhere {
		return f.describeWorkers(ctx)
	}
	if f.Isolation != "jail" {
		toolchains := grader.ImageToolchains()
		standbys := grader.New(grader.Config{Toolchains: toolchains, Cold: f.NoWarmStarts}).CommonStandbys()
		backend, err := firecracker.New(ctx, firecracker.Config{Dir: f.VMDir, Warm: imageWarmers, Standbys: standbys, Recall: f.Isolation == "auto", Roots: use.Roots, Log: use.Log})
		switch {
		case err == nil:
			if img, err := image.Open(firecracker.ImageDir(f.VMDir)); err == nil {
				toolchains = toolchains.Within(img.Packages)
			}
			return backend, toolchains, nil
		case f.Isolation == "firecracker" || ctx.Err() != nil:
			return nil, toolchains, err
		case use.Serving:
			use.Log.Info("using the jail, since there are no microVMs", "reason", err)
		}
	}
	toolchains := grader.FindToolchains(ctx)
	backend, err := jail.New(jail.Config{Paths: toolchains.Paths(), Hide: append(installedPrograms(), use.Private...), Roots: use.Roots})
	if err != nil {
		return nil, toolchains, err
	}
	return backend, toolchains, nil
}

func (f sandboxFlags) checkRanges() error {
	within := func(flag string, value, least, most float64) error {
		if value >= least && value <= most {
			return nil
		}
		return fmt.Errorf("--%s is %v, and must be from %v to %.0f", flag, value, least, most)
	}
	return errors.Join(
		within("pool-size", float64(f.PoolSize), 0, 1000),
		within("memory-budget", float64(f.MemoryBudget), 0, 1<<24),
		within("run-time", f.RunTime, 0.01, 3600),
		within("test-time", f.TestTime, 0.01, 3600),
		within("memory-limit", float64(f.MemoryLimit), 16, 16384),
		within("disk-limit", float64(f.DiskLimit), 1, 16384),
		within("output-limit", float64(f.OutputLimit), 1, 65536),
		within("process-limit", float64(f.ProcessLimit), 1, 4096),
	)
}

func seconds(n float64) time.Duration { return time.Duration(n * float64(time.Second)) }

// Close returns when every sandbox is gone.
func (s *sandboxes) Close() (err error) {
	if s.closeFirst != nil {
		err = s.closeFirst()
	}
	s.sessions.Close()
	s.Pool.Close()
	if s.leaveFleet != nil {
		return errors.Join(err, s.leaveFleet())
	}
	return errors.Join(err, s.backend.Close())
}
