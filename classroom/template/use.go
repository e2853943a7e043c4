package template

import (
	"context"
	"errors"
	"slices"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/vmm/rootfs"
)

// resolve finds the version that "name" or "name@3" stands for.
func (c *Catalog) resolve(ctx context.Context, owner Owner, reference string) (t Template, b Build, root rootfs.Root, err error) {
	name, number := Split(reference)
	if t, err = c.Get(ctx, owner, name); err != nil {
		return t, b, root, err
	}
	// The ready one serves until its replacement can.
	if _, built := t.Current(); name == CodeInterpreter && number == 0 && !built {
		t, _ = readyByName(name)
	}
	if b, err = t.version(number); err == nil && !t.Ready {
		root, err = c.config.Builder.Roots.Load(b.root)
	}
	return t, b, root, err
}

// ForSandbox is a sandbox.Config's Templates.
func (c *Catalog) ForSandbox(ctx context.Context, owner sandbox.Owner, reference string) (sandbox.Template, error) {
	t, b, root, err := c.resolve(ctx, OwnerOf(owner), reference)
	setsPath := slices.ContainsFunc(root.Env, func(entry string) bool { return strings.HasPrefix(entry, "PATH=") })
	return sandbox.Template{
		ID: t.ID, Name: t.Name, Root: b.root, OwnPath: root.Whole || setsPath, Dir: b.dir,
		Memory: b.Design.Memory, Disk: b.Design.Disk, Launch: b.Design.Launch,
	}, err
}

// ForExercise is a grader.Config's Templates. It finds shared templates alone.
func (c *Catalog) ForExercise(ctx context.Context, reference string) (grader.Root, error) {
	_, b, root, err := c.resolve(ctx, Operator, reference)
	if refusal, ok := errors.AsType[*classroom.Error](err); ok {
		err = grader.InputError("The exercise cannot run, through no fault of the program. " + refusal.Message)
	}
	return grader.Root{Version: b.root, Whole: root.Whole}, err
}
