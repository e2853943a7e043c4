package guest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

const (
	clockTick = 10 * time.Millisecond // the unit of CPU time in /proc
	// maxWatched bounds how many descriptors of one poll are examined.
	maxWatched = 64
)

// view is what /proc shows of a process at one moment.
type view struct {
	running bool // some thread runs or waits for a core
	reading bool // some thread is blocked on the standard input
	members []member
	// busy is how long each thread has run or waited for a core, by the
	// scheduler's count. It is empty on a kernel that keeps none.
	busy map[string]time.Duration
}

type member struct {
	pid, threads     int
	memory           int64
	cpu, childrenCPU time.Duration
}

// look reads the process's /proc. Whatever ends meanwhile is left out.
func (p *process) look() (v view) {
	proc := procDir(p.slot.proc.Fd())
	v.busy = map[string]time.Duration{}
	for _, pid := range proc.list(".") {
		stat := proc.stat(pid)
		if pid == "1" || stat == nil {
			continue
		}
		field := stat.field
		m := member{
			threads: int(field(20)), memory: stat.resident(),
			cpu: time.Duration(field(14)+field(15)) * clockTick, childrenCPU: time.Duration(field(16)+field(17)) * clockTick,
		}
		m.pid, _ = strconv.Atoi(pid)
		v.members = append(v.members, m)
		for _, tid := range proc.list(pid + "/task") {
			thread := pid + "/task/" + tid
			var ran, queued time.Duration
			if _, err := fmt.Sscan(string(proc.read(thread+"/schedstat", 0, 64)), &ran, &queued); err == nil {
				v.busy[tid] = ran + queued
			}
			switch state := proc.stat(thread); {
			case state == nil:
			case state[0] == "R":
				v.running = true
			case state[0] == "S" && p.start.Input != wire.Piped && !v.reading:
				v.reading = slices.ContainsFunc(proc.awaited(thread), func(fd uint64) bool {
					return proc.leadsTo(thread, fd, &p.streams.input)
				})
			}
		}
	}
	// Pages shared after a fork were counted once for each process. The exact
	// figure is too slow to take at every look. It is taken again if it is too
	// high, since the shares grow when a process ends in mid-count.
	for pass := 0; pass < 2 && p.slot.group == nil && v.memory() > p.start.Limits.Memory; pass++ {
		for i, m := range v.members {
			v.members[i].memory = proc.share(strconv.Itoa(m.pid))
		}
	}
	return v
}

// share returns a process's proportional memory, or all that is resident if it hides that.
func (d procDir) share(pid string) (memory int64) {
	if _, rest, ok := bytes.Cut(d.read(pid+"/smaps_rollup", 0, 512), []byte("\nPss:")); ok {
		_, _ = fmt.Sscan(string(rest), &memory)
		return memory << 10
	}
	return d.stat(pid).resident()
}

func (v view) memory() (total int64) {
	for _, m := range v.members {
		total += m.memory
	}
	return total
}

// procDir is an open /proc.
type procDir int

// awaited returns the descriptors that a thread's system call is blocked on reading.
func (d procDir) awaited(thread string) (fds []uint64) {
	var call [3]uint64 // its number and first two arguments
	fields := strings.Fields(string(d.read(thread+"/syscall", 0, 256)))
	if len(fields) < 7 {
		return nil
	}
	for i := range call {
		call[i], _ = strconv.ParseUint(fields[i], 0, 64)
	}
	switch {
	case call[0] == unix.SYS_READ || call[0] == unix.SYS_READV || call[0] == unix.SYS_SPLICE:
		fds = append(fds, call[1])
	case slices.Contains(epollCalls, call[0]):
		for line := range strings.Lines(string(d.read(thread+"/fdinfo/"+strconv.FormatUint(call[1], 10), 0, 128*maxWatched))) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "tfd:" {
				fd, _ := strconv.ParseUint(words[1], 10, 64)
				fds = append(fds, fd)
			}
		}
	case slices.Contains(pollCalls, call[0]):
		for entry := range slices.Chunk(d.read(thread+"/mem", call[1], 8*min(call[2], maxWatched)), 8) {
			if len(entry) == 8 && binary.NativeEndian.Uint16(entry[4:])&unix.POLLIN != 0 {
				fds = append(fds, uint64(binary.NativeEndian.Uint32(entry)))
			}
		}
	case slices.Contains(selectCalls, call[0]):
		set := d.read(thread+"/mem", call[2], maxWatched/8)
		for fd := range min(call[1], 8*uint64(len(set))) {
			if set[fd/8]&(1<<(fd%8)) != 0 {
				fds = append(fds, fd)
			}
		}
	}
	return fds
}

// leadsTo reports whether a thread's descriptor is the given pipe or terminal.
func (d procDir) leadsTo(thread string, fd uint64, want *unix.Stat_t) bool {
	var got unix.Stat_t
	if unix.Fstatat(int(d), thread+"/fd/"+strconv.FormatUint(fd, 10), &got, 0) != nil {
		return false
	}
	ownTerminal := got.Mode&unix.S_IFMT == unix.S_IFCHR && got.Rdev == unix.Mkdev(5, 0) // /dev/tty
	return got.Dev == want.Dev && got.Ino == want.Ino || ownTerminal
}

// stat returns the fields of a stat file from the third on, or nil. The second
// is a name of the program's choosing, and may hold anything.
func (d procDir) stat(dir string) procStat {
	text := d.read(dir+"/stat", 0, 1024)
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if len(fields) < 22 {
		return nil
	}
	return fields
}

func (d procDir) read(name string, offset, size uint64) []byte {
	fd, err := unix.Openat(int(d), name, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }()
	data := make([]byte, size)
	n, _ := unix.Pread(fd, data, int64(offset))
	return data[:max(n, 0)]
}

func (d procDir) list(name string) []string {
	fd, err := unix.Openat(int(d), name, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	dir := os.NewFile(uintptr(fd), name)
	defer func() { _ = dir.Close() }()
	names, _ := dir.Readdirnames(-1)
	return slices.DeleteFunc(names, func(name string) bool { return name[0] < '0' || name[0] > '9' })
}

// procStat is the fields of a stat file from the third on, or nil for a process that is gone.
type procStat []string

// field takes a number as proc(5) gives it.
func (s procStat) field(number int) (n int64) {
	if s != nil {
		n, _ = strconv.ParseInt(s[number-3], 10, 64)
	}
	return n
}

func (s procStat) resident() int64 { return s.field(24) * int64(os.Getpagesize()) }
