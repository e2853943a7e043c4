package vmm

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"syscall"
	"time"

	"sparkler/vmm/wire"
)

// outputInFlight is what may have been on its way when the limits were renewed.
const outputInFlight = 512 << 10

// follow hands the process's events to its writers until it exits.
func (p *Process) follow(ctx context.Context) (Exit, error) {
	overtime := false
	for {
		tag, payload, err := wire.ReadMessage(p.stream)
		if err != nil {
			return Exit{}, err
		}
		switch tag {
		case wire.EventStdout:
			err = p.deliver(p.command.Stdout, payload)
		case wire.EventStderr:
			err = p.deliver(p.command.Stderr, payload)
		case wire.EventEcho:
			err = p.deliver(p.command.Echo, payload)
		case wire.EventClosed:
			if p.command.Closed != nil {
				p.command.Closed()
			}
		case wire.EventFile:
			err = p.collect(payload)
		case wire.EventOvertime:
			var used time.Duration
			if used, err = p.usedOnHost(); err == nil && !overtime && used > p.command.Limits.CPU {
				overtime = true
				err = p.Signal(ctx, syscall.SIGKILL)
			}
		case wire.EventPaused:
			return Exit{}, ErrPaused
		case wire.EventExit:
			return p.finish(payload, overtime)
		default:
			err = fmt.Errorf("%w: event %d", wire.ErrProtocol, tag)
		}
		if err != nil {
			return Exit{}, err
		}
	}
}

func (p *Process) deliver(to io.Writer, payload []byte) error {
	p.mu.Lock()
	p.output -= int64(len(payload))
	left := p.output
	p.mu.Unlock()
	if left < 0 {
		return fmt.Errorf("%w: output past its limit", wire.ErrProtocol)
	}
	if to == nil {
		return nil
	}
	_, err := to.Write(payload)
	return err
}

func (p *Process) collect(payload []byte) error {
	if len(payload) == 0 || int(payload[0]) >= len(p.command.Collect) {
		return fmt.Errorf("%w: a file that was not asked for", wire.ErrProtocol)
	}
	file := p.command.Collect[payload[0]]
	if int64(len(file.Data)+len(payload)-1) > file.Max {
		return fmt.Errorf("%w: a file past its limit", wire.ErrProtocol)
	}
	file.Found, file.Data = true, append(file.Data, payload[1:]...)
	return nil
}

// finish reads the exit. A microVM counts time that the host took away as the
// process's, and the host counts the guest's kernel too, so the lesser is used.
func (p *Process) finish(payload []byte, overtime bool) (exit Exit, err error) {
	if err := json.Unmarshal(payload, &exit); err != nil {
		return Exit{}, fmt.Errorf("%w: %w", wire.ErrProtocol, err)
	}
	if !slices.Contains([]Limit{"", CPULimit, WallLimit, MemoryLimit, OutputLimit, ProcessLimit}, exit.Limit) {
		return Exit{}, fmt.Errorf("%w: the limit %.20q", wire.ErrProtocol, exit.Limit)
	}
	exit.CPU, exit.Wall, exit.Memory = max(exit.CPU, 0), max(exit.Wall, 0), max(exit.Memory, 0)
	if p.sandbox.machine.CPU != nil {
		used, err := p.usedOnHost()
		if err != nil {
			return Exit{}, err
		}
		if exit.CPU = min(exit.CPU, used); exit.Limit == "" && (overtime || exit.CPU > p.command.Limits.CPU) {
			exit.Limit = CPULimit
		}
	}
	exit.Starved = exit.Starved || exit.Handicapped && (exit.Limit == CPULimit || exit.Limit == MemoryLimit)
	return exit, nil
}

func (p *Process) beginLimits() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.output = p.command.Limits.Output + outputInFlight
	p.hostCPU, err = p.sandbox.cpu()
	return err
}

func (p *Process) usedOnHost() (time.Duration, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now, err := p.sandbox.cpu()
	return now - p.hostCPU, err
}

func (s *Sandbox) cpu() (time.Duration, error) {
	if s.machine.CPU == nil {
		return 0, nil
	}
	s.measuring.RLock()
	defer s.measuring.RUnlock()
	if s.conn.Err() != nil {
		return 0, ErrGone
	}
	used, err := s.machine.CPU()
	if err != nil {
		return 0, fmt.Errorf("%w: read its CPU time: %w", ErrGone, err)
	}
	return used, nil
}
