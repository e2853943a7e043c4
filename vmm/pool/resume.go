package pool

import (
	"context"
	"errors"

	"sparkler/vmm"
)

// Resume starts a paused sandbox again for r's owner, as a session. It does not
// wait for memory: with none to spare, the error is ErrBusy.
func (p *Pool) Resume(ctx context.Context, r Request, handle string) (*Lease, error) {
	resumer, ok := p.backend.(vmm.Resumer)
	if !ok {
		return nil, vmm.ErrNoSnapshot
	}
	var err error
	p.update(func() {
		if p.ctx.Err() != nil {
			err = ErrClosed
		} else if !p.hasRoom() {
			p.makeRoom()
			err = ErrBusy
		}
	})
	if err != nil {
		return nil, err
	}
	sandbox, err := resumer.Resume(ctx, handle)
	if err != nil {
		return nil, err
	}
	r.Session = true
	lease := &Lease{Sandbox: sandbox, pool: p, request: r, memory: p.footprint}
	p.update(func() {
		if err = p.ctx.Err(); err == nil {
			p.line.remove(p.line.join(r, p.config.Now())) // Release leaves the line
			p.leases[lease] = struct{}{}
			p.memory += lease.memory
		}
	})
	if err != nil {
		return nil, errors.Join(ErrClosed, sandbox.Close())
	}
	return lease, nil
}

// Forget deletes a paused sandbox. One that is gone is no error.
func (p *Pool) Forget(ctx context.Context, handle string) error {
	if resumer, ok := p.backend.(vmm.Resumer); ok {
		return resumer.Forget(ctx, handle)
	}
	return nil
}
