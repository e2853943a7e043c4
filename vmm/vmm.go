// Package vmm is the host's view of a sandbox: start a process under limits,
// move files, and close it. Back ends supply the machine and a connection to
// its agent. Languages, courses and scheduling are left to others.
package vmm

import (
	"context"
	"errors"
	"io"
	"time"
)

// MB is the unit in which people state memory and disk limits.
const MB = 1 << 20

// ErrGone means that the sandbox died or was closed. It is never the fault of
// the program inside.
var ErrGone = errors.New("the sandbox stopped")

// Backend makes sandboxes. Its methods are safe for concurrent use.
type Backend interface {
	// Start returns a sandbox whose agent has answered. ctx bounds the start,
	// not the sandbox's life.
	Start(ctx context.Context, spec Spec) (*Sandbox, error)
	// Fit returns the spec that Start would really use, so that requests which
	// the same sandbox can serve share a pool.
	Fit(spec Spec) Spec
	Isolation() Isolation
	// Close removes what the back end keeps on the host. Close its sandboxes first.
	Close() error
}

// Spec says what kind of sandbox is wanted. The zero value is the default.
type Spec struct {
	// Template is the version of the root file system; empty means the back end's own.
	Template string
	// Memory is the most that one process and the files together may need, in bytes.
	Memory int64
	// Warm lists standbys that had better be waiting there. The pool sees to that, and not the back end.
	Warm Warmth `json:",omitempty"`
	// Building makes the root writable, and has programs take themselves for root.
	// Such a sandbox is for one step of a template's build, and comes from no pool.
	Building bool
}

// SpecFor returns the spec of a sandbox that can run a process under limits.
func SpecFor(limits Limits) Spec {
	limits = WithDefaults(limits)
	return Spec{Memory: limits.Memory + limits.Disk}
}

// Isolation describes a back end to the operator.
type Isolation struct {
	Name   string // "firecracker" or "jail"
	Detail string // one line, such as "namespaces, seccomp and cgroup v2"
	// Weaknesses lists, in plain sentences, what this host makes weaker than usual.
	Weaknesses []string
	// Footprint is the host memory that an idle sandbox takes, in bytes.
	Footprint int64
}

// Machine is what a back end hands to Connect.
type Machine struct {
	// Conn leads to the agent.
	Conn io.ReadWriteCloser
	// Destroy ends the machine and removes every trace of it. It is called once.
	Destroy func() error
	// Memory reports the host memory in use, in bytes.
	Memory func() int64
	// CPU reports the CPU time that the host has given the machine. Set it
	// where the guest's own count grows while the host is busy elsewhere.
	CPU func() (time.Duration, error)
	// Yield, if not nil, gives the machine the least share of a contended CPU.
	Yield func()
	// Pause, if not nil, finds room for a snapshot, calls hangUp and takes it.
	Pause func(ctx context.Context, hangUp func()) (handle string, err error)
}

// Finding is one line of a host check.
type Finding struct {
	OK   bool
	What string
	// Fix says what to change when OK is false.
	Fix string
}
