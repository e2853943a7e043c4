package main

import (
	"context"
	"errors"
	"os"
	"time"

	"sparkler/cmd/sparkler/internal/bench"
	"sparkler/vmm"
)

type benchExamCmd struct {
	Students int      `default:"500" help:"How many students sit it."`
	In       []string `enum:"python,javascript,java,cpp,c" default:"python,java" placeholder:"LANGUAGE" help:"The language of one exam after another (default: ${default})."`
	Seconds  int      `default:"420" help:"How long it lasts, with the last minute in which all submit."`
	Runs     int      `default:"1" help:"How often each student runs before that minute."`
	Memory   int64    `placeholder:"MB" help:"Hold the server and its sandboxes together to this much, and fail if they do not fit."`
	Soak     bool     `help:"Go on to ten times as many runs, and fail unless the server's memory, goroutines and descriptors stay flat."`
	benchFlags
}

// Validate is called by the parser.
func (c *benchExamCmd) Validate() error {
	var memory error
	if c.Memory != 0 {
		memory = flagWithin("memory", c.Memory, 64, 1<<24)
	}
	return errors.Join(
		flagWithin("students", c.Students, 1, 5000), flagWithin("seconds", c.Seconds, int(bench.MinExam.Seconds()), 3600),
		// More would meet a person's rate limit.
		flagWithin("runs", c.Runs, 1, max(50, c.Seconds/2)), memory,
	)
}

func (c *benchExamCmd) Run(ctx context.Context) error {
	program, err := c.program()
	if err != nil {
		return err
	}
	exam := bench.Exam{
		Program: program, Students: c.Students, Languages: c.In, Length: time.Duration(c.Seconds) * time.Second,
		Runs: c.Runs, Memory: c.Memory * vmm.MB, Soak: c.Soak,
	}
	report, err := exam.Run(ctx, os.Stdout)
	if err != nil {
		return err
	}
	return conclude(report, false)
}
