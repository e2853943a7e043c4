package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"text/tabwriter"

	"sparkler/classroom/db"
	"sparkler/classroom/template"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
)

var _ = register("template", "Build and manage what sandboxes and exercises start from. It works beside a running server.", &templateCmd{})

type templateCmd struct {
	Build   templateBuildCmd   `cmd:"" help:"Build a template, or its next version."`
	Rebuild templateRebuildCmd `cmd:"" help:"Build a template again from its stored steps, with nothing cached."`
	List    templateListCmd    `cmd:"" help:"List the custom templates, with their versions."`
	Logs    templateLogsCmd    `cmd:"" help:"Print the log of a build, and follow it to its end."`
	Delete  templateDeleteCmd  `cmd:"" help:"Delete a template with all its versions."`
}

type catalogFlag struct {
	Data string `default:"./data" placeholder:"DIR" help:"The server's data folder (default: ${default})."`
}

// browse calls use with a catalogue that builds nothing, and so needs no sandboxes.
func (f catalogFlag) browse(ctx context.Context, use func(*template.Catalog) error) (err error) {
	if _, err := os.Stat(f.Data); err != nil {
		return fmt.Errorf("there is no data folder: %w", err)
	}
	roots, err := rootsIn(f.Data)
	if err != nil {
		return err
	}
	database, err := db.OpenBeside(ctx, f.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	catalog := template.Start(template.Config{DB: database, Grader: grader.New(grader.Config{}), Builder: recipe.Builder{Roots: roots}})
	defer catalog.Close()
	return use(catalog)
}

type templateListCmd struct{ catalogFlag }

func (c *templateListCmd) Run(ctx context.Context) error {
	return c.browse(ctx, func(catalog *template.Catalog) error {
		all, err := catalog.List(ctx, template.Operator)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		_, _ = fmt.Fprintln(table, "NAME\tOWNER\tASKED FOR\tSTATE")
		for _, t := range all {
			for _, b := range t.Builds {
				_, _ = fmt.Fprintf(table, "%s@%d\t%s\t%s\t%s\n", t.Name, b.Number, t.Owner, b.Queued.Format("2006-01-02 15:04"), describeBuild(b))
			}
		}
		return table.Flush()
	})
}

func describeBuild(b template.Build) string {
	switch {
	case b.Lost:
		return "its files are missing: rebuild it"
	case b.State == template.Built:
		return fmt.Sprintf("built, %.1f MB", float64(b.Size)/vmm.MB)
	case b.State == template.Failed:
		return "failed: " + printable(b.Failure)
	}
	return string(b.State)
}

type templateLogsCmd struct {
	Name string `arg:"" help:"A template, for its latest build, or NAME@N."`
	catalogFlag
}

func (c *templateLogsCmd) Run(ctx context.Context) error {
	return c.browse(ctx, func(catalog *template.Catalog) error {
		name, number := template.Split(c.Name)
		t, err := catalog.Get(ctx, template.Operator, name)
		if err == nil {
			_, err = catalog.Follow(ctx, t, number, logScreen{})
		}
		return err
	})
}

type templateDeleteCmd struct {
	Name string `arg:"" help:"The template."`
	catalogFlag
}

func (c *templateDeleteCmd) Run(ctx context.Context) error {
	return c.browse(ctx, func(catalog *template.Catalog) error { return catalog.Delete(ctx, template.Operator, c.Name) })
}
