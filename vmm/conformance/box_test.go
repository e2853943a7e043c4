package conformance

import (
	"bufio"
	"io"
	"os"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"sparkler/vmm"
	"sparkler/vmm/jail"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote/remotetest"
	"sparkler/vmm/sandboxtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// box is a sandbox under test.
type box struct {
	*vmm.Sandbox
	t       *testing.T
	backend vmm.Backend
}

// each runs check in a new sandbox of the selected back end. The jail is tried
// again through NATS, and without cgroups, since it then limits by other means.
func each(t *testing.T, check func(t *testing.T, b box)) {
	t.Helper()
	backend := sandboxtest.Backend(t)
	name := backend.Isolation().Name
	t.Run(name, func(t *testing.T) { check(t, open(t, backend)) })
	if name == "jail" {
		// Most checks wait more than they work, so this one goes beside the next.
		var beside sync.WaitGroup
		defer beside.Wait()
		beside.Go(func() {
			t.Run("remote", func(t *testing.T) {
				far, _ := remotetest.Backend(t, backend, pool.Config{})
				check(t, open(t, far))
			})
		})
		t.Run("jail without cgroups", func(t *testing.T) {
			weak, err := jail.New(jail.Config{Agent: sandboxtest.Agent(t), NoCgroups: true})
			if err != nil {
				t.Fatal(err)
			}
			check(t, open(t, weak))
		})
	}
}

func open(t *testing.T, backend vmm.Backend) box {
	t.Helper()
	sandbox, err := backend.Start(t.Context(), vmm.SpecFor(vmm.Limits{}))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := sandbox.Close(); err != nil {
			t.Errorf("close the sandbox: %v", err)
		}
	})
	return box{sandbox, t, backend}
}

func sh(script string) vmm.Command { return vmm.Command{Args: []string{"sh", "-c", script}} }

func python(code string) vmm.Command {
	return vmm.Command{Args: []string{"python3", "-ISu", "-c", code}}
}

func pythonFile(t *testing.T, name string) vmm.Command {
	t.Helper()
	code, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return python(string(code))
}

func limited(c vmm.Command, l vmm.Limits) vmm.Command {
	c.Limits = l
	return c
}

func isolated(c vmm.Command) vmm.Command {
	c.Isolated = true
	return c
}

type outcome struct {
	vmm.Exit
	stdout, stderr string
}

func (b box) run(c vmm.Command, input string) outcome {
	b.t.Helper()
	var stdout, stderr strings.Builder
	c.Stdout, c.Stderr = &stdout, &stderr
	exit, err := b.Run(b.t.Context(), c, []byte(input))
	if err != nil {
		b.t.Fatalf("run %.80q: %v", c.Args, err)
	}
	return outcome{exit, stdout.String(), stderr.String()}
}

// prints checks that a command succeeds with exactly this output.
func (b box) prints(c vmm.Command, want string) {
	b.t.Helper()
	if got := b.run(c, ""); got.stdout != want || got.Code != 0 || got.Limit != "" {
		b.t.Errorf("%.200q\n got %q, stderr %q, exit %+v\nwant %q", c.Args, got.stdout, got.stderr, got.Exit, want)
	}
}

// hits checks that a command ends at a limit, and that the next one is unaffected.
func (b box) hits(c vmm.Command, want vmm.Limit) outcome {
	b.t.Helper()
	got := b.run(c, "")
	if got.Limit != want || got.Starved {
		b.t.Errorf("%.200q: got exit %+v and stderr %.300q, want the %s limit", c.Args, got.Exit, got.stderr, want)
	}
	b.prints(sh("echo next"), "next\n")
	return got
}

func (b box) write(files ...vmm.File) {
	b.t.Helper()
	if err := b.WriteFiles(b.t.Context(), files); err != nil {
		b.t.Fatal(err)
	}
}

// talk is a running process whose output is read as it comes.
type talk struct {
	*vmm.Process
	t   *testing.T
	out *bufio.Reader
}

func (b box) start(c vmm.Command) talk {
	b.t.Helper()
	reader, writer := io.Pipe()
	c.Stdout = writer
	p, err := b.Start(b.t.Context(), c)
	if err != nil {
		b.t.Fatal(err)
	}
	go func() {
		<-p.Done()
		_ = writer.Close()
	}()
	b.t.Cleanup(func() { _ = reader.Close() })
	return talk{p, b.t, bufio.NewReader(reader)}
}

func (p talk) expect(want string) {
	p.t.Helper()
	got := make([]byte, len(want))
	if n, _ := io.ReadFull(p.out, got); string(got[:n]) != want {
		p.t.Fatalf("got output %q, want %q", got[:n], want)
	}
}

func (p talk) say(text string) {
	p.t.Helper()
	if _, err := p.Write([]byte(text)); err != nil {
		p.t.Fatal(err)
	}
}

func (p talk) end() vmm.Exit {
	p.t.Helper()
	_, _ = io.Copy(io.Discard, p.out)
	exit, err := p.Wait()
	if err != nil {
		p.t.Fatal(err)
	}
	return exit
}
