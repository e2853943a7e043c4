// Package launcher is the one part of Sparkler that runs as root. It starts and
// stops microVMs under Firecracker's jailer for the users whom root has listed,
// from the image that root installed. It distrusts both its clients and the
// machines: it takes no path or argument from either, and never speaks to a
// guest's agent. Package control describes the requests.
package launcher

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"

	"sparkler/vmm/firecracker/internal/control"
	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	maxMachines = 16384
	// spareClients is how many connections may be open without a microVM.
	spareClients = 64
	// maxBooting bounds the guests that can write their memory to disk.
	maxBooting = 4
	// acceptPause keeps a shortage of descriptors from becoming a busy loop.
	acceptPause = 100 * time.Millisecond
)

// Config says where the launcher works and within what bounds.
type Config struct {
	// Dir is the folder that package setup filled.
	Dir string
	// Machines bounds the microVMs that exist at once.
	Machines int
	// FirstUID begins the user and group IDs of the microVMs, one each. Nobody else may have those.
	FirstUID int
	// PausedMB bounds the disk that paused microVMs take. With 0, none can be paused.
	PausedMB int
	// Log may be nil.
	Log *slog.Logger
}

type launcher struct {
	dir       vmdir.Dir
	log       *slog.Logger
	host      *host
	cgroups   cgroups
	snapshots *snapshots
	paused    *paused
	// uids holds the free user IDs. Taking one is the right to start a microVM.
	uids    chan int
	booting chan struct{}
	clients chan struct{}
}

// Run serves requests until ctx ends. It removes whatever an earlier launcher
// left behind, and leaves nothing itself but snapshots and paused microVMs.
func Run(ctx context.Context, config Config) (err error) {
	if os.Geteuid() != 0 {
		return errors.New("the launcher must run as root, because Firecracker's jailer must")
	}
	l, err := newLauncher(config)
	if err != nil {
		return err
	}
	if l.dir, err = vmdir.Resolve(config.Dir); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s does not exist: run sudo sparkler setup", config.Dir)
	} else if err != nil {
		return err
	}
	// This comes first, so that a mistyped folder is never swept.
	if err := checkInstalled(l.dir); err != nil {
		return err
	}
	lock, err := lockDir(l.dir)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if l.cgroups, err = findCgroups(l.dir); err != nil {
		return err
	}
	if err := l.sweep(); err != nil {
		return fmt.Errorf("remove what the last launcher left: %w", err)
	}
	defer func() { err = errors.Join(err, l.sweep()) }()
	if l.host, err = prepareHost(ctx, l.dir); err != nil {
		return err
	}
	if l.snapshots, err = openSnapshots(l.dir, l.host.key); err != nil {
		return err
	}
	if l.paused, err = openPaused(l.dir, l.host.key, config.PausedMB); err != nil {
		return err
	}
	listener, err := listen(l.dir)
	if err != nil {
		return err
	}
	l.log.Info("the launcher is ready", "socket", l.dir.Socket(), "firecracker", l.host.Firecracker, "image", l.host.Image)
	l.accept(ctx, listener)
	return nil
}

func newLauncher(config Config) (*launcher, error) {
	machines, firstUID := config.Machines, config.FirstUID
	if machines < 1 || machines > maxMachines {
		return nil, fmt.Errorf("the number of microVMs must be from 1 to %d, not %d", maxMachines, machines)
	}
	if lowest, highest := 1<<16, 1<<31-machines; firstUID < lowest || firstUID > highest {
		return nil, fmt.Errorf("the first user ID of microVMs must be from %d to %d, not %d", lowest, highest, firstUID)
	}
	l := &launcher{
		log:     cmp.Or(config.Log, slog.New(slog.DiscardHandler)),
		uids:    make(chan int, machines),
		booting: make(chan struct{}, maxBooting),
		clients: make(chan struct{}, machines+spareClients),
	}
	for n := range machines {
		l.uids <- firstUID + n
	}
	return l, nil
}

func lockDir(dir vmdir.Dir) (*flock.Flock, error) {
	lock := flock.New(dir.Lock(), flock.SetFlag(os.O_CREATE|os.O_RDWR|unix.O_NOFOLLOW))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock %s: %w", dir, err)
	} else if !locked {
		return nil, fmt.Errorf("another launcher is running for %s", dir)
	}
	return lock, nil
}

// sweep removes every microVM's processes, cgroups and files. Their mounts are
// in namespaces of their own, which end with the processes.
func (l *launcher) sweep() error {
	if err := l.cgroups.removeAll(); err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(l.dir.Run()), os.RemoveAll(l.dir.Socket()))
}

func listen(dir vmdir.Dir) (*net.UnixListener, error) {
	listener, err := net.ListenUnix(control.Network, &net.UnixAddr{Net: control.Network, Name: dir.Socket()})
	if err != nil {
		return nil, err
	}
	// Anyone may connect, so that a user who is not listed can be told so.
	if err := os.Chmod(dir.Socket(), 0o666); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

// accept serves clients until ctx ends and the last microVM is gone.
func (l *launcher) accept(ctx context.Context, listener *net.UnixListener) {
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	var clients sync.WaitGroup
	defer clients.Wait()
	for ctx.Err() == nil {
		raw, err := listener.AcceptUnix()
		if err != nil {
			if sleep(ctx, acceptPause) == nil {
				l.log.Error("cannot accept a client", "error", err)
			}
			continue
		}
		conn := control.Conn{UnixConn: raw}
		uid, err := l.admit(conn)
		if err != nil {
			_, _ = conn.Answer(control.Reply{Error: err.Error()}, nil), conn.Close()
			continue
		}
		clients.Go(func() {
			defer func() { <-l.clients }()
			l.serve(ctx, conn, uid)
		})
	}
}

// admit takes a client's place for a listed user.
func (l *launcher) admit(conn control.Conn) (uid int, err error) {
	if uid, err = conn.Peer(); err != nil {
		return 0, err
	}
	if allowed, err := l.dir.Allows(uid); err != nil {
		return 0, err
	} else if !allowed {
		return 0, fmt.Errorf("user %d may not start microVMs: run sudo sparkler setup --user %[1]d", uid)
	}
	select {
	case l.clients <- struct{}{}:
		return uid, nil
	default:
		return 0, fmt.Errorf("the launcher already has %d clients", cap(l.clients))
	}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(d):
		return nil
	}
}
