package fleet

import (
	"context"
	"io"

	"sparkler/vmm"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/rootfs"
)

// WithTemplates returns a worker's back end that copies custom templates from the server into roots, as they are needed.
func WithTemplates(backend vmm.Backend, roots *rootfs.Store, b *bus.Bus) vmm.Backend {
	return remote.NewFetcher(backend, roots, func(ctx context.Context) (io.ReadWriteCloser, error) {
		return remote.Dial(ctx, b.Conn, b.Subject(templateSubject), DefaultPatience)
	})
}
