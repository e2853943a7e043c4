package wire

import "encoding/json"

// The descriptors that a standby has beside its standard streams.
const (
	// MessageFD gives it the Message of the Start that adopts it, and then ends.
	// A parent has its socket to the agent there.
	MessageFD = 3
	// AnswerFD takes one byte when it is ready, and one more when it accepts the Message.
	AnswerFD = 4
)

const (
	// MaxMessage is the largest Start.Message, which must fit a pipe.
	MaxMessage = 60 << 10
	// MaxStandbys is how many standbys a sandbox keeps. It ignores further ones.
	MaxStandbys = 12
)

// Warm starts those of the standbys that the sandbox lacks. They outlive the connection.
type Warm struct {
	// Standbys holds each Standby by its name.
	Standbys map[string]json.RawMessage `json:",omitempty"`
	// Only ends every other standby.
	Only bool `json:",omitempty"`
	// Await delays the reply until all of the sandbox's are ready, and makes an error of one that has failed.
	Await bool `json:",omitempty"`
}

// Standby is a process that starts ahead of need, confined like any other, and
// waits to stand in for a command. It must print nothing until then. If it ends
// before it has accepted, the command starts in the plain way.
type Standby struct {
	Args []string
	Env  []string `json:",omitempty"`
	// Files lie under BuildDir, and are all that it sees there until it is ready.
	Files []File `json:",omitempty"`
	// Stack, Isolated and Terminal must agree with the command's.
	Stack    int64 `json:",omitempty"`
	Isolated bool  `json:",omitempty"`
	Terminal bool  `json:",omitempty"`
	// Await has a command wait for it to be ready. Set it if a plain start would do the same work.
	Await bool `json:",omitempty"`
	// Forks makes it a parent, which is always awaited, and which gives a copy of
	// itself to each command, Isolated or not. It keeps the capabilities to enter
	// their namespaces, so it must run the operator's code alone, and it sees none
	// of the sandbox's files. Package guest describes its part.
	Forks bool `json:",omitempty"`
}

// File is a file with its content.
type File struct {
	Path       string
	Data       []byte
	Executable bool `json:",omitempty"`
}
