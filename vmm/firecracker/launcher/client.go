package launcher

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

// firstRequestTime is how long a connection may stay silent at first.
const firstRequestTime = 10 * time.Second

// client is one connection, and so at most one microVM.
type client struct {
	*launcher
	conn     control.Conn
	uid      int
	requests chan control.Request
}

func (l *launcher) serve(ctx context.Context, conn control.Conn, uid int) {
	c := &client{launcher: l, conn: conn, uid: uid, requests: make(chan control.Request)}
	// Reading goes on during a start, so that a client's death ends that too.
	ctx, hangUp := context.WithCancelCause(ctx)
	read := make(chan struct{})
	go func() {
		defer close(read)
		hangUp(c.read(ctx))
	}()
	err := c.converse(ctx)
	if errors.Is(context.Cause(ctx), control.ErrMalformed) {
		err = context.Cause(ctx)
	}
	if err != nil {
		_ = conn.Answer(control.Reply{Error: err.Error(), Missing: errors.Is(err, errNoSnapshot)}, nil)
	}
	hangUp(nil)
	_ = conn.Close()
	<-read
}

func (c *client) read(ctx context.Context) error {
	for deadline := time.Now().Add(vmm.Scale(firstRequestTime)); ; deadline = (time.Time{}) {
		if err := c.conn.SetReadDeadline(deadline); err != nil {
			return err
		}
		request, err := c.conn.Next()
		if err != nil {
			return err
		}
		select {
		case c.requests <- request:
		case <-ctx.Done():
			return nil
		}
	}
}

func (c *client) next(ctx context.Context) (control.Request, error) {
	select {
	case request := <-c.requests:
		return request, nil
	case <-ctx.Done():
		return control.Request{}, fmt.Errorf("the launcher is hanging up: %w", context.Cause(ctx))
	}
}

// converse answers requests until the last. An error is that one's answer.
func (c *client) converse(ctx context.Context) error {
	request, err := c.next(ctx)
	if err != nil {
		return err
	}
	switch request.Op {
	case control.Describe:
		return c.conn.Answer(control.Reply{Status: control.Status{
			Firecracker: c.host.Firecracker, Image: c.host.Image, Cgroups: c.cgroups.version, NoBoot: c.host.noBoot(),
		}}, nil)
	case control.Boot, control.Restore, control.Resume, control.Forget:
		if !slices.Contains(control.Sizes, request.Template.MemoryMB) {
			return fmt.Errorf("a microVM's memory is one of %v MB, not %d", control.Sizes, request.Template.MemoryMB)
		}
		if request.Op == control.Forget {
			if err := c.paused.forget(pausedKey(c.uid, request.Template.MemoryMB, request.Handle)); err != nil {
				return err
			}
			return c.conn.Answer(control.Reply{}, nil)
		}
		return c.own(ctx, request)
	default:
		return fmt.Errorf("%q is no first request", request.Op)
	}
}

// own keeps a microVM for as long as the client wants it.
func (c *client) own(ctx context.Context, start control.Request) error {
	m := &machine{launcher: c.launcher, template: start.Template, key: snapshotKey(c.uid, start.Template)}
	if start.Op == control.Resume {
		m.key = pausedKey(c.uid, start.Template.MemoryMB, start.Handle)
	}
	defer func() {
		if err := m.remove(); err != nil {
			c.log.Error("cannot remove a microVM", "id", m.id, "error", err)
		}
	}()
	agent, err := m.start(ctx, start.Op)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, errNoSnapshot) {
			c.log.Warn("a microVM did not start", "user", c.uid, "error", err)
		}
		return err
	}
	err = errors.Join(c.conn.Answer(control.Reply{Unfiltered: c.host.emptyFilter || !m.process.filtered()}, agent), agent.Close())
	for err == nil {
		var request control.Request
		if request, err = c.next(ctx); err != nil {
			break
		}
		switch {
		case request.Op == control.Measure:
			var reply control.Reply
			if reply.Usage, err = c.cgroups.usage(m.id); err == nil {
				err = c.conn.Answer(reply, nil)
			}
		case request.Op == control.Snapshot && start.Op == control.Boot:
			if err := errors.Join(m.snapshot(ctx), m.remove()); err != nil {
				return err
			}
			return c.conn.Answer(control.Reply{}, nil)
		case request.Op == control.Yield:
			c.cgroups.yield(m.id)
			err = c.conn.Answer(control.Reply{}, nil)
		case request.Op == control.Reserve && start.Op != control.Boot:
			var reply control.Reply
			if err := m.reserve(); err != nil {
				reply.Error = err.Error()
			}
			err = c.conn.Answer(reply, nil)
		case request.Op == control.Pause && m.reserved:
			handle, err := m.keepPaused(ctx, c.uid)
			if err = errors.Join(err, m.remove()); err != nil {
				return err
			}
			return c.conn.Answer(control.Reply{Handle: handle}, nil)
		case request.Op == control.Stop:
			crashed := m.process.ended()
			if err := m.remove(); err != nil {
				return err
			}
			// A client sees its connection close before the end of the process is known here.
			crashed = crashed || !m.process.wasKilled()
			return c.conn.Answer(control.Reply{Crashed: crashed, Console: m.process.console.String()}, nil)
		default:
			err = fmt.Errorf("%q is no request for a microVM that came from %s", request.Op, start.Op)
		}
	}
	return err
}
