package firecracker

import (
	"context"
	"fmt"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/rootfs"
)

// recipe says how to make the snapshot that serves a spec. The files of a custom
// template go to the agent of a booted guest, and lie in the snapshot's memory,
// which all its copies share. So the launcher never sees them.
type recipe struct {
	template control.Template
	warm     [][]string
	standbys []vmm.Warmth
	custom   bool
	root     rootfs.Root
	// spare is the room for what a build writes.
	spare int64
}

func (b *Backend) recipeFor(spec vmm.Spec) (r recipe, err error) {
	r.warm, r.standbys, r.template.Warmth = b.config.Warm, b.config.Standbys, warmth(b.config.Warm, b.config.Standbys...)
	if spec.Template == b.status.Image {
		spec.Template = ""
	}
	if r.custom = spec.Template != "" || spec.Building; r.custom {
		if r.root, err = b.config.Roots.Load(spec.Template); err != nil {
			return r, fmt.Errorf("a template is the launcher's image %s or a stored version, not %q: %w", b.status.Image, spec.Template, err)
		}
		if r.standbys = nil; r.root.Whole {
			r.warm = nil
		}
		r.template.Warmth = warmth(append([][]string{{spec.Template}}, r.warm...))
	}
	if spec.Building {
		r.spare = rootfs.BuildRoom
	}
	r.template.MemoryMB, err = sizeFor(spec.Memory + r.root.Size)
	return r, err
}

// boot starts a guest from its kernel, with the recipe's files.
func (b *Backend) boot(ctx context.Context, r recipe) (*machine, error) {
	m, err := launch(ctx, b.config.dir(), control.Boot, r.template)
	if err != nil || !r.custom {
		return m, err
	}
	if err := b.config.Roots.Send(ctx, m.agent, r.root, r.spare); err != nil {
		return nil, m.fail(fmt.Errorf("send the template's files: %w", err))
	}
	return m, nil
}
