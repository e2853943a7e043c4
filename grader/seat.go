package grader

import (
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

//go:embed guest/tidy.sh
var tidyScript string

const (
	// maxConsoles is how many programs one session may run at once.
	maxConsoles = 8
	// uploadedList names the files of the latest run, for tidyScript.
	uploadedList = vmm.BuildDir + "/uploaded"
)

// seats counts a session's running consoles.
type seats struct {
	taken int
	// inSession is set while one of them has the session's own sandbox.
	inSession bool
}

// seat returns a sandbox with b's files in place. It is the session's unless a
// run in another tab has that, as each would replace the other's files.
func (g *Grader) seat(ctx context.Context, owner, name string, b *build) (*vmm.Sandbox, func(), error) {
	inSession, leave, err := g.reserveSeat(name)
	if err != nil {
		return nil, nil, err
	}
	var sandbox *vmm.Sandbox
	var release func()
	if inSession {
		sandbox, release, err = g.sessionSeat(ctx, owner, name, b)
	} else {
		sandbox, release, err = g.spareSeat(ctx, owner, b)
	}
	if err != nil {
		leave()
		return nil, nil, err
	}
	return sandbox, func() { release(); leave() }, nil
}

func (g *Grader) reserveSeat(name string) (inSession bool, leave func(), err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	s := g.consoles[name]
	if s == nil {
		s = &seats{}
		g.consoles[name] = s
	}
	if s.taken == maxConsoles {
		return false, nil, inputErrorf("%d of your programs are already running: stop one first", maxConsoles)
	}
	inSession = !s.inSession
	s.inSession = true
	s.taken++
	return inSession, func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		s.inSession = s.inSession && !inSession
		if s.taken--; s.taken == 0 {
			delete(g.consoles, name)
		}
	}, nil
}

func (g *Grader) spareSeat(ctx context.Context, owner string, b *build) (*vmm.Sandbox, func(), error) {
	lease, err := g.take(ctx, owner, pool.Run, b)
	if err != nil {
		return nil, nil, err
	}
	if err := b.install(ctx, lease.Sandbox); err != nil {
		lease.Release()
		return nil, nil, err
	}
	return lease.Sandbox, lease.Release, nil
}

func (g *Grader) sessionSeat(ctx context.Context, owner, name string, b *build) (*vmm.Sandbox, func(), error) {
	var uploaded []byte
	for _, f := range b.files {
		if strings.HasPrefix(f.Path, vmm.WorkDir+"/") {
			uploaded = append(append(uploaded, f.Path...), 0)
		}
	}
	b.files = append(b.files, vmm.File{Path: uploadedList, Data: uploaded})

	for retried := false; ; retried = true {
		use, err := g.useSession(ctx, owner, name, b.limits, b.root, b.expected)
		if err != nil {
			return nil, nil, err
		}
		if !use.Fresh {
			err = tidy(ctx, use.Sandbox)
		}
		if err == nil {
			err = b.install(ctx, use.Sandbox)
		}
		if err == nil {
			return use.Sandbox, func() { b.leave(use) }, nil
		}
		// An earlier run may have filled the disk or left something in the way.
		replace := !retried && !use.Fresh && ctx.Err() == nil
		if replace {
			g.EndSession(name)
		}
		use.Done()
		if !replace {
			return nil, nil, err
		}
	}
}

// tidy removes an earlier run's program and its exercise's data.
func tidy(ctx context.Context, sandbox *vmm.Sandbox) error {
	args := []string{"/bin/sh", "-c", tidyScript, "tidy", "-name", "__pycache__"}
	for _, l := range languages {
		for _, extension := range slices.Concat(l.sources, l.headers) {
			args = append(args, "-o", "-name", "*"+extension)
		}
	}
	exit, err := sandbox.Run(ctx, vmm.Command{Args: args}, nil)
	if err != nil {
		return err
	}
	if exit.Code != 0 {
		return errors.New("an earlier run's files could not be removed, or fill the disk")
	}
	return sandbox.Remove(ctx, vmm.BuildDir, vmm.DataDir)
}
