package bench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"time"

	"sparkler/vmm"
)

// Lending measures the sandbox API.
type Lending struct {
	Program Program
	// Python is the bare interpreter.
	Python          string
	Samples, AtOnce int
}

// borrower uses the API with an operator's key.
type borrower struct {
	*Server
	keyed *browser
}

// Run prints each figure as it is measured.
func (l Lending) Run(ctx context.Context, out io.Writer) (_ *Report, err error) {
	if l.Python == "" {
		return nil, errors.New("this benchmark needs Python on the host")
	}
	server, err := newServer(ctx, l.Program, serverOptions{flags: []string{"--api-quota", fmt.Sprint(l.AtOnce)}})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, server.remove()) }()
	key, err := exec.CommandContext(ctx, l.Program.Path, "key", "create", "bench", "--data", server.data()).Output()
	if err != nil {
		return nil, fmt.Errorf("make a key: %w", err)
	}
	b := borrower{server, &browser{host: server.host, header: http.Header{"X-Api-Key": {strings.TrimSpace(string(key))}}, client: keptAlive()}}
	report := &Report{out: out}
	if err := l.timeOne(ctx, b, report); err != nil {
		return nil, err
	}
	return report, l.timeMany(ctx, b, report)
}

// use creates a sandbox, and checks that it prints the sum of n and 1.
func (b borrower) use(ctx context.Context, n int) (id string, err error) {
	_, text, err := b.keyed.do(ctx, http.MethodPost, "/v1/sandboxes", "application/json", []byte(`{"template_name": "base"}`), http.StatusCreated)
	var made struct {
		ID    string
		Token string `json:"auth_token"`
	}
	if err == nil {
		err = json.Unmarshal(text, &made)
	}
	if err != nil {
		return "", err
	}
	var ran struct{ Stdout, Stderr string }
	agent := browser{host: b.host, header: http.Header{"Authorization": {"Bearer " + made.Token}}, client: b.keyed.client}
	if err := agent.call(ctx, http.MethodPost, "/v1/agent/execute", fmt.Appendf(nil, `{"code": %q}`, oneLine(n)), &ran); err != nil {
		return made.ID, err
	}
	if ran.Stdout != fmt.Sprintln(n+1) {
		return made.ID, fmt.Errorf("%s printed %.200q and %.200q", oneLine(n), ran.Stdout, ran.Stderr)
	}
	return made.ID, nil
}

func oneLine(n int) string { return fmt.Sprintf("print(%d + 1)", n) }

func (l Lending) timeOne(ctx context.Context, b borrower, report *Report) error {
	report.heading("one: creating a sandbox and running a line of Python in it, on an idle %s, %d times", b.isolation, l.Samples)
	var ours, bare []time.Duration
	// The pool stocks a kind of sandbox from its second request on.
	const untimed = warmUps + 1
	for turn := range untimed + l.Samples {
		if _, err := b.settle(ctx); err != nil {
			return err
		}
		began := time.Now()
		id, err := b.use(ctx, turn)
		if ours = append(ours, time.Since(began)); err == nil {
			err = b.keyed.call(ctx, http.MethodDelete, "/v1/sandboxes/"+id, nil, new(any))
		}
		if err == nil {
			_, err = b.settle(ctx)
		}
		if err != nil {
			return err
		}
		command := exec.CommandContext(ctx, l.Python, "-c", oneLine(turn))
		command.Dir, command.Env = b.dir, []string{}
		began = time.Now()
		printed, err := command.Output()
		if bare = append(bare, time.Since(began)); err != nil || string(printed) != fmt.Sprintln(turn+1) {
			return errors.Join(fmt.Errorf("bare %s printed %.200q", l.Python, printed), err)
		}
	}
	report.line("first", "%s, before the pool has such a sandbox ready", short(ours[0]))
	ours, bare = ours[untimed:], bare[untimed:]
	report.line(ourName, "%s", ranks(ours, 50, 95))
	report.line("bare", "%s, for %s", ranks(bare, 50, 95), l.Python)
	share := ratio(rank(ours, 50), rank(bare, 50))
	report.target(share <= 1, "it takes %.2f× as long as the bare command; the target is at most 1×", share)
	return nil
}

func (l Lending) timeMany(ctx context.Context, b borrower, report *Report) error {
	report.heading("many: %d sandboxes created at once, each running a line", l.AtOnce)
	before := b.sandboxMemory()
	times, failures := make([]time.Duration, l.AtOnce), make([]error, l.AtOnce)
	var users sync.WaitGroup
	began := time.Now()
	for i := range l.AtOnce {
		users.Go(func() {
			_, failures[i] = b.use(ctx, i)
			times[i] = time.Since(began)
		})
	}
	users.Wait()
	failed := 0
	for _, err := range failures {
		if err != nil {
			if failed++; failed == 1 {
				report.line("error", "%v", err)
			}
		}
	}
	report.line("time", "%s for all; %s", short(rank(times, 100)), ranks(times, 50, 95))
	// They are all still there, so the pool's ready ones are the only others.
	memory := b.sandboxMemory()
	server, err := b.peakMemory()
	if err != nil {
		return err
	}
	report.line("memory", "%d MB in sandboxes with their kernels, %.1f MB more for each; the server's peak is %d MB",
		memory/vmm.MB, float64(memory-before)/vmm.MB/float64(l.AtOnce), server/vmm.MB)
	report.promise(failed == 0, "%d of %d work", l.AtOnce-failed, l.AtOnce)
	return ctx.Err()
}
