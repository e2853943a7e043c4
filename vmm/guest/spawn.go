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

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

var baseEnv = []string{"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=" + tmpDir, "USER=student", "LANG=C.UTF-8", "TERM=dumb"}

// spareThreads is what the agent's own threads may take of a per-user limit.
const spareThreads = 64

// procOptions show a process nothing but those that it could trace.
const procOptions = "subset=pid,hidepid=ptraceable"

const inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC

// startInit starts the first process of the calling thread's new PID namespace,
// which mounts its /proc and sleeps for good. It exists so that the program is
// not PID 1, to which the kernel delivers no ordinary signal. With SIGCHLD
// ignored, the kernel reaps the orphans that fall to it.
func startInit() (int, error) {
	pid, err := spawn(0, -1, func(s *script, report uintptr) (list steps) {
		const ignore = 1
		list.call(unix.SYS_RT_SIGACTION, int(unix.SIGCHLD), s.list(ignore, 0, 0, 0), 0, sigsetSize)
		list.call(unix.SYS_CLOSE_RANGE, 0, report-1)
		list.call(unix.SYS_CLOSE_RANGE, report+1, lastFD)
		list.call(unix.SYS_MOUNT, s.text("proc"), s.text("/proc"), s.text("proc"), inert, s.text(procOptions))
		list.call(unix.SYS_CLOSE, report)
		return list
	})
	if err != nil {
		return 0, fmt.Errorf("start init: %w", err)
	}
	return pid, nil
}

// launch is a program to execute.
type launch struct {
	args, env []string
	stack     int64
	terminal  bool
	// files become its first descriptors.
	files   []*os.File
	rlimits []rlimit
	// parent leaves it what a warm parent needs.
	parent bool
}

type rlimit struct {
	resource int
	value    unix.Rlimit
}

// startProgram starts the program from the slot's thread, and returns once it runs.
func (s *slot) startProgram(l launch) (int, error) {
	env := environment(l.env)
	program, err := lookPath(l.args[0], env)
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(slices.Concat(l.args, env), func(text string) bool { return strings.Contains(text, "\x00") }) {
		return 0, errors.New("a command cannot hold a zero byte")
	}
	cgroup := -1
	if s.group != nil && s.group.Layout.V2 {
		cgroup = int(s.group.Dirs[0].Fd())
	}
	pid, err := spawn(unix.CLONE_VFORK, cgroup, func(sc *script, _ uintptr) steps {
		list := settleIn(sc, descriptors(s.entrances), descriptors(l.files), l.terminal, !l.parent)
		list.call(unix.SYS_CLOSE_RANGE, len(l.files), lastFD, unix.CLOSE_RANGE_CLOEXEC)
		for _, limit := range append(l.rlimits,
			lowered(unix.RLIMIT_CORE, 0, 0),
			lowered(unix.RLIMIT_NOFILE, maxOpenFiles, 4*maxOpenFiles),
			lowered(unix.RLIMIT_STACK, uint64(cmp.Or(max(l.stack, 0), stackSize)), unix.RLIM_INFINITY),
		) {
			list.call(unix.SYS_PRLIMIT64, 0, limit.resource, sc.list(limit.value.Cur, limit.value.Max))
		}
		// A signal that the server was started ignoring would stay ignored past the exec.
		zeros := sc.list(0, 0, 0, 0)
		for signal := 1; signal <= signalCount; signal++ {
			if signal != int(unix.SIGKILL) && signal != int(unix.SIGSTOP) {
				list.call(unix.SYS_RT_SIGACTION, signal, zeros, 0, sigsetSize)
			}
		}
		list.call(unix.SYS_RT_SIGPROCMASK, unix.SIG_SETMASK, zeros, 0, sigsetSize)
		if l.parent {
			list = append(list, giveUp(sc, parentCapabilities, parentFilter(s.group != nil))...)
		} else {
			list = append(list, giveUp(sc, nil, seccompFilter(s.group != nil))...)
		}
		list.call(unix.SYS_EXECVE, sc.text(program), sc.texts(l.args), sc.texts(env))
		return list
	})
	if err != nil {
		return 0, fmt.Errorf("start %s: %w", l.args[0], err)
	}
	return pid, nil
}

// settleIn returns the steps by which a new process joins its v1 cgroups, leads a
// session, and takes files as its first descriptors. hide gives it a cgroup namespace.
func settleIn(s *script, entrances, files []int, terminal, hide bool) (list steps) {
	for _, entrance := range entrances {
		list.call(unix.SYS_WRITE, entrance, s.text("0"), 1)
	}
	if hide {
		list.call(unix.SYS_UNSHARE, unix.CLONE_NEWCGROUP)
	}
	list.call(unix.SYS_SETSID)
	for to, from := range files {
		list.call(unix.SYS_DUP3, from, to)
	}
	if terminal {
		list.call(unix.SYS_IOCTL, 0, unix.TIOCSCTTY)
	}
	list.call(unix.SYS_CHDIR, s.text(wire.WorkDir))
	return list
}

// giveUp returns the steps that drop every capability but keep, for good, and add a filter.
func giveUp(s *script, keep []int, filter program) (list steps) {
	set := capabilitySet(keep)
	list.call(unix.SYS_CAPSET, s.value(unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}),
		s.value([2]unix.CapUserData{{Effective: set, Permitted: set, Inheritable: set}}))
	for _, capability := range keep {
		list.call(unix.SYS_PRCTL, unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_RAISE, capability)
	}
	list.call(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	list.call(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, s.list(len(filter), s.value(filter)))
	return list
}

func capabilitySet(capabilities []int) (set uint32) {
	for _, capability := range capabilities {
		set |= 1 << capability
	}
	return set
}

// floodLimits stand in for a cgroup. The watcher holds the exact limits, and
// these stop a flood between two of its looks.
func (s *slot) floodLimits(limits wire.Limits) []rlimit {
	if s.group != nil {
		return nil
	}
	threads, size := uint64(limits.Processes+spareThreads), uint64(limits.Disk+limits.Memory)
	return []rlimit{lowered(unix.RLIMIT_NPROC, threads, threads), lowered(unix.RLIMIT_FSIZE, size, size)}
}

func descriptors(files []*os.File) (fds []int) {
	for _, file := range files {
		fds = append(fds, int(file.Fd()))
	}
	return fds
}

// lowered returns a resource limit, capped at what the agent itself may have.
func lowered(resource int, soft, hard uint64) rlimit {
	var own unix.Rlimit
	_ = unix.Getrlimit(resource, &own) // fails only on an unknown resource
	return rlimit{resource, unix.Rlimit{Cur: min(soft, own.Max), Max: min(hard, own.Max)}}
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
