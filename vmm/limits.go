package vmm

import (
	"cmp"
	"os"
	"strconv"
	"sync"
	"time"

	"sparkler/vmm/wire"
)

// These types cross the wire as they are.
type (
	// Limits bound a process together with its descendants. A zero field takes
	// its default: zero never means unlimited.
	Limits = wire.Limits
	// Limit names the limit that a process ran into.
	Limit = wire.Limit
	// Exit is how a process ended.
	Exit = wire.Exit
	// Window is the size of a terminal.
	Window = wire.Window
	// Input says how a process gets its standard input.
	Input = wire.Input
)

// The folders of a sandbox, the kinds of input and the limits, as package wire describes them.
const (
	WorkDir  = wire.WorkDir
	BuildDir = wire.BuildDir
	DataDir  = wire.DataDir

	OutputSource = wire.OutputSource

	Piped       = wire.Piped
	Typed       = wire.Typed
	Paced       = wire.Paced
	PacedByWord = wire.PacedByWord

	CPULimit     = wire.CPULimit
	WallLimit    = wire.WallLimit
	MemoryLimit  = wire.MemoryLimit
	OutputLimit  = wire.OutputLimit
	ProcessLimit = wire.ProcessLimit
)

// WithDefaults fills in the fields of l that are not positive.
func WithDefaults(l Limits) Limits {
	l.CPU = cmp.Or(max(l.CPU, 0), 30*time.Second)
	l.Wall = cmp.Or(max(l.Wall, 0), 2*l.CPU+time.Second)
	l.Memory = cmp.Or(max(l.Memory, 0), 256*MB)
	l.Disk = cmp.Or(max(l.Disk, 0), 100*MB)
	l.Output = cmp.Or(max(l.Output, 0), MB)
	l.Processes = cmp.Or(max(l.Processes, 0), 64)
	return l
}

// Scale stretches a deadline or time limit by SPARKLER_TIME_SCALE, for hosts
// that emulate their CPU. Start applies it to a command's limits by itself.
func Scale(d time.Duration) time.Duration {
	return time.Duration(float64(d) * timeScale())
}

var timeScale = sync.OnceValue(func() float64 {
	factor, err := strconv.ParseFloat(os.Getenv("SPARKLER_TIME_SCALE"), 64)
	if err == nil && factor > 1 && factor <= 1000 {
		return factor
	}
	return 1
})
