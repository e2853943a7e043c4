package main

import (
	"context"
	"errors"
	"log/slog"
	"os"

	"sparkler/cmd/sparkler/internal/bench"
)

type benchAssistantCmd struct {
	Students int `default:"30" help:"How many students the task looks up."`
	modelFlags
	sandboxFlags
}

func (c *benchAssistantCmd) Run(ctx context.Context) (err error) {
	if err := errors.Join(flagWithin("students", c.Students, 1, 60), c.checkModel()); err != nil {
		return err
	}
	boxes, err := c.open(ctx, sandboxUse{})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()
	config := c.assisting(boxes)
	config.Log = slog.New(slog.DiscardHandler) // The table has its failures.
	return bench.Actions{Config: config, Students: c.Students}.Run(ctx, os.Stdout)
}
