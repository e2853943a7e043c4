package launcher

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// outputWait bounds the wait for a descendant that holds the console open.
const outputWait = time.Second

// process is a jailer, and then the Firecracker that it turns into.
type process struct {
	cmd     *exec.Cmd
	console console
	done    chan struct{}
}

// startProcess starts cmd without a network, and such that it dies with the launcher.
func startProcess(cmd *exec.Cmd) (*process, error) {
	p := &process{cmd: cmd, done: make(chan struct{})}
	lifeline, held, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = lifeline.Close() }()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = lifeline, &p.console, &p.console
	cmd.WaitDelay = outputWait
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Setsid:     true,
		Cloneflags: unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		Pdeathsig:  syscall.SIGKILL,
	}
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, held.Close())
	}
	err = killOnHangUp(lifeline, cmd.Process.Pid)
	// When the host runs out of memory, a microVM should go before the server.
	_ = os.WriteFile(fmt.Sprintf("/proc/%d/oom_score_adj", cmd.Process.Pid), []byte("500"), 0)
	go func() {
		defer close(p.done)
		_, _ = cmd.Wait(), held.Close()
	}()
	if err != nil {
		p.kill()
		return nil, err
	}
	return p, nil
}

// killOnHangUp has the kernel kill a process when the pipe's other end closes.
// The parent-death signal alone would not do: the jailer's change of user clears it.
func killOnHangUp(pipe *os.File, pid int) error {
	for _, setting := range [][2]int{{unix.F_SETOWN, pid}, {unix.F_SETSIG, int(unix.SIGKILL)}, {unix.F_SETFL, unix.O_ASYNC | unix.O_NONBLOCK}} {
		if _, err := unix.FcntlInt(pipe.Fd(), setting[0], setting[1]); err != nil {
			return fmt.Errorf("tie a microVM's life to the launcher's: %w", err)
		}
	}
	return nil
}

// kill returns once the process has ended.
func (p *process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.done
}

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// wasKilled reports whether a process that has ended did so by SIGKILL.
func (p *process) wasKilled() bool {
	status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	return ok && status.Signal() == syscall.SIGKILL
}

// filtered reports whether a seccomp filter is in force.
func (p *process) filtered() bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	return err == nil && bytes.Contains(status, []byte("\nSeccomp:\t2\n"))
}
