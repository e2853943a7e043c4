package sandbox

import (
	"context"
	"errors"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// Status is the state of a sandbox, or of an execution.
type Status string

// A sandbox is Running, Paused or Stopped. An execution is Running until it has one of the other four.
const (
	Running   Status = "running"
	Paused    Status = "paused"
	Stopped   Status = "stopped"
	Completed Status = "completed"
	Failed    Status = "failed"
	Killed    Status = "killed"
	TimedOut  Status = "timeout"
)

// Info describes a sandbox at one moment.
type Info struct {
	ID       string
	Status   Status
	Template Template
	// Expires is Timeout after the sandbox was made, or after its time-out was last set.
	Created, Expires time.Time
	Timeout          time.Duration
	Memory, Disk     int64
	Internet         bool
	// Lasts says that it is paused as a snapshot, which outlasts a restart.
	Lasts bool
	// Requests counts the uses of its tokens, Executions all that it has had, and Failures those that did not complete.
	Requests, Executions, Failures int
}

// Sandbox is a sandbox in its owner's hands. Its methods are safe for concurrent use.
type Sandbox struct {
	ID    string
	fleet *Fleet
	owner Owner
	// ctx ends with the sandbox, and its cause says why.
	ctx    context.Context
	cancel context.CancelCauseFunc
	kernel *kernel
	shared grader.Shared
	// filing holds a value for each file request in progress.
	filing chan struct{}
	// compiler holds a value while a program compiles.
	compiler chan struct{}
	// shifting is held to pause or resume, and shared to start a process.
	shifting sync.RWMutex
	// storing orders the writes of its record.
	storing sync.Mutex

	// The fleet's lock guards these. It is taken before mu, if both are.
	tokens  []token
	endedAt time.Time

	mu   sync.Mutex
	info Info
	env  map[string]string
	// lease is nil while snapshot names one.
	lease     *pool.Lease
	snapshot  string
	processes map[*process]struct{}
	// changed is closed and replaced when the status changes.
	changed chan struct{}
	// awake is how long the sandbox had run when it last woke, at wokeAt.
	awake      time.Duration
	wokeAt     time.Time
	executions []*Execution
	// busy counts the executions, terminals and watches that hold a place.
	busy int
}

func (f *Fleet) newSandbox(owner Owner, id string) *Sandbox {
	s := &Sandbox{
		ID: id, fleet: f, owner: owner, kernel: newKernel(), compiler: make(chan struct{}, 1), filing: make(chan struct{}, maxFiling), changed: make(chan struct{}),
		processes: map[*process]struct{}{},
	}
	s.ctx, s.cancel = context.WithCancelCause(context.Background())
	return s
}

// Info describes the sandbox.
func (s *Sandbox) Info() Info {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.info
}

// SetTimeout has the sandbox end that long from now.
func (s *Sandbox) SetTimeout(ctx context.Context, timeout time.Duration) error {
	if err := errors.Join(checkTimeout("A sandbox's", timeout), s.checkAlive()); err != nil {
		return err
	}
	s.mu.Lock()
	s.info.Timeout, s.info.Expires = timeout, s.fleet.config.Clock.Now().Add(timeout)
	s.mu.Unlock()
	return s.store(ctx)
}

// Kill ends the sandbox with all that is in it.
func (s *Sandbox) Kill(context.Context) error {
	s.end(classroom.Errorf(Unknown, "The sandbox %s was not found: it has been killed.", s.ID))
	return nil
}

// checkAlive returns why the sandbox has ended, and ends it first if its time is up.
func (s *Sandbox) checkAlive() error {
	s.mu.Lock()
	expires, lease := s.info.Expires, s.lease
	s.mu.Unlock()
	switch {
	case s.ctx.Err() != nil:
	case !s.fleet.config.Clock.Now().Before(expires):
		s.end(classroom.Errorf(Ended, "The sandbox %s timed out at %s.", s.ID, expires.UTC().Format(time.RFC3339)))
	case lease != nil && isClosed(lease.Done()):
		s.end(classroom.Errorf(Ended, "The sandbox %s stopped unexpectedly.", s.ID))
	}
	return context.Cause(s.ctx)
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// end takes effect once, with the first cause.
func (s *Sandbox) end(cause error) {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		return
	}
	s.cancel(cause)
	s.setStatus(Stopped)
	lease, snapshot := s.lease, s.snapshot
	s.lease, s.snapshot, s.executions, s.env = nil, "", nil, nil
	s.mu.Unlock()
	if lease != nil {
		lease.Release()
	}
	if snapshot != "" && !errors.Is(cause, errStopping) {
		s.forget(snapshot)
	}
	f := s.fleet
	f.mu.Lock()
	delete(f.live, s.ID)
	f.ended[s.ID], s.endedAt = s, f.config.Clock.Now()
	crowded := len(f.ended) > 2*maxEnded
	f.mu.Unlock()
	if crowded {
		f.forgetEnded(maxEnded)
	}
}

// setStatus is called with mu held.
func (s *Sandbox) setStatus(status Status) {
	s.awake, s.wokeAt, s.info.Status = s.timeAwake(), time.Now(), status
	close(s.changed)
	s.changed = make(chan struct{})
}

// timeAwake is the clock of executions, which stops during a pause. The caller holds mu.
func (s *Sandbox) timeAwake() time.Duration {
	if s.info.Status != Running || s.wokeAt.IsZero() {
		return s.awake
	}
	return s.awake + time.Since(s.wokeAt)
}

// wake puts the sandbox to work on a lease, unless it has ended meanwhile.
func (s *Sandbox) wake(ctx context.Context, lease *pool.Lease) (err error) {
	lease.Yield()
	if s.Info().Internet {
		_, err = s.fleet.config.Proxy.Attach(ctx, lease.Sandbox) // the link ends with the machine
	}
	if !s.become(Running, lease, "") {
		lease.Release()
	}
	return err
}

// unusable says why nothing can be done in the sandbox now. The caller holds mu.
func (s *Sandbox) unusable() error {
	if s.info.Status == Paused {
		return classroom.Errorf(IsPaused, "The sandbox %s is paused. Resume it first.", s.ID)
	}
	return context.Cause(s.ctx)
}

// lent returns the machine of a running sandbox.
func (s *Sandbox) lent() (grader.Lent, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.unusable(); err != nil {
		return grader.Lent{}, err
	}
	return grader.Lent{Grader: s.fleet.config.Grader, Sandbox: s.lease.Sandbox, Shared: &s.shared, Limits: s.limits(), OwnRoot: s.info.Template.OwnPath}, nil
}

// whenAwake waits out a pause, and keeps the next from beginning until use has returned.
func (s *Sandbox) whenAwake(ctx context.Context, use func(grader.Lent) error) error {
	for {
		s.shifting.RLock()
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		lent, err := s.lent()
		if err == nil {
			err = use(lent)
		}
		if s.shifting.RUnlock(); classroom.CodeOf(err) != IsPaused {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// explain puts the reason for a sandbox's end or pause in place of the error that it caused.
func (s *Sandbox) explain(err error) error {
	if !errors.Is(err, vmm.ErrGone) && s.ctx.Err() == nil || err == nil {
		return err
	}
	s.shifting.RLock()
	defer s.shifting.RUnlock()
	_ = s.checkAlive()
	if _, cause := s.lent(); cause != nil {
		return cause
	}
	return err
}

// maxBusy bounds a sandbox's executions, terminals and watches together.
const maxBusy = 32

// occupy takes one of the sandbox's places until free is called.
func (s *Sandbox) occupy() (free func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.unusable(); err != nil {
		return nil, err
	}
	if s.busy == maxBusy {
		return nil, classroom.Errorf(OverQuota, "The sandbox has %d executions, terminals and watches going, which is its limit. End one first.", maxBusy)
	}
	s.busy++
	return s.vacate, nil
}

func (s *Sandbox) vacate() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy--
}
