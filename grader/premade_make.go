package grader

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

const (
	// premadeTime bounds an attempt, with its waits.
	premadeTime     = 15 * time.Minute
	maxPremadeBytes = 400 * vmm.MB
	premadeOwner    = "premade"
)

var premadeLimits = vmm.Limits{CPU: 2 * time.Minute, Memory: 1024 * vmm.MB, Disk: maxPremadeBytes, Output: maxPremadeBytes}

// errNoSandbox marks a failure that says nothing about the toolchain.
var errNoSandbox = errors.New("no sandbox was to be had")

// hostShelf returns the shelf in the user's cache, or nil if there can be none.
func hostShelf() *shelf {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil
	}
	dir := filepath.Join(cache, "sparkler", "premade")
	// Under a root server, programs run as other users.
	if os.MkdirAll(dir, 0o755) != nil || os.Chmod(dir, 0o755) != nil {
		return nil
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil || !canBeShown(dir) || within(dir, "/dev") {
		return nil
	}
	return &shelf{dir: dir}
}

// providePremade makes p's folder on the host, or looks for it in the image.
// hopeless says that trying again at once would end the same way.
func (g *Grader) providePremade(p *premade, folder string) (sound *manifest, hopeless bool) {
	ctx, cancel := context.WithTimeout(context.Background(), vmm.Scale(premadeTime))
	defer cancel()
	var err error
	if g.config.Toolchains.shelf.inImage {
		sound, err = g.findPremade(ctx, folder)
	} else {
		sound, err = g.makePremade(ctx, p, folder)
	}
	if hopeless = err != nil && !errors.Is(err, errNoSandbox); hopeless {
		slog.Warn("programs will compile or start more slowly", "without", p.name, "error", err)
	}
	return sound, hopeless
}

func (g *Grader) findPremade(ctx context.Context, folder string) (*manifest, error) {
	lease, err := g.config.Pool.Take(ctx, pool.Request{Owner: premadeOwner, Priority: pool.Run, Spec: vmm.SpecFor(compileLimits(g.limits(vmm.Limits{})))})
	if err != nil {
		return nil, errNoSandbox
	}
	defer lease.Release()
	switch exit, err := lease.Run(ctx, vmm.Command{Args: []string{"test", "-d", folder}, Last: true}, nil); {
	case err != nil || exit.Limit != "":
		return nil, errNoSandbox
	case exit.Code != 0:
		return nil, errors.New("the microVM image lacks it; renew that with: sudo sparkler image build && sudo sparkler setup")
	}
	return &manifest{}, nil
}

func (g *Grader) makePremade(ctx context.Context, p *premade, folder string) (*manifest, error) {
	dir := filepath.Dir(folder)
	// The lock is taken last, so that whoever holds it waits for nothing that the others have.
	lease, err := g.config.Pool.Take(ctx, pool.Request{Owner: premadeOwner, Priority: pool.Batch, Spec: vmm.SpecFor(premadeLimits)})
	if err != nil {
		return nil, errNoSandbox
	}
	defer lease.Release()
	unlock, err := lockShelf(ctx, dir, lease.Done())
	if err != nil {
		return nil, err
	}
	defer unlock()
	if sound := checkPremade(folder); sound != nil {
		return sound, nil // another process was first
	}
	pruneShelf(dir, time.Now())

	archive, out := io.Pipe()
	stored := make(chan error, 1)
	staging := filepath.Join(dir, stagingName)
	defer func() { _ = os.RemoveAll(staging) }()
	var made *manifest
	go func() {
		var err error
		if made, err = stagePremade(staging, archive); err == nil {
			_, err = io.Copy(io.Discard, archive)
		}
		archive.CloseWithError(err)
		stored <- err
	}()
	said := &clipped{max: maxErrorText}
	script := shellWords("sh", "-ec", p.commands(g.config.Toolchains.found[p.language])) + " >&2 && tar -cf - inputs out"
	exit, runErr := lease.Run(ctx, vmm.Command{Args: []string{"sh", "-c", script}, Limits: premadeLimits, Last: true, Stdout: out, Stderr: said}, nil)
	_ = out.Close()
	switch err := <-stored; {
	case errors.Is(runErr, vmm.ErrGone) || exit.Starved:
		return nil, errNoSandbox
	case runErr != nil || err != nil:
		return nil, errors.Join(runErr, err)
	case exit.Code != 0 || exit.Limit != "":
		return nil, fmt.Errorf("exit code %d %s: %.500s", exit.Code, exit.Limit, visible(said.String()))
	}
	return made, made.publish(staging, folder)
}

// lockShelf lets one caller at a time, of any process, change the shelf.
func lockShelf(ctx context.Context, dir string, giveUp <-chan struct{}) (unlock func(), err error) {
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	for {
		if locked, err := lock.TryLock(); err != nil {
			return nil, fmt.Errorf("lock %s: %w", dir, err)
		} else if locked {
			return func() { _ = lock.Unlock() }, nil
		}
		select {
		case <-time.After(100 * time.Millisecond):
		case <-giveUp:
			return nil, errNoSandbox
		case <-ctx.Done():
			return nil, fmt.Errorf("another process keeps %s locked", dir)
		}
	}
}
