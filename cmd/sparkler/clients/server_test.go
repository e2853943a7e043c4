package clients

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

var (
	root, _ = filepath.Abs("../../..")
	binary  = root + "/bin/sparkler"
	// pythonTools is the folder of the Python clients' commands.
	pythonTools = root + "/.tools/clients/bin"
)

const lmsSecret = "a secret for the clients alone"

// serveFlags are given to "sparkler serve".
var serveFlags = []string{
	"--listen=127.0.0.1:0",
	"--isolation=jail",
	"--log-level=warn",
	"--lms-secret=" + lmsSecret,
}

// server is the one that all the clients share.
var server process

type process struct {
	// url has no slash at its end, and key is an operator's.
	url, key string
	// banner is what the server printed as it started.
	banner string
	// dir holds the data folder, and is the clients' home.
	dir string
}

func (p *process) start() (stop func() error, err error) {
	if p.dir, err = os.MkdirTemp("", "sparkler-clients-"); err != nil {
		return nil, err
	}
	data := "--data=" + p.dir + "/data"
	serve := exec.Command(binary, append([]string{"serve", data}, serveFlags...)...)
	serve.Stderr, serve.SysProcAttr = os.Stderr, &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	stdout, err := serve.StdoutPipe()
	if err == nil {
		err = serve.Start()
	}
	if err != nil {
		return nil, errors.Join(err, os.RemoveAll(p.dir))
	}
	stop = func() error {
		return errors.Join(serve.Process.Signal(os.Interrupt), serve.Wait(), os.RemoveAll(p.dir))
	}
	for lines := bufio.NewScanner(stdout); !strings.Contains(p.banner, "Ctrl-C") && lines.Scan(); {
		p.banner += lines.Text() + "\n"
	}
	p.url = regexp.MustCompile(`http://127\.0\.0\.1:\d+`).FindString(p.banner)
	key, err := exec.Command(binary, "key", "create", "clients", data).Output()
	if p.key = strings.TrimSpace(string(key)); err != nil || p.url == "" {
		return nil, errors.Join(fmt.Errorf("the server did not start, and printed %q", p.banner), err, stop())
	}
	return stop, nil
}

// environment leaves out the developer's own keys and proxies.
func (p *process) environment() []string {
	here := root + "/cmd/sparkler/clients"
	return []string{
		"PATH=" + pythonTools + ":" + os.Getenv("PATH"), "HOME=" + p.dir, "LANG=C.UTF-8", "PYTHONPATH=" + here,
		"SPARKLER_URL=" + p.url, "SPARKLER_KEY=" + p.key, "SERVER_BANNER=" + p.banner, "LMS_SECRET=" + lmsSecret,
	}
}

// drive runs a script of this folder against the server, and fails the test unless it exits with 0.
func drive(t *testing.T, script string, args ...string) {
	t.Helper()
	t.Parallel()
	program, installed := "node", "node_modules"
	if filepath.Ext(script) == ".py" {
		program, installed = pythonTools+"/python", pythonTools
	}
	// go test reuses a cached result until a file that the test itself looked at changes.
	for _, path := range []string{installed, script, binary} {
		if _, err := os.Stat(path); err != nil && path == installed {
			t.Skip("SKIPPED: the clients are not installed; run `make clients`")
		} else if err != nil {
			t.Fatal(err)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
	defer cancel()
	client := exec.CommandContext(ctx, program, append([]string{script}, args...)...)
	client.Env, client.Stdout, client.Stderr, client.WaitDelay = server.environment(), t.Output(), t.Output(), time.Second
	if err := client.Run(); err != nil {
		t.Fatalf("%s: %v", script, err)
	}
}
