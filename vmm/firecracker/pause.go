package firecracker

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

// pause is vmm.Machine's.
func (m *machine) pause(ctx context.Context, hangUp func()) (string, error) {
	if reply, err := m.call(ctx, control.Reserve, 0); reply.Error != "" {
		return "", fmt.Errorf("%w: %s", vmm.ErrNoRoom, reply.Error)
	} else if err != nil {
		return "", fmt.Errorf("%w: %w", vmm.ErrGone, err)
	}
	var reply control.Reply
	err := vmm.ErrGone
	// This takes the place of stop, and a Close that comes meanwhile waits for it.
	m.stopping.Do(func() {
		hangUp()
		reply, err = m.call(ctx, control.Pause, control.SnapshotTime(m.template))
		_ = m.conn.Close()
	})
	if err != nil {
		return "", fmt.Errorf("%w while it was paused: %w", vmm.ErrGone, err)
	}
	return fmt.Sprintf("%d-%x", m.template.MemoryMB, reply.Handle[:]), nil
}

func parseHandle(op control.Op, handle string) (request control.Request, ok bool) {
	size, digits, _ := strings.Cut(handle, "-")
	request.Op = op
	request.Template.MemoryMB, _ = strconv.Atoi(size)
	random, err := hex.DecodeString(digits)
	copy(request.Handle[:], random)
	return request, err == nil && len(random) == len(request.Handle) && slices.Contains(control.Sizes, request.Template.MemoryMB)
}

// Resume starts a paused sandbox again. It implements vmm.Resumer.
func (b *Backend) Resume(ctx context.Context, handle string) (*vmm.Sandbox, error) {
	request, ok := parseHandle(control.Resume, handle)
	if !ok {
		return nil, vmm.ErrNoSnapshot
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	// A resume that was given up half-way would lose the sandbox.
	ctx = context.WithoutCancel(ctx)
	m, err := launchAs(ctx, b.config.dir(), request)
	if errors.Is(err, errNoTemplate) {
		return nil, vmm.ErrNoSnapshot
	} else if err != nil {
		return nil, err
	}
	return m.connect(ctx, m.stop)
}

// Forget deletes a paused sandbox. It implements vmm.Resumer.
func (b *Backend) Forget(ctx context.Context, handle string) error {
	request, ok := parseHandle(control.Forget, handle)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(answerTime))
	defer cancel()
	conn, err := dial(ctx, b.config.dir())
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	reply, _, err := conn.Call(ctx, request)
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return err
}
