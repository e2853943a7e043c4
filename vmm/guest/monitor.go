package guest

import "os"

// calmMonitor slows the Go runtime's monitor thread, which otherwise wakes every
// 20 µs while the agent works, and hands each of its longer system calls to another
// thread. That was half of the agent's context switches. The monitor is the first
// thread that the runtime starts, and no process descends from it.
func calmMonitor() {
	_ = os.WriteFile("/proc/2/timerslack_ns", []byte("1000000"), 0) // it costs only time without
}
