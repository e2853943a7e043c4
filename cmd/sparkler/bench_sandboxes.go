package main

import (
	"context"
	"errors"
	"os"

	"sparkler/cmd/sparkler/internal/bench"
	"sparkler/grader"
)

type benchSandboxesCmd struct {
	Samples int  `default:"100" help:"How often one sandbox is timed."`
	AtOnce  int  `default:"100" help:"How many sandboxes are created at once."`
	Strict  bool `help:"Fail for a missed target too, and not only for an error."`
	benchFlags
	vmDirFlag
}

// Validate is called by the parser.
func (c *benchSandboxesCmd) Validate() error {
	return errors.Join(flagWithin("samples", c.Samples, 1, 10_000), flagWithin("at-once", c.AtOnce, 1, 2000))
}

func (c *benchSandboxesCmd) Run(ctx context.Context) error {
	program, err := c.program("SPARKLER_VM_DIR=" + c.VMDir)
	if err != nil {
		return err
	}
	lending := bench.Lending{Program: program, Python: grader.FindToolchains(ctx).Program("python"), Samples: c.Samples, AtOnce: c.AtOnce}
	report, err := lending.Run(ctx, os.Stdout)
	if err != nil {
		return err
	}
	return conclude(report, c.Strict)
}
