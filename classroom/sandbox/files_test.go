package sandbox_test

import (
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
)

func TestAFileRequestNamesWhatIsWrongWithIt(t *testing.T) {
	t.Parallel()
	b := create(t, start(t, sandbox.Config{}), sandbox.Options{Disk: 2 * vmm.MB})
	ctx := t.Context()
	b.prints(shell("mkdir dir; echo text > file; ln -s /etc/passwd out; ln -s file near; truncate -s 17M sparse"), "")
	read := func(name string) error {
		_, err := b.ReadFile(ctx, name)
		return err
	}
	for what, c := range map[string]struct {
		err  error
		want classroom.Code
	}{
		"a link nearby":         {read("near"), ""},
		"a missing file":        {read("none"), sandbox.FileNotFound},
		"a folder as a file":    {read("dir"), sandbox.InvalidPath},
		"a link that leads out": {read("out"), sandbox.PathNotAllowed},
		"a path that leads out": {read("../etc/passwd"), sandbox.PathNotAllowed},
		"a folder of ours":      {read("/build/bin/python"), sandbox.PathNotAllowed},
		"a huge file":           {read("sparse"), classroom.TooLarge},
		"no path":               {read(""), sandbox.InvalidPath},
		"writing over a folder": {b.WriteFile(ctx, "dir", nil), sandbox.InvalidPath},
		"a full disk":           {b.WriteFile(ctx, "file", make([]byte, 3*vmm.MB)), sandbox.DiskFull},
		"a folder over a file":  {b.Mkdir(ctx, "file"), sandbox.FileExists},
		"removing nothing":      {b.Remove(ctx, "none"), sandbox.FileNotFound},
		"removing a link":       {b.Remove(ctx, "out"), ""},
	} {
		wantCode(t, what, c.err, c.want)
	}
	b.prints(shell("ls; cat file"), "dir\nfile\nnear\nsparse\ntext\n")
}
