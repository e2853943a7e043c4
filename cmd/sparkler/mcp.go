package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"sparkler/classroom/sandbox"
	"sparkler/exercises"
	"sparkler/web/mcp"
)

var _ = register("mcp", "Offer sandboxes and grading to a model, by MCP on standard input and output.", &mcpCmd{})

type mcpCmd struct {
	Exercises string `placeholder:"DIR" help:"Grade against the exercises under this folder, ahead of the built-in ones."`
	logFlags
	networkFlags
	sandboxFlags
}

func (c *mcpCmd) Run(ctx context.Context) (err error) {
	// A stray line would break the protocol, so whatever else is printed goes to stderr.
	protocol := os.Stdout
	os.Stdout = os.Stderr
	log, flush := c.openLog()
	defer flush()
	proxy, err := c.openProxy()
	if err != nil {
		return err
	}
	all, err := exercises.Builtin()
	if err != nil {
		return err
	}
	if c.Exercises != "" {
		own, err := exercises.LoadAll(c.Exercises)
		if err != nil {
			return fmt.Errorf("cannot load the exercises in %s:\n%w", c.Exercises, err)
		}
		all = append(own, all...)
	}
	boxes, err := c.open(ctx, sandboxUse{Private: []string{c.Exercises}, Serving: true, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()
	// No class needs the other half of the memory.
	lent, err := sandbox.Start(ctx, sandbox.Config{Pool: boxes.Pool, Grader: boxes.Grader, Share: 90, Proxy: proxy, Log: log})
	if err != nil {
		return err
	}
	defer lent.Close()
	return mcp.Serve(ctx, mcp.Config{Sandboxes: lent, Version: version(), Log: log}, mcp.Shelf{Grader: boxes.Grader, All: all}, os.Stdin, protocol)
}
