package remote_test

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/remotetest"
	"sparkler/vmm/sandboxtest"
)

func start(t *testing.T, backend vmm.Backend) *vmm.Sandbox {
	t.Helper()
	sandbox, err := backend.Start(t.Context(), vmm.Spec{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = sandbox.Close() })
	return sandbox
}

func TestADrainTakesBackASandboxOnlyWhenNothingRunsInIt(t *testing.T) {
	t.Parallel()
	backend, lender := remotetest.Backend(t, sandboxtest.Backend(t), pool.Config{})
	working, idle := start(t, backend), start(t, backend)
	var out strings.Builder
	cat, err := working.Start(t.Context(), vmm.Command{Args: []string{"cat"}, Stdout: &out})
	if err != nil {
		t.Fatal(err)
	}
	go lender.Drain(t.Context())
	<-idle.Done()
	if _, err := backend.Start(t.Context(), vmm.Spec{}); !errors.Is(err, pool.ErrBusy) {
		t.Errorf("a new sandbox: got %v, want busy", err)
	}
	_, _ = io.WriteString(cat, "still here")
	_ = cat.CloseInput()
	if _, err := cat.Wait(); err != nil || out.String() != "still here" {
		t.Errorf("got %q, %v; want the program to finish", &out, err)
	}
	_ = working.Close()
	sandboxtest.Eventually(t, "all are back", func() bool { return lender.Lent() == 0 })
}

func TestALenderThatIsShortOfMemoryTakesBackAnIdleSandbox(t *testing.T) {
	t.Parallel()
	backend, _ := remotetest.Backend(t, sandboxtest.Backend(t), pool.Config{Budget: 1})
	first := start(t, backend)
	start(t, backend)
	<-first.Done()
}

// clocked is a back end whose host counts CPU time, as that of microVMs does. Each reading is a microsecond later.
type clocked struct {
	vmm.Backend
	readings atomic.Int64
}

func (c *clocked) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	inner, err := c.Backend.Start(ctx, spec)
	if err != nil {
		return nil, err
	}
	ours, theirs := net.Pipe()
	inner.Relay(theirs)
	cpu := func() (time.Duration, error) { return time.Duration(c.readings.Add(1)) * time.Microsecond, nil }
	return vmm.Connect(ctx, vmm.Machine{Conn: ours, Destroy: inner.Close, CPU: cpu})
}

func TestTheFarHostsCountOfCPUTimeIsUsed(t *testing.T) {
	t.Parallel()
	backend, _ := remotetest.Backend(t, &clocked{Backend: sandboxtest.Backend(t)}, pool.Config{})
	if exit, err := start(t, backend).Run(t.Context(), vmm.Command{Args: []string{"true"}}, nil); err != nil || exit.CPU != time.Microsecond {
		t.Errorf("got %+v, %v; want the microsecond between two readings", exit, err)
	}
}

func TestAHostThatFailsIsPassedOver(t *testing.T) {
	t.Parallel()
	backend, lender := remotetest.Backend(t, sandboxtest.Backend(t), pool.Config{})
	gone := remote.Host{Name: "gone", Dial: func(context.Context) (io.ReadWriteCloser, error) { return nil, errors.New("no answer") }}
	for _, c := range []struct {
		hosts []remote.Host
		want  error
	}{{nil, remote.ErrNoWorker}, {[]remote.Host{gone}, pool.ErrBusy}, {[]remote.Host{gone, lender.Nearby("here")}, nil}} {
		backend.Hosts = func(context.Context) []remote.Host { return c.hosts }
		sandbox, err := backend.Start(t.Context(), vmm.Spec{})
		if !errors.Is(err, c.want) {
			t.Errorf("%d hosts: got %v, want %v", len(c.hosts), err, c.want)
		}
		if err == nil {
			_ = sandbox.Close()
		}
	}
}
