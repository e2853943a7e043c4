package clients

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// inside marks the second run of this program, the one in the namespace.
const inside = "CLIENTS_IN_NAMESPACE"

func TestMain(m *testing.M) {
	var err error
	if os.Getenv(inside) == "" {
		err = enterNamespace()
	} else {
		err = runInside(m)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && err == error(exit) { //nolint:errorlint // A wrapped one has more to say.
		os.Exit(max(exit.ExitCode(), 1))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// enterNamespace builds the server, which may need the network, and runs this program again without one.
func enterNamespace() error {
	if output, err := exec.Command("go", "build", "-o", root+"/bin/", "sparkler/cmd/...").CombinedOutput(); err != nil {
		return fmt.Errorf("build the server: %w: %s", err, output)
	}
	again := exec.Command("/proc/self/exe", os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), inside+"=1"), os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWNET, Pdeathsig: syscall.SIGKILL}
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		again.SysProcAttr.Cloneflags |= unix.CLONE_NEWUSER
		again.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		again.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		again.SysProcAttr.AmbientCaps = []uintptr{unix.CAP_NET_ADMIN}
	}
	runtime.LockOSThread() // Pdeathsig follows the thread.
	if err := again.Start(); err != nil {
		return fmt.Errorf("the clients were not run, since no network namespace could be made for them: %w", err)
	}
	return again.Wait()
}

func runInside(m *testing.M) (err error) {
	if err := raiseLoopbackAlone(); err != nil {
		return fmt.Errorf("the clients were not run: %w", err)
	}
	stop, err := server.start()
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, stop()) }()
	if text := os.Getenv("CLIENTS_RUN"); text != "" {
		own := exec.Command("sh", "-c", text)
		own.Env, own.Stdout, own.Stderr = server.environment(), os.Stdout, os.Stderr
		return own.Run()
	}
	if m.Run() != 0 {
		return errors.New("some clients failed")
	}
	return nil
}

func raiseLoopbackAlone() error {
	links, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, link := range links {
		// A kernel with tunnel modules gives every namespace their devices, which are down.
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("this network namespace has %s beside loopback", link.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
