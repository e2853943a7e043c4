package sandbox

import (
	"context"
)

// Pause stops every process until Resume. The sandbox's own time-out goes on counting, and those of its executions do not.
func (s *Sandbox) Pause(ctx context.Context) error { return s.shift(ctx, Paused) }

// Resume lets a paused sandbox go on.
func (s *Sandbox) Resume(ctx context.Context) error { return s.shift(ctx, Running) }

func (s *Sandbox) shift(ctx context.Context, to Status) (err error) {
	// A change that is half made would leave the status wrong.
	ctx = context.WithoutCancel(ctx)
	s.shifting.Lock()
	defer s.shifting.Unlock()
	s.mu.Lock()
	from, lease := s.info.Status, s.lease
	s.mu.Unlock()
	switch {
	case from == Stopped || from == to:
		return context.Cause(s.ctx)
	case to == Paused:
		err = lease.Freeze(ctx)
	default:
		err = lease.Thaw(ctx)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	if err == nil {
		s.setStatus(to)
	}
	return err
}
