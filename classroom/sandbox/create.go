package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// What a sandbox gets, and the most that it may ask for. The defaults fit the usual microVM, which is kept ready.
const (
	DefaultTimeout = time.Hour
	MaxTimeout     = 7 * 24 * time.Hour
	defaultMemory  = 512 * vmm.MB
	defaultDisk    = 200 * vmm.MB
	minMemory      = 32 * vmm.MB
	MaxMemory      = 4096 * vmm.MB
	// MaxDisk also bounds one file.
	MaxDisk = 2048 * vmm.MB
	// maxThreads and maxOutput hold for each execution.
	maxThreads = 256
	maxOutput  = 256 * vmm.MB
)

// Options describe a new sandbox. The zero value is the default.
type Options struct {
	// Template is a name or an id.
	Template string
	// Timeout is how long the sandbox lasts, used or not.
	Timeout time.Duration
	Env     map[string]string
	// Internet asks for the network that the operator allows. Info says whether there is any.
	Internet bool
	// Memory bounds each execution, and Disk all files together. Both are in bytes.
	Memory, Disk int64
}

// Create returns a sandbox that is ready for use. It writes nothing to disk.
func (f *Fleet) Create(ctx context.Context, owner Owner, o Options) (*Sandbox, error) {
	template, err := f.config.Templates(ctx, owner, o.Template)
	if err != nil {
		return nil, err
	}
	now := f.config.Clock.Now()
	s := f.newSandbox(owner, fmt.Sprintf("sbx%014x%s", now.UnixMicro(), strings.ToLower(rand.Text()[:8])))
	s.info = Info{
		ID: s.ID, Status: Running, Template: template, Created: now, Timeout: cmp.Or(o.Timeout, DefaultTimeout),
		Memory: cmp.Or(o.Memory, template.Memory, defaultMemory), Disk: cmp.Or(o.Disk, template.Disk, defaultDisk),
		Internet: o.Internet && f.config.Proxy.Enabled(),
	}
	s.info.Expires = now.Add(s.info.Timeout)
	s.env = map[string]string{"SANDBOX_ID": s.ID}
	if s.env, err = mergeEnv(s.env, o.Env); err != nil {
		return nil, err
	}
	if err := cmp.Or(checkSizes(s.info.Memory, s.info.Disk), checkTimeout("A sandbox's", s.info.Timeout)); err != nil {
		return nil, err
	}
	leave, err := f.reserve(owner, true)
	if err != nil {
		return nil, err
	}
	lease, err := f.config.Pool.Take(ctx, s.request())
	if err != nil {
		leave(nil)
		return nil, err
	}
	if err = s.wake(ctx, lease); err == nil {
		err = s.furnish(ctx)
	}
	if leave(s); err == nil && f.ctx.Err() != nil {
		err = errStopping
	}
	if err == nil {
		err = s.launch(ctx, template)
	}
	if err != nil {
		s.end(err)
		return nil, err
	}
	return s, nil
}

func (s *Sandbox) furnish(ctx context.Context) error {
	lent, err := s.lent()
	if err != nil {
		return err
	}
	return lent.Furnish(ctx)
}

func checkSizes(memory, disk int64) error {
	switch {
	case memory < minMemory || memory > MaxMemory:
		return classroom.Errorf(classroom.Invalid, "A sandbox's memory must be from %d to %d MB.", minMemory/vmm.MB, MaxMemory/vmm.MB)
	case disk < vmm.MB || disk > MaxDisk:
		return classroom.Errorf(classroom.Invalid, "A sandbox's disk must be from 1 to %d MB.", MaxDisk/vmm.MB)
	}
	return nil
}

func checkTimeout(whose string, d time.Duration) error {
	if d <= 0 || d > MaxTimeout {
		return classroom.Errorf(classroom.Invalid, "%s time-out must be above 0 and at most %.0f seconds.", whose, MaxTimeout.Seconds())
	}
	return nil
}

// limits leave time to the host, whose clock stops during a pause.
func (s *Sandbox) limits() vmm.Limits {
	return vmm.Limits{
		CPU: MaxTimeout, Wall: MaxTimeout, Memory: s.info.Memory, Disk: s.info.Disk,
		Output: maxOutput, Processes: maxThreads, RefuseForks: true,
	}
}

func (s *Sandbox) request() pool.Request {
	spec := vmm.SpecFor(s.limits())
	if spec.Template = s.info.Template.Root; spec.Template == "" {
		spec.Warm = s.fleet.config.Grader.KernelWarmth()
	}
	return pool.Request{Owner: s.owner.name(), Priority: pool.API, Spec: spec, Session: true}
}
