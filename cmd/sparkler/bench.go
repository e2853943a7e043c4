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
	Speed     benchSpeedCmd     `cmd:"" default:"withargs" help:"Time runs and grading against the bare commands, and a peer. This is the default."`
	Exam      benchExamCmd      `cmd:"" help:"Simulate a timed exam. It fails on any error, and if anything is lost."`
	Sandboxes benchSandboxesCmd `cmd:"" help:"Time the sandbox API against bare Python, and create many sandboxes at once."`
	Class     benchClassCmd     `cmd:"" help:"Simulate a live class. It fails if an edit is lost."`
	Assistant benchAssistantCmd `cmd:"" help:"Count the turns and tokens of one task, by direct tool calls and by execute_code."`
}

// benchFlags belong to every benchmark.
type benchFlags struct {
	Isolation string `enum:"auto,firecracker,jail" default:"auto" help:"Where code runs: firecracker, jail, or auto for microVMs where one boots."`
}

// program starts this binary as the server.
func (f benchFlags) program(settings ...string) (bench.Program, error) {
	self, err := os.Executable()
	env := append(os.Environ(), "SPARKLER_ISOLATION="+f.Isolation)
	return bench.Program{Path: self, Env: append(env, settings...), Log: os.Stderr}, err
}

// conclude prints a report's last line. A missed target fails only if strict.
func conclude(report *bench.Report, strict bool) error {
	fmt.Printf("\n%v\n", report)
	if report.Broken > 0 || strict && report.Missed > 0 {
		return exitCode(1)
	}
	return nil
}

func flagWithin[T int | int64 | float64](flag string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fmt.Errorf("--%s is %v, and must be from %v to %v", flag, value, least, most)
}

type benchClassCmd struct {
	Students []int `default:"100,1000" placeholder:"N" help:"How many students; with several numbers, one class after another (default: ${default})."`
	Seconds  int   `default:"60" help:"How long each class types."`
	benchFlags
}

// Validate is called by the parser.
func (c *benchClassCmd) Validate() error {
	for _, students := range c.Students {
		if err := flagWithin("students", students, 1, 5000); err != nil {
			return err
		}
	}
	// An hour's typing fits in a file.
	return flagWithin("seconds", c.Seconds, 1, 3600)
}

func (c *benchClassCmd) Run(ctx context.Context) error {
	program, err := c.program()
	if err != nil {
		return err
	}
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
