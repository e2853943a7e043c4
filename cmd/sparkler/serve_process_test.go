package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/vmm"
)

// serverBinary is the real program.
type serverBinary struct {
	t    testing.TB
	path string
}

// buildPrograms does what "make build" does, which takes no time if that is current.
var buildPrograms = sync.OnceValues(exec.Command("go", "build", "-o", "../../bin/", "sparkler/cmd/...").CombinedOutput)

func buildServerBinary(t testing.TB) serverBinary {
	t.Helper()
	output, err := buildPrograms()
	path, absErr := filepath.Abs("../../bin/sparkler")
	if err = errors.Join(err, absErr); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return serverBinary{t, path}
}

func (b serverBinary) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(b.t.Context(), vmm.Scale(3*time.Minute))
	b.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, b.path, args...)
	cmd.Env = append(os.Environ(), "SPARKLER_ISOLATION=jail", "SPARKLER_LISTEN=127.0.0.1:0")
	return cmd
}

func (b serverBinary) wantRefusal(cause string, args ...string) {
	b.t.Helper()
	if output, err := b.command(args...).CombinedOutput(); err == nil || !strings.Contains(string(output), cause) {
		b.t.Errorf("%v: got %q, %v; want a failure that names %q", args, output, err, cause)
	}
}

// serverProcess is a server that has printed its banner.
type serverProcess struct {
	*exec.Cmd
	t           testing.TB
	banner, url string
}

func (b serverBinary) serve(args ...string) *serverProcess {
	b.t.Helper()
	s := &serverProcess{Cmd: b.command(append([]string{"serve"}, args...)...), t: b.t}
	s.Stderr = b.t.Output()
	s.Cancel = func() error { return s.Process.Signal(os.Interrupt) }
	s.WaitDelay = vmm.Scale(20 * time.Second)
	stdout, err := s.StdoutPipe()
	if err == nil {
		err = s.Start()
	}
	if err != nil {
		b.t.Fatal(err)
	}
	b.t.Cleanup(func() { _ = s.Wait() })
	for lines := bufio.NewScanner(stdout); !strings.Contains(s.banner, "Ctrl-C") && lines.Scan(); {
		s.banner += lines.Text() + "\n"
	}
	s.url = s.find(`running at (https?://\S+:[1-9]\d*)`)
	return s
}

func (s *serverProcess) find(pattern string) string {
	s.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(s.banner)
	if match == nil {
		s.t.Fatalf("got the banner %q, want a match of %s", s.banner, pattern)
	}
	return match[1]
}

// call sends request, unless it is nil, and reads a 200 answer into answer.
func (s *serverProcess) call(key, path string, request, answer any) {
	s.t.Helper()
	method, body := http.MethodGet, []byte(nil)
	if request != nil {
		method = http.MethodPost
		body, _ = json.Marshal(request)
	}
	r, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, bytes.NewReader(body))
	if err != nil {
		s.t.Fatal(err)
	}
	r.Header.Set("Authorization", "Bearer "+key)
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	if err := json.Unmarshal(text, answer); err != nil || response.StatusCode != http.StatusOK {
		s.t.Fatalf("%s: got %d %s, want 200 with JSON", path, response.StatusCode, text)
	}
}
