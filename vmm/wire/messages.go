package wire

import "time"

// Folders and identity that every sandbox gives its programs.
const (
	WorkDir  = "/work"  // the working directory
	BuildDir = "/build" // compiler output; read-only to an isolated process
	DataDir  = "/data"  // read-only to every process
	UID      = 1000     // user and group of every process
)

// VsockPort is where the agent of a microVM listens.
const VsockPort = 52

// Request opens a stream to the agent. Exactly one field is set.
type Request struct {
	Hello   *Hello   `json:",omitempty"`
	Write   *Write   `json:",omitempty"`
	Read    *Read    `json:",omitempty"`
	Tree    *Tree    `json:",omitempty"`
	Freeze  *Freeze  `json:",omitempty"`
	Remove  *Remove  `json:",omitempty"`
	Start   *Start   `json:",omitempty"`
	Control *Control `json:",omitempty"`
	Warm    *Warm    `json:",omitempty"`
	Listen  *Listen  `json:",omitempty"`
	// Changes asks for the Items that programs have changed in the root of a build.
	Changes bool `json:",omitempty"`
	// Lasting goes with Start. Detach ends the stream of each such process with
	// EventPaused and lets it run on, and Attach gives one a new stream.
	Lasting, Detach bool   `json:",omitempty"`
	Attach          uint32 `json:",omitempty"`
}

// Reply answers a Request. An empty Error means success.
type Reply struct {
	Error string `json:",omitempty"`
	// Missing marks an Error as "no such file or program".
	Missing bool `json:",omitempty"`
	// Build answers Hello.
	Build string `json:",omitempty"`
	// Process answers a Lasting start and Attach, with the number that Control takes.
	Process uint32 `json:",omitempty"`
	// Size answers Read: that many bytes follow.
	Size int64 `json:",omitempty"`
}

// Hello is the first request on a connection. The agent answers once a process
// is prepared. A microVM takes its clock and fresh entropy from it, because
// both are cloned by a snapshot.
type Hello struct {
	Now     time.Time
	Entropy []byte
}

// Write stores files. Their bytes follow the request, in order.
type Write struct {
	Files []FileHeader
}

// FileHeader describes one file of a Write.
type FileHeader struct {
	Path       string
	Size       int64
	Executable bool `json:",omitempty"`
}

// Read fetches a regular file of at most Max bytes.
type Read struct {
	Path string
	Max  int64
}

// Remove deletes files and folders, and empties the sandbox's own folders. A
// path that does not exist is no error.
type Remove struct {
	Paths []string
}

// Start releases a prepared process. After the Reply the stream carries the
// process's input one way and its events the other. Closing it kills the process.
type Start struct {
	Args     []string
	Env      []string
	Limits   Limits
	Isolated bool    `json:",omitempty"`
	Input    Input   `json:",omitempty"`
	Terminal *Window `json:",omitempty"`
	// Returns has the terminal put a carriage return before each newline.
	Returns bool `json:",omitempty"`
	// Warm names the standby to stand in for Args, if it can, and Message is what that is told.
	Warm    string `json:",omitempty"`
	Message []byte `json:",omitempty"`
	// Exchange shows DataDir at InputDir too, and OutputSource, which must exist, at OutputDir.
	Exchange bool `json:",omitempty"`
	// Last spares the agent from preparing another process ahead of need.
	Last bool `json:",omitempty"`
	// HostClock leaves the CPU limit to the host: past it, the agent sends
	// EventOvertime instead of killing.
	HostClock bool `json:",omitempty"`
	// Collect names up to 256 files, relative to WorkDir. Once the process has
	// ended, the first Max bytes of each that is a regular file are sent.
	Collect []Read `json:",omitempty"`
}

// The folders of a process with Start.Exchange. For any other the first two are empty.
const (
	InputDir     = "/input"
	OutputDir    = "/output"
	OutputSource = WorkDir + OutputDir
)

// Input says how a process gets its standard input.
type Input int

const (
	// Piped input is there as fast as it is read.
	Piped Input = iota
	// Typed input comes from a person, so waiting for it uses up no wall time.
	Typed
	// Paced input is handed over one line each time the process blocks on it.
	Paced
	// PacedByWord is Paced with one word at a time, and the white space after it.
	PacedByWord
)

// IsPaced reports whether the input waits for the process to ask for it.
func (i Input) IsPaced() bool { return i == Paced || i == PacedByWord }

// Window is the size of a terminal.
type Window struct {
	Rows, Cols uint16
}

// Limits bound a process together with its descendants.
type Limits struct {
	CPU time.Duration `json:"cpu,omitempty"`
	// Wall bounds CPU time plus time asleep. Time spent waiting for a core
	// does not count, so a busy host cannot use it up.
	Wall      time.Duration `json:"wall,omitempty"`
	Memory    int64         `json:"memory,omitempty"`    // bytes
	Disk      int64         `json:"disk,omitempty"`      // bytes
	Output    int64         `json:"output,omitempty"`    // bytes, stdout and stderr together
	Processes int           `json:"processes,omitempty"` // threads count too
	// Stack is in bytes. Zero means 8 MB.
	Stack int64 `json:"stack,omitempty"`
	// Idle, if not zero, is how long a process may wait for Typed input without
	// printing anything before it counts as past Wall.
	Idle time.Duration `json:"idle,omitempty"`
	// RefuseForks lets a process go on when a fork has failed at the limit. Without
	// cgroups, forks then fail only some tens of processes past it.
	RefuseForks bool `json:"refuse_forks,omitempty"`
}

// Patience is how long, by the clock, a process may be kept from running
// before the agent gives up and reports it as starved.
func (l Limits) Patience() time.Duration { return 10*l.Wall + 20*time.Second }

// Control acts on the running process that was started on stream Process.
type Control struct {
	Process uint32
	Signal  int     `json:",omitempty"`
	Resize  *Window `json:",omitempty"`
	// Renew starts the CPU, wall and output limits afresh.
	Renew bool `json:",omitempty"`
}

// Limit names the limit that a process ran into.
type Limit string

// The limits that end a process.
const (
	CPULimit     Limit = "cpu"
	WallLimit    Limit = "wall"
	MemoryLimit  Limit = "memory"
	OutputLimit  Limit = "output"
	ProcessLimit Limit = "processes"
)

// Exit is how a process ended.
type Exit struct {
	// Code is the exit status, or 128 plus Signal as a shell reports it.
	Code   int
	Signal int `json:",omitempty"`
	// Limit is empty when the process ended by itself within its limits.
	Limit Limit `json:",omitempty"`
	// Starved means that the host, not the program, ran out of time or
	// memory. Such an exit says nothing about the program.
	Starved bool `json:",omitempty"`
	// Handicapped means that it paid for a start-up that a parent should have spared it.
	Handicapped bool `json:",omitempty"`
	// Warm means that a standby stood in for the command.
	Warm   bool `json:",omitempty"`
	CPU    time.Duration
	Wall   time.Duration
	Memory int64 // peak bytes
}
