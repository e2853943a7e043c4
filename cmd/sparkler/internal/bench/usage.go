package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// tick is the unit of the CPU times in /proc, on every Linux.
const tick = 10 * time.Millisecond

var (
	peakPattern         = regexp.MustCompile(`VmHWM:\s+(\d+) kB`)
	residentPattern     = regexp.MustCompile(`VmRSS:\s+(\d+) kB`)
	proportionalPattern = regexp.MustCompile(`Pss:\s+(\d+) kB`)
)

func (s *Server) proc() string { return "/proc/" + strconv.Itoa(s.process.Process.Pid) }

// cpu is the time that the server has used, without its sandboxes.
func (s *Server) cpu() (time.Duration, error) {
	text, err := os.ReadFile(s.proc() + "/stat")
	if err != nil {
		return 0, err
	}
	// The program's name, in brackets, may have spaces.
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')')+1:]))
	var user, system int64
	if _, err := fmt.Sscan(fields[11]+" "+fields[12], &user, &system); err != nil {
		return 0, fmt.Errorf("read the server's CPU time: %w", err)
	}
	return time.Duration(user+system) * tick, nil
}

// peakMemory is the most bytes that the server's own process has had resident.
func (s *Server) peakMemory() (int64, error) { return readSize(s.proc()+"/status", peakPattern) }

// sandboxProcesses are those under the server or, since microVMs are the launcher's, every Firecracker on the host.
func (s *Server) sandboxProcesses() (procs []string) {
	if s.isolation != microVMs {
		return descendants(s.proc())
	}
	names, _ := filepath.Glob("/proc/[0-9]*/comm")
	for _, path := range names {
		if name, _ := os.ReadFile(path); string(name) == "firecracker\n" {
			procs = append(procs, filepath.Dir(path))
		}
	}
	return procs
}

// sandboxMemory adds up the sandboxes' processes. Shared pages count once
// where this user may read their memory maps, and else for each process.
func (s *Server) sandboxMemory() int64 { return memoryOf(s.sandboxProcesses()) }

func memoryOf(procs []string) (total int64) {
	for _, proc := range procs {
		size, err := readSize(proc+"/smaps_rollup", proportionalPattern)
		if err != nil {
			size, _ = readSize(proc+"/status", residentPattern) // It may have ended.
		}
		total += size
	}
	return total
}

func readSize(path string, pattern *regexp.Regexp) (int64, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	match := pattern.FindSubmatch(text)
	if match == nil {
		return 0, fmt.Errorf("%s gives no size: the process has ended", path)
	}
	kilobytes, err := strconv.ParseInt(string(match[1]), 10, 64)
	return kilobytes << 10, err
}

func descendants(proc string) (procs []string) {
	lists, _ := filepath.Glob(proc + "/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(text)) {
			procs = append(append(procs, "/proc/"+child), descendants("/proc/"+child)...)
		}
	}
	return procs
}
