// Package remote is the back end whose sandboxes are on other hosts. A Lender
// there takes one from its own pool and relays its agent's streams over a Link,
// which is a flow of bytes through NATS. Which hosts there are, and which are
// fit for use, is left to the caller.
package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// ErrNoWorker means that no host is there to run code. It is a pool.ErrBusy, as trying later may work.
var ErrNoWorker error = busy("no worker is up to run code")

type busy string

func (b busy) Error() string        { return string(b) }
func (b busy) Is(target error) bool { return target == pool.ErrBusy }

// Host is a way to a Lender.
type Host struct {
	Name string
	Dial func(context.Context) (io.ReadWriteCloser, error)
}

// Backend borrows sandboxes. It implements vmm.Backend.
type Backend struct {
	// Hosts returns those to ask, in order. It may wait for one to come up.
	Hosts func(context.Context) []Host
	// Fits is the Fit of the hosts' back end, and Kind its Isolation.
	Fits func(vmm.Spec) vmm.Spec
	Kind vmm.Isolation
}

// loan is a Lender's answer to a vmm.Spec. Unless it has an Error, the agent's frames follow.
type loan struct {
	Error     string
	Busy      bool
	HostClock bool
}

// Start asks each host in turn. If all refuse, the error is a pool.ErrBusy unless every one has a lasting reason.
func (b *Backend) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	var refusals []error
	for _, host := range b.Hosts(ctx) {
		sandbox, err := borrow(ctx, host, spec)
		if err == nil {
			return sandbox, nil
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		refusals = append(refusals, fmt.Errorf("%s: %w", host.Name, err))
	}
	if refusals == nil {
		return nil, ErrNoWorker
	}
	return nil, errors.Join(refusals...)
}

func borrow(ctx context.Context, host Host, spec vmm.Spec) (*vmm.Sandbox, error) {
	conn, err := host.Dial(ctx)
	if err != nil {
		return nil, busy(err.Error())
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var answer loan
	if err = Send(conn, spec); err == nil {
		err = ReceiveNote(conn, &answer)
	}
	switch {
	case err != nil:
		return nil, errors.Join(busy(err.Error()), conn.Close())
	case answer.Busy:
		return nil, errors.Join(busy(answer.Error), conn.Close())
	case answer.Error != "":
		return nil, errors.Join(errors.New(answer.Error), conn.Close())
	}
	// The lender destroys the sandbox when the connection ends.
	var connected atomic.Pointer[vmm.Sandbox]
	machine := vmm.Machine{Conn: conn, Destroy: func() error { return nil }}
	machine.Memory = func() int64 { return connected.Load().RelayedMemory() }
	machine.Yield = func() { connected.Load().RelayedYield() }
	if answer.HostClock {
		machine.CPU = func() (time.Duration, error) { return connected.Load().RelayedCPU() }
	}
	sandbox, err := vmm.Connect(ctx, machine)
	if errors.Is(err, vmm.ErrGone) {
		err = busy(err.Error())
	}
	connected.Store(sandbox)
	return sandbox, err
}

// Fit returns the spec that the hosts would use.
func (b *Backend) Fit(spec vmm.Spec) vmm.Spec { return b.Fits(spec) }

// Isolation describes the hosts' back end.
func (b *Backend) Isolation() vmm.Isolation { return b.Kind }

// Close does nothing: the hosts keep all that there is to remove.
func (b *Backend) Close() error { return nil }
