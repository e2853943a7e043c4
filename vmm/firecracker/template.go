package firecracker

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

// warmLimits leave room for a compiler.
var warmLimits = vmm.Limits{CPU: 20 * time.Second, Memory: 512 * vmm.MB}

// making is one attempt at a template, shared by every Start that waits for it.
type making struct {
	done chan struct{}
	err  error
}

func warmth(commands [][]string, standbys ...vmm.Warmth) [16]byte {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%s", commands, standbys))
	return [16]byte(sum[:16])
}

func (b *Backend) awaitTemplate(ctx context.Context, r recipe) error {
	template := r.template
	b.mu.Lock()
	if b.life.Err() != nil {
		b.mu.Unlock()
		return errors.New("the microVM back end is closed")
	}
	attempt := b.making[template]
	if attempt == nil {
		attempt = &making{done: make(chan struct{})}
		b.making[template] = attempt
		b.makers.Go(func() {
			attempt.err = b.makeTemplate(b.life, r)
			b.mu.Lock()
			delete(b.making, template)
			b.mu.Unlock()
			close(attempt.done)
		})
	}
	b.mu.Unlock()
	select {
	case <-attempt.done:
		return attempt.err
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (b *Backend) makeTemplate(ctx context.Context, r recipe) error {
	template, began := r.template, time.Now()
	b.config.Log.Info("booting a microVM template", "memory_mb", template.MemoryMB)
	m, err := b.boot(ctx, r)
	if err != nil {
		return err
	}
	// The guest must outlive its first connection, to wait for the next in the snapshot.
	sandbox, err := m.connect(ctx, func() error { return nil })
	if err != nil {
		return err
	}
	if err := errors.Join(b.standBy(ctx, sandbox, r.standbys), b.warm(ctx, sandbox, r.warm), sandbox.Close()); err != nil {
		return m.fail(err)
	}
	if _, err := m.call(ctx, control.Snapshot, control.SnapshotTime(template)); err != nil {
		return m.fail(err)
	}
	b.config.Log.Info("the microVM template is ready", "memory_mb", template.MemoryMB, "took", time.Since(began).Round(time.Millisecond))
	return m.conn.Close()
}

// standBy leaves those of the standbys running that work in this root.
func (b *Backend) standBy(ctx context.Context, sandbox *vmm.Sandbox, standbys []vmm.Warmth) error {
	var kept vmm.Warmth
	for _, standby := range standbys {
		err := sandbox.AwaitWarm(ctx, standby)
		if err == nil {
			kept += standby
			continue
		}
		b.config.Log.Info("a standby is left out of the microVM template", "reason", err)
		if err := sandbox.Cool(ctx, kept); err != nil {
			return fmt.Errorf("warm the template: %w", err)
		}
	}
	return nil
}

func (b *Backend) warm(ctx context.Context, sandbox *vmm.Sandbox, commands [][]string) error {
	for _, args := range commands {
		exit, err := sandbox.Run(ctx, vmm.Command{Args: args, Limits: warmLimits, Isolated: true}, nil)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("warm the template with %q: %w", args, err)
		}
		// A cold cache makes a first run slower, never wrong.
		if err != nil || exit.Code != 0 {
			b.config.Log.Warn("a command failed to warm the microVM template", "command", args, "status", exit.Code, "error", err)
		}
	}
	return nil
}
