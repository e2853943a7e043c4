package sandbox

import (
	"cmp"
	"context"
	"slices"

	"sparkler/classroom"
)

// Template is what a sandbox starts from.
type Template struct {
	ID, Name string
	// Root is the version of its root file system, or empty for the usual one.
	Root string
	// OwnPath says that its programs are found on its own PATH, and not where the server's toolchains are.
	OwnPath bool
	// Dir is where commands start, if not in the workspace.
	Dir string
	// Memory and Disk, in bytes, replace the defaults unless they are zero.
	Memory, Disk int64
	Launch       Launch
}

// Check finds what would keep every sandbox of the template from starting.
func (t Template) Check() error {
	return cmp.Or(checkSizes(cmp.Or(t.Memory, defaultMemory), cmp.Or(t.Disk, defaultDisk)), t.Launch.check())
}

// Ready are the templates that need no building. Both are the usual root, with all that is installed there.
var Ready = []Template{{ID: "1", Name: "base"}, {ID: "2", Name: "code-interpreter"}}

func readyTemplate(_ context.Context, _ Owner, name string) (Template, error) {
	at := slices.IndexFunc(Ready, func(t Template) bool { return name == "" || t.ID == name || t.Name == name })
	if at < 0 {
		return Template{}, classroom.Errorf(classroom.NotFound, "There is no template %.60q. Use base or code-interpreter.", name)
	}
	return Ready[at], nil
}
