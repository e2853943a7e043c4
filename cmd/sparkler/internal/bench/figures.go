package bench

import (
	"fmt"
	"time"
)

// Figures are what a simulated class measured.
type Figures struct {
	Students int
	Length   time.Duration
	// Edits counts the keys pressed, Lost those that are not in the drafts, and
	// Resent those that a socket left unanswered.
	Edits, Lost, Resent int
	// ToWall is the time from a key until the wall had it, for the students on screen. Runs
	// is the time from asking for a run until its end. Both are sorted.
	ToWall, Runs []time.Duration
	FailedRuns   []error
	// ServerCPU and ServerMemory, which is the peak in bytes, leave out the sandboxes.
	ServerCPU    time.Duration
	ServerMemory int64
	// SandboxMemory is taken at the end, when there are the most sandboxes. It is
	// 0 if their processes cannot be seen.
	SandboxMemory int64
}

// String puts the figures on one line.
func (f Figures) String() string {
	sandboxes := fmt.Sprint(f.SandboxMemory>>20, " MB")
	if f.SandboxMemory == 0 {
		sandboxes = "not measured"
	}
	return fmt.Sprintf("%d students, %.0f s: %d edits, %d lost; keystroke to wall p50 %s, p95 %s, p99 %s (%d timed); "+
		"%d runs, p95 %s, %d failed; server %d MB at its peak, %d µs of CPU per edit; sandboxes %s",
		f.Students, f.Length.Seconds(), f.Edits, f.Lost, percentile(f.ToWall, 50), percentile(f.ToWall, 95), percentile(f.ToWall, 99), len(f.ToWall),
		len(f.Runs), percentile(f.Runs, 95), len(f.FailedRuns), f.ServerMemory>>20, f.ServerCPU.Microseconds()/int64(max(f.Edits, 1)), sandboxes)
}

func percentile(sorted []time.Duration, p int) string {
	if len(sorted) == 0 {
		return "none"
	}
	return fmt.Sprint(sorted[len(sorted)*p/100].Milliseconds(), " ms")
}
