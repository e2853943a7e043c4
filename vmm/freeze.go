package vmm

import (
	"context"

	"sparkler/vmm/wire"
)

// Freeze stops every process until Thaw. Their limits go on counting time by the clock.
func (s *Sandbox) Freeze(ctx context.Context) error {
	return s.call(ctx, wire.Request{Freeze: &wire.Freeze{}}, awaitReply)
}

// Thaw lets the processes go on.
func (s *Sandbox) Thaw(ctx context.Context) error {
	return s.call(ctx, wire.Request{Freeze: &wire.Freeze{Thaw: true}}, awaitReply)
}

// Yield leaves the sandbox little more than the CPU time that other sandboxes do not want.
func (s *Sandbox) Yield() {
	s.measuring.RLock()
	defer s.measuring.RUnlock()
	if s.machine.Yield != nil && s.conn.Err() == nil {
		s.machine.Yield()
	}
}
