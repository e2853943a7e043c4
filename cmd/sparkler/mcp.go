package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"sparkler/classroom/db"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/exercises"
	"sparkler/web/mcp"
)

var _ = register("mcp", "Offer sandboxes and grading to a model, by MCP on standard input and output.", &mcpCmd{})

type mcpCmd struct {
	Exercises string `placeholder:"DIR" help:"Grade against the exercises under this folder, ahead of the built-in ones."`
	Data      string `placeholder:"DIR" help:"A data folder, to use its templates and build more (default: none)."`
	logFlags
	networkFlags
	buildFlags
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
	catalog := template.Config{Log: log}
	if catalog.Builder, err = c.builder(c.trustFlag, c.Data); err != nil {
		return err
	}
	if c.Data != "" {
		if catalog.DB, err = db.OpenBeside(ctx, c.Data); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, catalog.DB.Close()) }()
	}
	boxes, err := c.open(ctx, sandboxUse{Private: []string{c.Exercises, c.Data}, Serving: true, Roots: catalog.Builder.Roots, Log: log})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()
	templates := boxes.startTemplates(catalog)
	defer templates.Close()
	// No class needs the other half of the memory.
	lent, err := sandbox.Start(ctx, sandbox.Config{Pool: boxes.Pool, Grader: boxes.Grader, Share: 90, Proxy: proxy, Templates: templates.ForSandbox, Log: log})
	if err != nil {
		return err
	}
	defer lent.Close()
	return mcp.Serve(ctx, mcp.Config{Sandboxes: lent, Templates: templates, Version: version(), Log: log}, mcp.Shelf{Grader: boxes.Grader, All: all}, os.Stdin, protocol)
}
