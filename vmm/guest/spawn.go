package guest

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

var baseEnv = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + tmpDir, "USER=student", "LANG=C.UTF-8", "TERM=dumb"}

// spareThreads is what the agent's own threads may take of a per-user limit.
const spareThreads = 64

// startInit forks the first process of the calling thread's new PID namespace.
func startInit() (int, error) {
	pid, err := spawn(&child{})
	if err != nil {
		return 0, fmt.Errorf("start init: %w", err)
	}
	return pid, nil
}

// startProgram forks the program from the slot's thread, and returns once it runs.
func (s *slot) startProgram(start *wire.Start, stdio [3]*os.File) (int, error) {
	env := environment(start.Env)
	program, err := lookPath(start.Args[0], env)
	if err != nil {
		return 0, err
	}
	argv, argErr := syscall.SlicePtrFromStrings(start.Args)
	envp, envErr := syscall.SlicePtrFromStrings(env)
	paths, pathErr := syscall.SlicePtrFromStrings([]string{program, wire.WorkDir})
	if errors.Join(argErr, envErr, pathErr) != nil {
		return 0, errors.New("a command cannot hold a zero byte")
	}
	filter := seccompFilter(s.group != nil)
	c := &child{
		path: paths[0], dir: paths[1], argv: &argv[0], envp: &envp[0], terminal: start.Terminal != nil,
		filter: unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]},
		rlimits: []rlimit{
			lowered(unix.RLIMIT_CORE, 0, 0),
			lowered(unix.RLIMIT_NOFILE, maxOpenFiles, 4*maxOpenFiles),
			lowered(unix.RLIMIT_STACK, uint64(cmp.Or(max(start.Limits.Stack, 0), stackSize)), unix.RLIM_INFINITY),
		},
	}
	for i, file := range stdio {
		c.stdio[i] = file.Fd()
	}
	for _, file := range s.entrances {
		c.entrances = append(c.entrances, file.Fd())
	}
	switch {
	case s.group == nil:
		// The watcher holds the exact limits; these stop a flood between two of its looks.
		threads, size := uint64(start.Limits.Processes+spareThreads), uint64(start.Limits.Disk+start.Limits.Memory)
		c.rlimits = append(c.rlimits, lowered(unix.RLIMIT_NPROC, threads, threads), lowered(unix.RLIMIT_FSIZE, size, size))
	case s.group.Layout.V2:
		c.clone = cloneArgs{flags: unix.CLONE_INTO_CGROUP, exitSignal: uint64(unix.SIGCHLD), cgroup: uint64(s.group.Dirs[0].Fd())}
	}
	pid, err := spawn(c)
	if err != nil {
		return 0, fmt.Errorf("start %s: %w", start.Args[0], err)
	}
	return pid, nil
}

// spawn forks c and waits until it has set itself up.
func spawn(c *child) (int, error) {
	var report [2]int
	if err := unix.Pipe2(report[:], unix.O_CLOEXEC); err != nil {
		return 0, err
	}
	defer func() { _ = unix.Close(report[0]) }()
	c.report = uintptr(report[1])
	pid, errno := c.fork()
	_ = unix.Close(report[1])
	if errno != 0 {
		return 0, fmt.Errorf("fork: %w", errno)
	}
	for {
		n, err := unix.Read(report[0], unsafe.Slice((*byte)(unsafe.Pointer(&c.failure)), unsafe.Sizeof(c.failure)))
		if errors.Is(err, unix.EINTR) {
			continue
		}
		if n <= 0 {
			return pid, nil
		}
		_, _, _ = reap(pid)
		if c.failure.call == unix.SYS_EXECVE {
			return 0, syscall.Errno(c.failure.errno)
		}
		return 0, fmt.Errorf("system call %d: %s", c.failure.call, syscall.Errno(c.failure.errno).Error())
	}
}

// lowered returns a resource limit, capped at what the agent itself may have.
func lowered(resource int, soft, hard uint64) rlimit {
	var own unix.Rlimit
	_ = unix.Getrlimit(resource, &own) // fails only on an unknown resource
	return rlimit{uintptr(resource), unix.Rlimit{Cur: min(soft, own.Max), Max: min(hard, own.Max)}}
}

func environment(extra []string) []string {
	env := slices.Clone(baseEnv)
	for _, entry := range extra {
		name, _, _ := strings.Cut(entry, "=")
		env = append(slices.DeleteFunc(env, func(old string) bool { return strings.HasPrefix(old, name+"=") }), entry)
	}
	return env
}

func lookPath(name string, env []string) (string, error) {
	if strings.Contains(name, "/") {
		return name, nil
	}
	for _, entry := range env {
		dirs, ok := strings.CutPrefix(entry, "PATH=")
		if !ok {
			continue
		}
		for dir := range strings.SplitSeq(dirs, ":") {
			program := path.Join(dir, name)
			if info, err := os.Stat(program); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0 {
				return program, nil
			}
		}
	}
	return "", fmt.Errorf("%s is not on PATH: %w", name, fs.ErrNotExist)
}
