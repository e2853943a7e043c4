package sandbox

import (
	"context"
	"errors"

	"sparkler/classroom"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// Pause stops every process until Resume. The sandbox's own time-out goes on counting, and those of its
// executions do not. A microVM becomes a snapshot if there is room, which ends its terminals and watches.
func (s *Sandbox) Pause(ctx context.Context) error { return s.shift(ctx, Paused, s.pause) }

// Resume lets a paused sandbox go on.
func (s *Sandbox) Resume(ctx context.Context) error { return s.shift(ctx, Running, s.resume) }

func (s *Sandbox) shift(ctx context.Context, to Status, change func(context.Context, *pool.Lease) error) error {
	s.shifting.Lock()
	defer s.shifting.Unlock()
	s.mu.Lock()
	from, lease := s.info.Status, s.lease
	s.mu.Unlock()
	var err error
	if from != Stopped && from != to {
		// A change that is half made would leave the status wrong.
		err = change(context.WithoutCancel(ctx), lease)
	}
	if cause := s.checkAlive(); cause != nil {
		return cause
	}
	return err
}

// become changes the status and what holds the sandbox, and reports false if that has ended meanwhile.
func (s *Sandbox) become(status Status, lease *pool.Lease, snapshot string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.lease, s.snapshot = lease, snapshot
	s.setStatus(status)
	return true
}

func (s *Sandbox) pause(ctx context.Context, lease *pool.Lease) error {
	// The lease is put aside, since its end is now no accident.
	if lease.CanPause() && s.become(Paused, nil, "") {
		snapshot, err := lease.Pause(ctx)
		if !errors.Is(err, vmm.ErrNoRoom) {
			lease.Release()
			s.keepSnapshot(ctx, snapshot, err)
			return nil
		}
		if !s.become(Running, lease, "") {
			lease.Release()
		}
	}
	err := lease.Freeze(ctx)
	if err == nil {
		s.become(Paused, lease, "")
	}
	return err
}

func (s *Sandbox) keepSnapshot(ctx context.Context, snapshot string, err error) {
	log := s.fleet.config.Log
	switch {
	case err != nil:
		log.ErrorContext(ctx, "cannot take a sandbox's snapshot", "error", err)
		s.end(classroom.Errorf(Ended, "The sandbox %s was lost while it was being paused.", s.ID))
	case !s.become(Paused, nil, snapshot):
		s.forget(snapshot)
	default:
		if err := s.store(ctx); err != nil {
			log.ErrorContext(ctx, "a paused sandbox will not outlast a restart", "error", err)
		}
	}
}

func (s *Sandbox) forget(snapshot string) {
	if err := errors.Join(s.fleet.config.Pool.Forget(context.Background(), snapshot), s.store(context.Background())); err != nil {
		s.fleet.config.Log.Error("cannot delete a paused sandbox", "error", err)
	}
}

func (s *Sandbox) resume(ctx context.Context, lease *pool.Lease) error {
	if lease != nil {
		err := lease.Thaw(ctx)
		if err == nil {
			s.become(Running, lease, "")
		}
		return err
	}
	leave, err := s.fleet.reserve(s.owner, false)
	if err != nil {
		return err
	}
	defer leave(nil)
	s.mu.Lock()
	snapshot := s.snapshot
	s.mu.Unlock()
	lease, err = s.fleet.config.Pool.Resume(ctx, s.request(), snapshot)
	if errors.Is(err, vmm.ErrNoSnapshot) {
		s.end(classroom.Errorf(Ended, "The snapshot of the sandbox %s is gone. None outlasts an upgrade of Sparkler or of its host.", s.ID))
	}
	if err != nil {
		return err
	}
	if err := errors.Join(s.wake(ctx, lease), s.store(ctx)); err != nil {
		s.fleet.config.Log.ErrorContext(ctx, "a resumed sandbox lacks its network, or keeps a stale record", "error", err)
	}
	return nil
}
