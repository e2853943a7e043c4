// Package control is the protocol between a server and the launcher, both ends.
//
// A connection carries one JSON message per packet, and the launcher answers
// each request with one reply. The first request is Describe, Forget,
// Restore, Resume or Boot. The last three tie a microVM to the connection: their reply carries a socket to
// its agent, further requests act on it, and it ends when the connection does.
// No request holds a path, a command or an argument.
package control

import (
	"time"

	"sparkler/vmm"
)

// Op is what a request asks for.
type Op string

// The requests.
const (
	// Describe asks for the launcher's Status.
	Describe Op = "describe"
	// Restore starts a copy of a template.
	Restore Op = "restore"
	// Boot starts a guest from its kernel.
	Boot Op = "boot"
	// Snapshot keeps a guest that Boot started as its template, and stops it.
	Snapshot Op = "snapshot"
	// Reserve finds room for the snapshot of a Pause. If there is none, the microVM runs on.
	Reserve Op = "reserve"
	// Pause keeps a microVM under a new Handle, and stops it. It follows Reserve.
	Pause Op = "pause"
	// Resume starts a paused microVM again, once.
	Resume Op = "resume"
	// Forget deletes a paused microVM.
	Forget Op = "forget"
	// Yield gives the microVM the least share of a contended CPU.
	Yield Op = "yield"
	// Measure asks for the microVM's Usage.
	Measure Op = "measure"
	// Stop is answered once nothing is left of the microVM.
	Stop Op = "stop"
)

// Sizes lists the memory that a guest can have, in MB.
var Sizes = []int{1024, 2048, 4096, 8192, 16384}

// StartTime bounds Restore and Boot, from the request to the agent's socket.
func StartTime() time.Duration { return vmm.Scale(15 * time.Second) }

// SnapshotTime bounds the writing of a template's memory to disk.
func SnapshotTime(t Template) time.Duration {
	return vmm.Scale(time.Duration(t.MemoryMB) * time.Minute / 1024)
}

// Request is a message to the launcher.
type Request struct {
	Op       Op
	Template Template `json:",omitzero"`
	// Handle goes with Resume and Forget, beside the Template's MemoryMB.
	Handle Handle `json:",omitzero"`
}

// Handle names a paused microVM to the user who paused it, and to nobody else.
type Handle [16]byte

// Template tells one user's snapshots apart.
type Template struct {
	MemoryMB int
	// Warmth is a digest of whatever the client runs between Boot and Snapshot.
	Warmth [16]byte
}

// Reply is a message from the launcher. An empty Error means success.
type Reply struct {
	Error string `json:",omitempty"`
	// Missing marks an Error of Restore as "boot the template first".
	Missing bool `json:",omitempty"`
	// Handle answers Pause.
	Handle Handle `json:",omitzero"`
	// Unfiltered says that the started Firecracker has no seccomp filter, or an empty one.
	Unfiltered bool   `json:",omitempty"`
	Status     Status `json:",omitzero"`
	Usage      Usage  `json:",omitzero"`
	// Crashed answers Stop when the microVM had already ended.
	Crashed bool `json:",omitempty"`
	// Console answers Stop with the last that Firecracker and the guest printed.
	Console string `json:",omitempty"`
}

// Status describes the launcher.
type Status struct {
	Firecracker string // its version
	Image       string // its version
	Cgroups     int    // 1 or 2
	// NoBoot says why the last guest did not boot, unless the host or the image has changed since.
	NoBoot string `json:",omitempty"`
}

// Usage is what a microVM has taken of the host.
type Usage struct {
	CPU    time.Duration
	Memory int64 // bytes that it shares with no other
}
