package firecracker

import (
	"context"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

// Boot is Start without the snapshot, which it leaves as it is. It is there to
// measure what a restore saves.
func (b *Backend) Boot(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	size, err := sizeFor(spec.Memory)
	if err != nil {
		return nil, err
	}
	m, err := launch(ctx, b.config.dir(), control.Boot, control.Template{MemoryMB: size})
	if err != nil {
		return nil, err
	}
	return m.connect(ctx, m.stop)
}
