package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/rootfs"
)

// fetchWait is how long a start waits for its template. It holds one of its
// pool's few places meanwhile, which other sandboxes need too.
const fetchWait = 5 * time.Second

// SendTemplate serves one request of a Fetcher's.
func SendTemplate(conn io.ReadWriter, roots *rootfs.Store) {
	var version string
	if ReceiveNote(conn, &version) != nil {
		return
	}
	if has := roots.Has(version); Send(conn, has) == nil && has {
		_ = roots.Export(version, conn) // the Fetcher finds it cut short
	}
}

// Fetcher is a back end that first copies a custom template which its store lacks.
type Fetcher struct {
	vmm.Backend
	roots *rootfs.Store
	dial  func(context.Context) (io.ReadWriteCloser, error)

	life  context.Context
	end   context.CancelFunc
	tasks sync.WaitGroup

	mu      sync.Mutex
	fetches map[string]*fetch // by version
}

type fetch struct {
	done chan struct{}
	err  error
}

// NewFetcher takes over a back end whose store is roots. dial leads to SendTemplate.
func NewFetcher(backend vmm.Backend, roots *rootfs.Store, dial func(context.Context) (io.ReadWriteCloser, error)) *Fetcher {
	f := &Fetcher{Backend: backend, roots: roots, dial: dial, fetches: map[string]*fetch{}}
	f.life, f.end = context.WithCancel(context.Background())
	return f
}

// Start fails with a pool.ErrBusy while a large template is on its way.
func (f *Fetcher) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	if rootfs.IsVersion(spec.Template) && !f.roots.Has(spec.Template) {
		pending := f.begin(spec.Template)
		select {
		case <-pending.done:
			if pending.err != nil {
				return nil, fmt.Errorf("copy the template from the server: %w", pending.err)
			}
		case <-time.After(vmm.Scale(fetchWait)):
			return nil, busy("the template is still being copied from the server")
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	return f.Backend.Start(ctx, spec)
}

func (f *Fetcher) begin(version string) *fetch {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.fetches[version] == nil {
		pending := &fetch{done: make(chan struct{})}
		f.fetches[version] = pending
		f.tasks.Go(func() {
			pending.err = f.copy(version)
			f.mu.Lock()
			defer f.mu.Unlock()
			delete(f.fetches, version)
			close(pending.done)
		})
	}
	return f.fetches[version]
}

// copy blames nobody's program for this host's disk or network: only a template that the server lacks too is a lasting error.
func (f *Fetcher) copy(version string) error {
	unlock, err := f.roots.Lock(f.life)
	if err != nil {
		return busy(err.Error())
	}
	defer unlock()
	conn, err := f.dial(f.life)
	if err != nil {
		return busy(err.Error())
	}
	defer conn.Close()
	defer context.AfterFunc(f.life, func() { _ = conn.Close() })()
	var has bool
	if err = Send(conn, version); err == nil {
		err = Receive(conn, &has)
	}
	if err == nil && !has {
		return rootfs.ErrMissing
	}
	if err == nil {
		err = f.roots.Import(version, conn)
	}
	if err != nil {
		// The store may be full of copies, any of which can be fetched again.
		return busy(errors.Join(err, f.roots.Sweep(time.Now(), nil, nil)).Error())
	}
	return nil
}

// Close gives up the copies in progress, and closes the back end.
func (f *Fetcher) Close() error {
	f.end()
	f.tasks.Wait()
	return f.Backend.Close()
}
