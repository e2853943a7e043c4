// Package bench measures speed, and simulates classes and exams: it starts a real
// server in a data folder of its own, and uses it over the network as the pages do.
package bench

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"sparkler/vmm"
)

// exerciseFile is the exercise that everybody works on, under the id slug.
//
//go:embed exercise.yaml
var exerciseFile []byte

const slug = "average"

const stopWithin = time.Minute

// microVMs is the name of that isolation.
const microVMs = "firecracker"

// sandboxSettings are the only ones of the caller's that the server gets. The
// others may be those of a real server, with its address and its backups.
var sandboxSettings = []string{
	"SPARKLER_AGENT", "SPARKLER_ISOLATION", "SPARKLER_VM_DIR", "SPARKLER_POOL_SIZE", "SPARKLER_MEMORY_BUDGET",
	"SPARKLER_TIME_SCALE", "SPARKLER_NO_WARM_STARTS",
}

var (
	addressPattern   = regexp.MustCompile(`running at http://(\S+)`)
	isolationPattern = regexp.MustCompile(`Isolation +(\S+)`)
)

// Program says how to start a server.
type Program struct {
	// Path is the sparkler binary.
	Path string
	// Env is its environment.
	Env []string
	// Log gets what the server logs.
	Log io.Writer
}

// Server is a server's process, with a temporary folder.
type Server struct {
	program Program
	options serverOptions
	meter   *meter // nil unless it is wanted, and this user can make cgroups
	dir     string
	// host stays the same when the server starts again.
	host      string
	isolation string
	process   *exec.Cmd // nil while stopped
	// operatorKey is made when it is first needed.
	operatorKey string
}

// serverOptions set a server apart from a plain one.
type serverOptions struct {
	exercises []exercise
	// metered puts it in a cgroup if that can be done, which limits it to memory bytes unless that is 0.
	metered bool
	memory  int64
	flags   []string
}

func newServer(ctx context.Context, program Program, options serverOptions) (*Server, error) {
	dir, err := os.MkdirTemp("", "sparkler-bench-")
	if err != nil {
		return nil, err
	}
	s := &Server{program: program, options: options, dir: dir}
	if options.metered {
		s.meter, _ = newMeter(options.memory) // The figures that need one say that they are missing.
	}
	if err = os.Mkdir(s.exercises(), 0o700); err == nil {
		err = os.WriteFile(filepath.Join(s.exercises(), slug+".yaml"), exerciseFile, 0o600)
	}
	for _, e := range options.exercises {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.exercises(), e.id+".json"), e.file(), 0o600))
	}
	if err == nil {
		err = s.Start(ctx)
	}
	if err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

func (s *Server) data() string      { return filepath.Join(s.dir, "data") }
func (s *Server) exercises() string { return filepath.Join(s.dir, "exercises") }

// Start returns once the server is ready.
func (s *Server) Start(ctx context.Context) error {
	// The shell holds the server back until it is in its cgroup.
	process := exec.Command("/bin/sh", append([]string{
		"-c", `read _; exec "$@"`, "sh", s.program.Path, "serve", "--listen", cmp.Or(s.host, "127.0.0.1:0"),
		"--data", s.data(), "--exercises", s.exercises(), "--backup-every", "0",
	}, s.options.flags...)...)
	process.Env = slices.DeleteFunc(slices.Clone(s.program.Env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return strings.HasPrefix(name, "SPARKLER_") && !slices.Contains(sandboxSettings, name)
	})
	process.Env = append(process.Env, "SPARKLER_LOG_LEVEL=warn")
	process.Stderr, process.WaitDelay = s.program.Log, time.Second
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	gate, gateErr := process.StdinPipe()
	stdout, err := process.StdoutPipe()
	if err = errors.Join(err, gateErr); err == nil {
		err = process.Start()
	}
	if err != nil {
		return fmt.Errorf("start a server: %w", err)
	}
	s.process = process
	if s.meter != nil {
		if err := s.meter.admit(process.Process.Pid); err != nil {
			s.Kill()
			return err
		}
	}
	_ = gate.Close()
	defer context.AfterFunc(ctx, func() { _ = process.Process.Signal(syscall.SIGTERM) })()
	var banner string
	for lines := bufio.NewScanner(stdout); !strings.Contains(banner, "Ctrl-C") && lines.Scan(); {
		banner += lines.Text() + "\n"
	}
	address, isolation := addressPattern.FindStringSubmatch(banner), isolationPattern.FindStringSubmatch(banner)
	if address == nil || isolation == nil {
		return errors.Join(errors.New("the server did not start"), s.stop())
	}
	if s.host == "" {
		s.host, s.isolation = address[1], isolation[1]
	}
	return nil
}

// Kill ends the server with no chance to finish anything.
func (s *Server) Kill() {
	_ = s.process.Process.Kill()
	_ = s.process.Wait() // It reports the signal.
	s.process = nil
}

func (s *Server) stop() error {
	process := s.process
	if process == nil {
		return nil
	}
	s.process = nil
	_ = process.Process.Signal(syscall.SIGTERM) // If it has ended, Wait says how.
	defer time.AfterFunc(vmm.Scale(stopWithin), func() { _ = process.Process.Kill() }).Stop()
	if err := process.Wait(); err != nil {
		return fmt.Errorf("the server ended badly: %w", err)
	}
	return nil
}

func (s *Server) remove() error { return errors.Join(s.stop(), s.meter.remove(), os.RemoveAll(s.dir)) }
