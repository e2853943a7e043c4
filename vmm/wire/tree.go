package wire

import (
	"io/fs"
	"time"
)

// Workspace is the folder of a sandbox that is lent out whole. It shares its size with WorkDir.
const Workspace = "/workspace"

// Tree works on a sandbox's files as their owner would. Unlike Write, it
// replaces no folder and follows links, as far as they stay in their top folder.
// It is answered with a TreeReply.
type Tree struct {
	Op   TreeOp
	Path string
	// To is where TreeMove leads.
	To string `json:",omitempty"`
	// Size is how many bytes follow TreePut, and Disk the limit that they must fit in.
	Size, Disk int64 `json:",omitempty"`
	// Mode, if not nil, is the file's after TreePut. With Exclusive, it must not exist before.
	Mode      *fs.FileMode `json:",omitempty"`
	Exclusive bool         `json:",omitempty"`
}

// TreeOp says what a Tree does.
type TreeOp string

// The operations of a Tree.
const (
	TreeStat  TreeOp = "stat"
	TreeList  TreeOp = "list" // an Entry follows the reply for each of its Size
	TreeGet   TreeOp = "get"  // the file's bytes follow the reply
	TreePut   TreeOp = "put"
	TreeMkdir TreeOp = "mkdir"
	TreeMove  TreeOp = "move"
	TreeWatch TreeOp = "watch" // a Change follows the reply for each, until the stream closes
)

// TreeReply describes the Path of a Tree, unless there is an Error.
type TreeReply struct {
	Entry
	Error string `json:",omitempty"`
	Errno int    `json:",omitempty"`
}

// Entry describes a file or folder.
type Entry struct {
	Name     string
	Size     int64
	Mode     fs.FileMode
	Modified time.Time
}

// Change is something that happened under a watched path.
type Change struct {
	// Kind is created, modified, deleted or renamed, or overflow where changes were missed.
	Kind string
	Path string
	// From is the path that a renamed file had.
	From string `json:",omitempty"`
}

// Freeze stops every process of the sandbox, or lets all go on.
type Freeze struct {
	Thaw bool `json:",omitempty"`
}
