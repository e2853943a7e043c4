package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/netip"
	"path/filepath"
	"slices"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/image"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/session"
)

// remoteStarts is how many sandboxes are asked of workers at once. Each worker's own pool paces them.
const remoteStarts = 64

// fleetFlags turn on workers. With none of them, the server runs all code itself.
type fleetFlags struct {
	Workers         bool          `group:"Workers" help:"Take workers, through a NATS that the server embeds."`
	WorkersListen   string        `group:"Workers" placeholder:"HOST:PORT" help:"Where they join; implies --workers (default: 127.0.0.1:4222)."`
	WorkersOnly     bool          `group:"Workers" help:"Run no code on this host. Otherwise it runs what no worker can."`
	WorkersPatience time.Duration `group:"Workers" default:"10s" help:"How long a worker may be silent before its work goes to others."`
	natsFlags
}

func (f fleetFlags) embedsNATS() bool { return f.Workers || f.WorkersListen != "" }

func (f fleetFlags) checkWorkers() error {
	switch {
	case f.embedsNATS() && f.NATS != "":
		return errors.New("give either --workers, for the embedded NATS, or --nats, for your own")
	case f.WorkersOnly && !f.embedsNATS() && f.NATS == "":
		return errors.New("--workers-only needs --workers or --nats")
	case f.WorkersPatience < time.Second || f.WorkersPatience > 5*time.Minute:
		return errors.New("--workers-patience must be from 1s to 5m")
	}
	return f.checkNATS()
}

// openSandboxes is open, with the work spread over any workers.
func (c *serveCmd) openSandboxes(ctx context.Context, use sandboxUse) (_ *sandboxes, err error) {
	if err := c.checkWorkers(); err != nil {
		return nil, err
	}
	var b *bus.Bus
	var about []string
	switch {
	case c.NATS != "":
		b, err = c.connectNATS(use.Log)
		about = []string{"through your NATS"}
	case c.embedsNATS():
		var address string
		b, address, err = bus.Embed(cmp.Or(c.WorkersListen, "127.0.0.1:4222"), c.Data, use.Log)
		about = []string{fmt.Sprintf("sparkler worker --join %s --secret-file %s", joinAddress(address, interfaceAddresses()), filepath.Join(c.Data, bus.SecretName))}
		if c.WorkersListen == "" {
			about = append(about, "From this computer only; --workers-listen lets in others.")
		}
	default:
		return c.open(ctx, use)
	}
	if err != nil {
		return nil, err
	}
	use.Elsewhere = c.WorkersOnly
	own, err := c.open(ctx, use)
	if err != nil {
		b.Close()
		return nil, err
	}
	boxes, err := c.spread(ctx, own, b, use)
	if err != nil {
		b.Close()
		return nil, errors.Join(err, own.Close())
	}
	if boxes.aboutWorkers = append(about, "This host runs code while no worker can."); c.WorkersOnly {
		boxes.aboutWorkers[len(about)] = "This host runs no code: until a worker joins, submissions wait."
	}
	return boxes, nil
}

// joinAddress is what a worker is told to dial, where the server listens at an address that may stand for every interface.
func joinAddress(listening string, interfaces []netip.Addr) string {
	host, port, _ := net.SplitHostPort(listening)
	if host != "" && !net.ParseIP(host).IsUnspecified() {
		return listening
	}
	if host = "127.0.0.1"; len(interfaces) > 0 {
		host = interfaces[max(0, slices.IndexFunc(interfaces, netip.Addr.Is4))].String()
	}
	return net.JoinHostPort(host, port)
}

// spread returns sandboxes that are the workers', with own as their standby. Closing them closes own and b.
func (c *serveCmd) spread(ctx context.Context, own *sandboxes, b *bus.Bus, use sandboxUse) (*sandboxes, error) {
	facts, err := own.facts()
	if err != nil {
		return nil, err
	}
	config := fleet.Config{
		Bus: b, Facts: facts, Patience: c.WorkersPatience, Roots: use.Roots, Log: use.Log,
		Defaults: fleet.Defaults{Limits: own.grading.Limits, TestTime: own.grading.TestTime},
	}
	// The lender answers for the pool's memory, which the sessions would otherwise do.
	own.sessions.Close()
	lender := remote.NewLender(own.Pool)
	if !c.WorkersOnly {
		config.Standby = &fleet.Standby{Grade: own.Grader.Grade, Pool: own.Pool, Lender: lender}
	}
	s := *own
	if s.Fleet, err = fleet.Start(ctx, config); err != nil {
		lender.Close()
		return nil, err
	}
	// This pool keeps the turns and each owner's share. Memory and ready sandboxes are the business of each host's own.
	backend := &remote.Backend{Hosts: s.Fleet.Hosts, Fits: own.backend.Fit, Kind: own.Isolation}
	s.Pool = pool.New(backend, pool.Config{Borrows: true, Budget: math.MaxInt64, Cores: remoteStarts, PerOwner: 16, Log: use.Log})
	s.sessions = session.New(s.Pool, session.Config{})
	s.grading.Pool, s.grading.Sessions, s.grading.Elsewhere = s.Pool, s.sessions, s.Fleet.Grade
	// What this host has made ahead, such as precompiled headers, is not in a worker's jail.
	s.grading.Toolchains, s.grading.Premake = s.grading.Toolchains.Portable(), false
	s.Grader = grader.New(s.grading)
	s.leaveFleet = func() error {
		s.Fleet.Close()
		lender.Close()
		b.Close()
		return own.Close()
	}
	return &s, nil
}

// describeWorkers stands in for the back end of a host that runs no code. It
// still plans the workers' commands, so it needs their image or their toolchains.
func (f sandboxFlags) describeWorkers(ctx context.Context) (vmm.Backend, grader.Toolchains, error) {
	backend := &remote.Backend{
		Hosts: func(context.Context) []remote.Host { return nil },
		Fits:  func(spec vmm.Spec) vmm.Spec { return spec },
		Kind:  vmm.Isolation{Name: "firecracker", Detail: "a microVM on a worker"},
	}
	if f.Isolation != "jail" {
		img, err := image.Open(firecracker.ImageDir(f.VMDir))
		if err == nil {
			return backend, grader.ImageToolchains().Within(img.Packages), nil
		} else if f.Isolation == "firecracker" {
			return nil, grader.Toolchains{}, fmt.Errorf("the server needs a copy of its workers' image: %w", err)
		}
	}
	backend.Kind = vmm.Isolation{Name: "jail", Detail: "a jail on a worker"}
	backend.Fits = func(spec vmm.Spec) vmm.Spec {
		spec.Memory = 0 // a jail serves any
		return spec
	}
	return backend, grader.FindToolchains(ctx), nil
}

// room is for submission.Config, and nil without workers.
func (s *sandboxes) room() func() int {
	if s.Fleet == nil {
		return nil
	}
	return s.Fleet.Room
}

// awaitWorker holds back a start that has solutions to run, and nowhere to run them yet.
func (s *sandboxes) awaitWorker(ctx context.Context, own []*exercises.Exercise, log *slog.Logger) error {
	if s.Fleet == nil || s.Fleet.HasStandby() || !slices.ContainsFunc(own, (*exercises.Exercise).HasUnlistedCases) {
		return nil
	}
	log.Warn("waiting for a worker, to find unit test cases; sparkler check --write saves this", "join", s.aboutWorkers[0])
	return s.Fleet.AwaitWorker(ctx)
}
