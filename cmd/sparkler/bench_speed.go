package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"strings"

	"sparkler/cmd/sparkler/internal/bench"
	"sparkler/grader"
	"sparkler/vmm"
)

type benchSpeedCmd struct {
	Rows   []string `placeholder:"ROW" help:"What to measure (default: all): sandbox; run, or one of run-python, -javascript, -java, -cpp, -plot; rate, or one of rate-python, -javascript, -java, -cpp; load; scale; limit; hostile."`
	Peer   string   `placeholder:"URL" help:"A go-judge on this machine to compare with, such as http://127.0.0.1:5050."`
	Strict bool     `help:"Fail for a missed target too, and not only for an error or a wrong verdict."`

	Samples     int     `group:"Sizes" placeholder:"N" help:"How often a Run or a sandbox is timed (default: 100, or 10 for Java, C++ and the plot)."`
	Rounds      int     `group:"Sizes" default:"3" help:"Blocks for each contender in a rate."`
	Block       float64 `group:"Sizes" default:"3" help:"Seconds for which a block begins new submissions."`
	Submissions int     `group:"Sizes" default:"500" help:"Submissions for load and limit. scale has ten times as many, and hostile a fifth."`
	AtOnce      int     `group:"Sizes" default:"100" help:"How many of them wait at a time."`
	Heavy       int     `group:"Sizes" default:"200" help:"How often limit grades its heavy program."`
	Share       float64 `group:"Sizes" default:"60" help:"The percentage of its time limit that this program uses."`
	TimeLimit   float64 `group:"Sizes" default:"0.5" help:"That program's seconds of CPU, and those of the hostile ones."`
	Hostile     int     `group:"Sizes" default:"20" help:"Hostile students."`
	benchFlags
	vmDirFlag
}

// Validate is called by the parser.
func (c *benchSpeedCmd) Validate() error {
	for _, name := range c.Rows {
		if !bench.IsRow(name) {
			return fmt.Errorf("--rows has %q, and the rows are %s", name, strings.Join(bench.RowNames(), ", "))
		}
	}
	if peer, err := url.Parse(c.Peer); c.Peer != "" && (err != nil || peer.Host == "" || peer.Scheme != "http" && peer.Scheme != "https") {
		return fmt.Errorf("--peer is %q, and must be a URL such as http://127.0.0.1:5050", c.Peer)
	}
	return errors.Join(
		flagWithin("samples", c.Samples, 0, 10_000), flagWithin("rounds", c.Rounds, 1, 100), flagWithin("block", c.Block, 0.01, 600),
		flagWithin("submissions", c.Submissions, 1, 100_000), flagWithin("at-once", c.AtOnce, 1, 500), flagWithin("heavy", c.Heavy, 1, 10_000),
		flagWithin("share", c.Share, 10, 100), flagWithin("time-limit", c.TimeLimit, 0.05, 10), flagWithin("hostile", c.Hostile, 1, 100),
	)
}

func (c *benchSpeedCmd) Run(ctx context.Context) error {
	program, err := c.program("SPARKLER_VM_DIR=" + c.VMDir)
	if err != nil {
		return err
	}
	speed := bench.Speed{
		Program: program, Rows: c.Rows, Peer: c.Peer, Toolchain: grader.FindToolchains(ctx).Program, Open: c.openBackend,
		Samples: c.Samples, Rounds: c.Rounds, Block: seconds(c.Block), Submissions: c.Submissions, AtOnce: c.AtOnce,
		Heavy: c.Heavy, Share: c.Share / 100, TimeLimit: c.TimeLimit, Hostile: c.Hostile,
	}
	report, err := speed.Run(ctx, os.Stdout)
	if err != nil {
		return err
	}
	return conclude(report, c.Strict)
}

func (c *benchSpeedCmd) openBackend(ctx context.Context) (vmm.Backend, error) {
	flags := sandboxFlags{hostFlags: hostFlags{Isolation: c.Isolation, vmDirFlag: c.vmDirFlag}}
	backend, _, err := flags.openBackend(ctx, sandboxUse{Log: slog.Default()})
	return backend, err
}
