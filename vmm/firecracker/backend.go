// Package firecracker is the back end whose sandboxes are microVMs. A template
// boots once, is warmed and snapshotted, and every sandbox is a copy-on-write
// restore of it. Nothing here needs root: package launcher starts and stops the
// machines, and package setup installs that.
package firecracker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
	"sparkler/vmm/rootfs"
)

// DefaultDir is where root keeps the programs, the image and the launcher's socket.
const DefaultDir = "/var/lib/sparkler-vm"

// ImageDir returns where in such a folder the launcher looks for its image.
func ImageDir(dir string) string { return vmdir.Dir(dir).Image() }

// footprint estimates what an idle copy does not share with its template:
// Firecracker itself, and the pages that the guest writes as it wakes.
const footprint = 24 * vmm.MB

// Config says which launcher to use and how to prepare templates.
type Config struct {
	// Dir is the launcher's folder; empty means DefaultDir.
	Dir string
	// Warm lists commands that a template runs before its snapshot, so that what
	// they read is in every sandbox's page cache. What they write is discarded.
	Warm [][]string
	// Roots holds the custom templates. It may be nil.
	Roots *rootfs.Store
	// Standbys wait in the snapshot, so that every sandbox has them and shares their memory.
	// Each must take fresh random numbers once it has its message.
	Standbys []vmm.Warmth
	// Recall makes New fail at once where a guest has failed to boot and neither
	// the host nor the image has changed since.
	Recall bool
	// Log may be nil.
	Log *slog.Logger
}

func (c Config) dir() vmdir.Dir { return vmdir.Dir(cmp.Or(c.Dir, DefaultDir)) }

// Backend makes microVMs. It implements vmm.Backend.
type Backend struct {
	config Config
	status control.Status
	// unfiltered says that Firecracker was built without its seccomp filter.
	unfiltered bool

	// life bounds the making of templates, which outlasts the Start that asked.
	life   context.Context
	end    context.CancelFunc
	makers sync.WaitGroup
	mu     sync.Mutex
	making map[control.Template]*making
}

// New returns a back end once a restored guest has answered. It never starts a
// microVM by itself, even as root: without a launcher it fails at once.
func New(ctx context.Context, config Config) (*Backend, error) {
	status, err := describe(ctx, config.dir())
	if err != nil {
		return nil, err
	}
	if config.Recall && status.NoBoot != "" {
		return nil, fmt.Errorf("no microVM booted here when last tried (sparkler doctor tries again): %s", status.NoBoot)
	}
	config.Log = cmp.Or(config.Log, slog.New(slog.DiscardHandler))
	b := &Backend{config: config, status: status, making: map[control.Template]*making{}}
	b.life, b.end = context.WithCancel(context.WithoutCancel(ctx))

	sandbox, m, err := b.start(ctx, vmm.Spec{})
	if err == nil {
		b.unfiltered = m.unfiltered
		err = sandbox.Close()
	}
	if err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

// Start restores a sandbox from the template that fits spec, which it makes first if need be.
func (b *Backend) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	sandbox, _, err := b.start(ctx, spec)
	return sandbox, err
}

func (b *Backend) start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, *machine, error) {
	r, err := b.recipeFor(spec)
	if err != nil {
		return nil, nil, err
	}
	if spec.Building {
		m, err := b.boot(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		sandbox, err := m.connect(ctx, m.stop)
		return sandbox, m, err
	}
	template := r.template
	m, err := launch(ctx, b.config.dir(), control.Restore, template)
	if errors.Is(err, errNoTemplate) {
		if err = b.awaitTemplate(ctx, r); err == nil {
			m, err = launch(ctx, b.config.dir(), control.Restore, template)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	sandbox, err := m.connect(ctx, m.stop)
	return sandbox, m, err
}

// Fit rounds the memory up to what a guest size leaves for programs and their files.
func (b *Backend) Fit(spec vmm.Spec) vmm.Spec {
	if spec.Template == b.status.Image {
		spec.Template = ""
	}
	if r, err := b.recipeFor(spec); err == nil {
		spec.Memory = room(r.template.MemoryMB) - r.root.Size
	}
	return spec
}

// room returns the bytes that a guest of sizeMB has left after its kernel's
// page tables, and after the kernel, the agent and the runtime's code.
func room(sizeMB int) int64 {
	const reservedMB = 192
	return int64(sizeMB-sizeMB/32-reservedMB) * vmm.MB
}

func sizeFor(memory int64) (int, error) {
	for _, size := range control.Sizes {
		if memory <= room(size) {
			return size, nil
		}
	}
	return 0, fmt.Errorf("memory and disk limits of %d MB together are more than the %d MB of the largest microVM",
		memory/vmm.MB, room(control.Sizes[len(control.Sizes)-1])/vmm.MB)
}

const (
	weakFilter = "This build of Firecracker has no working seccomp filter. The official releases have one."
	weakRoot   = "The server runs as root, which microVMs do not need. Run it as an ordinary user."
)

// Isolation describes the back end.
func (b *Backend) Isolation() vmm.Isolation {
	isolation := vmm.Isolation{
		Name:      "firecracker",
		Detail:    fmt.Sprintf("microVMs of Firecracker %s under the jailer and cgroup v%d, image %s", b.status.Firecracker, b.status.Cgroups, b.status.Image),
		Footprint: footprint,
	}
	if b.unfiltered {
		isolation.Weaknesses = append(isolation.Weaknesses, weakFilter)
	}
	if os.Geteuid() == 0 {
		isolation.Weaknesses = append(isolation.Weaknesses, weakRoot)
	}
	return isolation
}

// Close gives up the templates that are being made. The launcher keeps the finished ones.
func (b *Backend) Close() error {
	b.mu.Lock()
	b.end()
	b.mu.Unlock()
	b.makers.Wait()
	return nil
}
