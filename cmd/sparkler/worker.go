package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"sparkler/grader/fleet"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/rootfs"
)

var _ = register("worker", "Grade and run code for a server on another host.", &workerCmd{})

// secretVariable can stand in for --secret-file. No flag takes the secret itself, as other users can read a command line.
const secretVariable = "SPARKLER_SECRET"

type workerCmd struct {
	Join        string        `placeholder:"HOST:PORT" help:"The address at which the server listens for workers."`
	SecretFile  string        `placeholder:"FILE" help:"A copy of workers.secret from the server's data folder. Its line may be in SPARKLER_SECRET instead."`
	Name        string        `help:"What the server calls this worker (default: the host's name)."`
	Slots       int           `placeholder:"N" help:"Submissions to grade at once (default: two for each core)."`
	DrainTime   time.Duration `default:"2m" help:"How long work in progress gets to finish when the worker is drained or stopped."`
	TemplateDir string        `placeholder:"DIR" help:"Where copies of the server's templates are kept (default: sparkler/templates in the user's cache folder)."`
	natsFlags
	logFlags
	hostFlags
}

func (c *workerCmd) Run(ctx context.Context) (err error) {
	host, _ := os.Hostname() // an empty name is refused below
	c.Name = cmp.Or(c.Name, host)
	if err := errors.Join(fleet.CheckName(c.Name), c.checkNATS()); err != nil {
		return err
	}
	if c.Slots < 0 || c.Slots > fleet.MaxSlots || c.DrainTime < 0 || c.DrainTime > 24*time.Hour {
		return fmt.Errorf("--slots must be from 1 to %d, and --drain-time from 0s to 24h", fleet.MaxSlots)
	}
	log, flush := c.openLog()
	defer flush()
	b, err := c.connect(log)
	if err != nil {
		return err
	}
	defer b.Close()

	use := sandboxUse{Serving: true, Log: log}
	for _, file := range []string{c.SecretFile, c.NATSCreds, c.NATSKey} {
		if file != "" {
			use.Private = append(use.Private, filepath.Dir(file))
		}
	}
	if use.Roots, err = c.openRoots(); err != nil {
		return err
	}
	use.Server, use.Private = b, append(use.Private, c.TemplateDir)
	boxes, err := c.withUsualLimits().open(ctx, use)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()
	// The worker's lender answers for the pool's memory. This empty table would take every other call for room from it.
	boxes.sessions.Close()
	facts, err := boxes.facts()
	if err != nil {
		return err
	}
	worker, err := fleet.NewWorker(fleet.WorkerConfig{
		Bus: b, Name: c.Name, Facts: facts, Weaknesses: boxes.Isolation.Weaknesses,
		Grader: boxes.grading, Slots: c.Slots, DrainTime: c.DrainTime, Log: log,
	})
	if err != nil {
		return err
	}
	log.Info("started", "worker", c.Name, "build", facts["build"], "isolation", boxes.Isolation.Name, "detail", boxes.Isolation.Detail)
	for _, weakness := range boxes.Isolation.Weaknesses {
		log.Warn("the isolation is weaker than usual", "reason", weakness)
	}
	if err := tellSystemd(ctx, "READY=1"); err != nil {
		log.Warn("cannot tell systemd that the worker is ready", "error", err)
	}
	defer context.AfterFunc(ctx, worker.Drain)()
	return worker.Run(context.WithoutCancel(ctx))
}

func (c *workerCmd) openRoots() (*rootfs.Store, error) {
	if c.TemplateDir == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return nil, fmt.Errorf("give --template-dir, since there is no cache folder: %w", err)
		}
		c.TemplateDir = filepath.Join(cache, "sparkler", "templates")
	}
	return rootfs.Open(c.TemplateDir)
}

func (c *workerCmd) connect(log *slog.Logger) (*bus.Bus, error) {
	if (c.Join == "") == (c.NATS == "") {
		return nil, errors.New("give either --join, for a server that was started with --workers, or --nats, for a cluster of your own")
	}
	if c.NATS != "" {
		return c.connectNATS(log)
	}
	secret := os.Getenv(secretVariable)
	if c.SecretFile != "" {
		text, err := os.ReadFile(c.SecretFile)
		if err != nil {
			return nil, fmt.Errorf("read --secret-file: %w", err)
		}
		secret = string(text)
	} else if secret == "" {
		return nil, fmt.Errorf("--join needs --secret-file or %s: copy %s from the server's data folder", secretVariable, bus.SecretName)
	}
	return bus.Join(c.Join, secret, log)
}
