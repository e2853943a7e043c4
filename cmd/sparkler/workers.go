package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/remote/bus"
)

var _ = register("workers", "List a running server's workers, or drain one.", &workersCmd{})

type workersCmd struct {
	List  workersListCmd  `cmd:"" default:"withargs" help:"List them, with the reason why any gets no work."`
	Drain workersDrainCmd `cmd:"" help:"Have a worker finish what it has, and then stop."`
}

type workersListCmd struct {
	Data string `default:"./data" placeholder:"DIR" help:"The data folder of a server that was started with --workers (default: ${default})."`
	natsFlags
}

type workersDrainCmd struct {
	Name string `arg:"" help:"The worker's name."`
	workersListCmd
}

func (c *workersListCmd) Run(ctx context.Context) error { return c.ask(ctx, "") }

func (c *workersDrainCmd) Run(ctx context.Context) error {
	if err := fleet.CheckName(c.Name); err != nil {
		return err
	}
	return c.ask(ctx, c.Name)
}

func (c *workersListCmd) ask(ctx context.Context, drain string) (err error) {
	var b *bus.Bus
	if quiet := slog.New(slog.DiscardHandler); c.NATS != "" {
		b, err = c.connectNATS(quiet)
	} else if err = c.checkNATS(); err == nil {
		b, err = bus.JoinBeside(c.Data, quiet)
	}
	if err != nil {
		return err
	}
	defer b.Close()
	workers, err := fleet.Ask(ctx, b, drain)
	if len(workers) == 0 {
		if err == nil {
			fmt.Println(`No worker has joined. Start one with "sparkler worker".`)
		}
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tSTATE\tJOBS\tSLOTS\tSANDBOXES\tMEMORY\tNOTE")
	for _, w := range workers {
		fmt.Fprintf(table, "%s\t%s\t%d\t%d\t%d\t%d of %d MB\t%s\n", w.Name, w.State, w.Jobs, w.Slots, w.Sandboxes, w.Memory/vmm.MB, w.Budget/vmm.MB, noteOn(w))
	}
	return errors.Join(err, table.Flush())
}

func noteOn(w fleet.Status) string {
	switch {
	case !w.State.Running():
		return "last heard from at " + w.Seen.Local().Format(time.TimeOnly)
	case w.Reason == "" && len(w.Weaknesses) > 0:
		return "its isolation is weaker than usual: " + strings.Join(w.Weaknesses, " ")
	}
	return w.Reason
}
