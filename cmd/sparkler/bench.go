package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"sparkler/cmd/sparkler/internal/bench"
)

var _ = register("bench", "Measure this machine with a server of its own.", &benchCmd{})

type benchCmd struct {
	Class benchClassCmd `cmd:"" help:"Simulate a live class. It fails if an edit is lost."`
}

type benchClassCmd struct {
	Students  []int  `default:"100,1000" placeholder:"N" help:"How many students; with several numbers, one class after another (default: ${default})."`
	Seconds   int    `default:"60" help:"How long each class types."`
	Isolation string `enum:"auto,firecracker,jail" default:"auto" help:"Where code runs: firecracker, jail, or auto for microVMs where one boots."`
}

// Validate is called by the parser.
func (c *benchClassCmd) Validate() error {
	for _, students := range c.Students {
		if students < 1 || students > 5000 {
			return fmt.Errorf("--students is %d, and must be from 1 to 5000", students)
		}
	}
	// An hour's typing fits in a file.
	if c.Seconds < 1 || c.Seconds > 3600 {
		return fmt.Errorf("--seconds is %d, and must be from 1 to 3600", c.Seconds)
	}
	return nil
}

func (c *benchClassCmd) Run(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program := bench.Program{Path: self, Env: append(os.Environ(), "SPARKLER_ISOLATION="+c.Isolation), Log: os.Stderr}
	var outcome error
	for _, students := range c.Students {
		class := bench.Class{Students: students, Length: time.Duration(c.Seconds) * time.Second, RunEvery: 5 * time.Minute, Progress: os.Stdout}
		figures, err := class.Run(ctx, program)
		if err != nil {
			return err
		}
		if len(figures.FailedRuns) > 0 {
			fmt.Println("A run failed:", figures.FailedRuns[0])
		}
		fmt.Println(figures)
		if figures.Lost > 0 {
			outcome = exitCode(1)
		}
	}
	return outcome
}
