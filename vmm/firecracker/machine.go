package firecracker

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"sync"
	"syscall"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
	"sparkler/vmm/image"
)

const (
	// answerTime is what the launcher or the agent gets on top of the work that was asked of it.
	answerTime = 15 * time.Second
	// stopTime is what the kernel may need to take a machine apart.
	stopTime = 15 * time.Second
)

var errNoTemplate = errors.New("the launcher has no usable snapshot of the template")

// machine is a microVM as the server sees it: it lives as long as conn.
type machine struct {
	agent      net.Conn
	template   control.Template
	unfiltered bool

	mu   sync.Mutex // keeps each reply with its request
	conn control.Conn

	stopping sync.Once
	stopped  control.Reply
	stopErr  error
}

// dial connects to the launcher, or says which step of the set-up is missing.
func dial(ctx context.Context, dir vmdir.Dir) (control.Conn, error) {
	conn, err := control.Dial(ctx, dir.Socket())
	if err == nil {
		return conn, nil
	}
	if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ECONNREFUSED) {
		return conn, fmt.Errorf("reach the microVM launcher: %w", err)
	}
	if _, err := image.Open(dir.Image()); err != nil {
		return conn, fmt.Errorf("microVMs are not set up in %s: run sudo sparkler setup", dir)
	}
	return conn, fmt.Errorf("no microVM launcher is running for %s: sudo sparkler setup starts one, or says how", dir)
}

func describe(ctx context.Context, dir vmdir.Dir) (control.Status, error) {
	conn, err := dial(ctx, dir)
	if err != nil {
		return control.Status{}, err
	}
	defer func() { _ = conn.Close() }()
	reply, err := (&machine{conn: conn}).call(ctx, control.Describe, 0)
	return reply.Status, err
}

// launch has the launcher boot or restore a template.
func launch(ctx context.Context, dir vmdir.Dir, op control.Op, template control.Template) (*machine, error) {
	return launchAs(ctx, dir, control.Request{Op: op, Template: template})
}

func launchAs(ctx context.Context, dir vmdir.Dir, request control.Request) (*machine, error) {
	ctx, cancel := context.WithTimeout(ctx, control.StartTime()+vmm.Scale(answerTime))
	defer cancel()
	conn, err := dial(ctx, dir)
	if err != nil {
		return nil, err
	}
	reply, agent, err := conn.Call(ctx, request)
	switch {
	case err != nil:
	case reply.Missing:
		err = fmt.Errorf("%w: %s", errNoTemplate, reply.Error)
	case reply.Error != "":
		err = errors.New(reply.Error)
	case agent == nil:
		err = errors.New("the launcher's socket to the agent did not arrive: too many open files?")
	default:
		return &machine{conn: conn, agent: agent, template: request.Template, unfiltered: reply.Unfiltered}, nil
	}
	_ = conn.Close()
	return nil, err
}

// connect greets the agent. If that fails, the machine is stopped.
func (m *machine) connect(ctx context.Context, destroy func() error) (*vmm.Sandbox, error) {
	ctx, cancel := context.WithTimeout(ctx, vmm.Scale(answerTime))
	defer cancel()
	sandbox, err := vmm.Connect(ctx, vmm.Machine{
		Conn:    m.agent,
		Destroy: destroy,
		Pause:   m.pause,
		Yield:   func() { _, _ = m.call(context.WithoutCancel(ctx), control.Yield, 0) },
		Memory: func() int64 {
			reply, _ := m.call(context.WithoutCancel(ctx), control.Measure, 0)
			return reply.Usage.Memory
		},
		CPU: func() (time.Duration, error) {
			reply, err := m.call(context.WithoutCancel(ctx), control.Measure, 0)
			return reply.Usage.CPU, err
		},
	})
	if errors.Is(err, vmm.ErrWrongAgent) {
		_ = m.stop()
		return nil, errors.New("the microVM launcher is from another build of Sparkler: run sudo sparkler setup again")
	} else if err != nil {
		return nil, m.fail(fmt.Errorf("greet the microVM: %w", err))
	}
	return sandbox, nil
}

// call makes a request whose own work takes at most the given time.
func (m *machine) call(ctx context.Context, op control.Op, work time.Duration) (control.Reply, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, work+vmm.Scale(answerTime))
	defer cancel()
	reply, _, err := m.conn.Call(ctx, control.Request{Op: op})
	if err == nil && reply.Error != "" {
		err = errors.New(reply.Error)
	}
	return reply, err
}

// stop returns once nothing is left of the machine. One that had crashed is an error.
func (m *machine) stop() error {
	m.stopping.Do(func() {
		m.stopped, m.stopErr = m.call(context.Background(), control.Stop, vmm.Scale(stopTime))
		_, _ = m.agent.Close(), m.conn.Close()
	})
	if m.stopped.Crashed {
		return m.explain(errors.New("the microVM ended by itself"))
	}
	return m.stopErr
}

// fail stops the machine and returns err with what the console showed.
func (m *machine) fail(err error) error {
	_ = m.stop()
	return m.explain(err)
}

func (m *machine) explain(err error) error {
	if strings.Contains(err.Error(), m.stopped.Console) {
		return err
	}
	return fmt.Errorf("%w; its console:\n%s", err, m.stopped.Console)
}
