package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"sparkler/vmm"
)

func (s *serverProcess) waitFor(key, path, text string) {
	s.t.Helper()
	var body []byte
	for deadline := time.Now().Add(vmm.Scale(30 * time.Second)); !strings.Contains(string(body), text); time.Sleep(5 * time.Millisecond) {
		r, _ := http.NewRequestWithContext(s.t.Context(), http.MethodGet, s.url+path, nil)
		r.Header.Set("Authorization", "Bearer "+key)
		response, err := http.DefaultClient.Do(r)
		if err != nil || time.Now().After(deadline) {
			s.t.Fatalf("%s: got %.300s (%v), want %q", path, body, err, text)
		}
		body, _ = io.ReadAll(response.Body)
		_ = response.Body.Close()
	}
}

func TestStopping(t *testing.T) {
	t.Parallel()
	binary := buildServerBinary(t)
	data, folder := t.TempDir(), servedFolder(t, servedExercise+"time_limit: 60\n")
	printed, err := binary.command("key", "create", "script", "--data", data).Output()
	if err != nil {
		t.Fatal(err)
	}
	key := strings.TrimSpace(string(printed))
	type receipt struct {
		ID     int
		Status string
	}
	submit := func(s *serverProcess, seconds int) (got receipt) {
		code := fmt.Sprintf("import time\ntime.sleep(%d)\nprint(input())", seconds)
		s.call(key, "/api/exercises/echo/submissions", map[string]string{"key": fmt.Sprint(seconds), "code": code}, &got)
		return got
	}
	signalWhileGrading := func(s *serverProcess) {
		s.waitFor(key, "/metrics", "sparkler_pool_busy_cores 1")
		if err := s.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
	}
	wantStatus := func(s *serverProcess, r receipt, want string) {
		t.Helper()
		if s.call(key, fmt.Sprint("/api/submissions/", r.ID), nil, &r); r.Status != want {
			t.Errorf("got %+v, want it %s", r, want)
		}
	}
	const draft = "/api/exercises/echo/draft"

	// Grading in hand is finished. Meanwhile health says so, and work is still taken.
	first := binary.serve("--data", data, "--exercises", folder, "--log-level", "warn")
	var opened struct {
		Draft   string
		Version int
	}
	first.call(key, draft, nil, &opened)
	inHand := submit(first, 2)
	signalWhileGrading(first)
	first.waitFor(key, "/healthz", "stopping")
	endless := submit(first, 50)
	edit := map[string]any{"kind": "add", "file": "late.py", "content": "typed_while_stopping", "client": "test", "seq": 1}
	first.call(key, draft, map[string]any{"draft": opened.Draft, "version": opened.Version, "edits": []any{edit}}, new(any))
	first.waitFor(key, fmt.Sprintf("/api/submissions/%d?wait=50", inHand.ID), "graded")
	if err := first.Wait(); err != nil {
		t.Errorf("got %v, want exit status 0", err)
	}

	// Past the grace, it is left queued.
	second := binary.serve("--data", data, "--stop-grace", "50ms", "--log-level", "warn")
	second.waitFor(key, draft, "typed_while_stopping")
	signalWhileGrading(second)
	if err := second.Wait(); err != nil {
		t.Errorf("got %v, want exit status 0", err)
	}

	// A second signal waits for nothing.
	third := binary.serve("--data", data, "--stop-grace", "1h", "--log-level", "warn")
	wantStatus(third, inHand, "graded")
	wantStatus(third, endless, "queued")
	signalWhileGrading(third)
	third.waitFor(key, "/healthz", "stopping")
	time.Sleep(2 * sameSignal)
	if err := errors.Join(third.Process.Signal(os.Interrupt), third.Wait()); third.ProcessState.ExitCode() != 130 {
		t.Errorf("got %v, want exit status 130", err)
	}
}

func TestUnderAServiceManager(t *testing.T) {
	t.Parallel()
	address := filepath.Join(t.TempDir(), "notify")
	manager, err := net.ListenPacket("unixgram", address)
	if err != nil {
		t.Fatal(err)
	}
	defer manager.Close()
	command := buildServerBinary(t).command("serve", "--data", t.TempDir())
	command.Env = append(command.Env, "NOTIFY_SOCKET="+address, "SPARKLER_LOG_FORMAT=json", "SPARKLER_VERSION=unrelated")
	log, err := command.StderrPipe()
	if err = errors.Join(err, command.Start(), manager.SetDeadline(time.Now().Add(vmm.Scale(time.Minute)))); err != nil {
		t.Fatal(err)
	}
	state := make([]byte, 100)
	if n, _, err := manager.ReadFrom(state); string(state[:max(n, 0)]) != "READY=1" {
		t.Errorf("got %q, %v; want READY=1", state, err)
	}
	var line struct{ Msg, Isolation string }
	for lines := bufio.NewScanner(log); line.Msg != "serving" && lines.Scan(); {
		if err := json.Unmarshal(lines.Bytes(), &line); err != nil {
			t.Errorf("got the line %s, want JSON", lines.Text())
		}
	}
	// The line about stopping finds that the log's reader has gone.
	if err := errors.Join(log.Close(), command.Process.Signal(syscall.SIGTERM), command.Wait()); err != nil || line.Isolation != "jail" {
		t.Errorf("got %+v and then %v, want the isolation and exit status 0", line, err)
	}
}
