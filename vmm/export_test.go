package vmm

import "context"

// PretendToPause lets a jail keep lasting processes, and returns what a pause does to them.
func (s *Sandbox) PretendToPause() (detach func(context.Context) error) {
	s.machine.Pause = func(context.Context, func()) (string, error) { return "", ErrNoRoom }
	return s.detach
}
