package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"sparkler/classroom/db"
	"sparkler/classroom/template"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
	"sparkler/vmm/rootfs"
)

// buildFlags belong to every command that builds templates.
type buildFlags struct {
	BuildAllow   []string `group:"Templates" placeholder:"RULE" help:"Let builds pull images and packages from this domain: example.org, *.example.org or example.org:8443 (default: none)."`
	BuildEnv     []string `group:"Templates" placeholder:"NAME=VALUE" help:"A variable for every step of a build, such as PIP_INDEX_URL. Whoever may build can read it."`
	ImageMirror  string   `group:"Templates" placeholder:"HOST[:PORT]" help:"The registry for images whose names have none, such as python:3.13."`
	TemplateDisk int64    `group:"Templates" default:"32768" help:"MB for the layers of all templates."`
}

// builder checks the flags. Its Backend is the caller's to fill in.
func (f buildFlags) builder(trust trustFlag, data string) (b recipe.Builder, err error) {
	b.Env, b.Mirror = f.BuildEnv, f.ImageMirror
	for _, entry := range f.BuildEnv {
		if strings.Index(entry, "=") < 1 {
			return b, fmt.Errorf("--build-env takes NAME=VALUE, not %q", entry)
		}
	}
	if !recipe.IsMirror(f.ImageMirror) {
		return b, fmt.Errorf("--image-mirror takes a host with an optional port, such as mirror.example.edu:5000, not %q", f.ImageMirror)
	}
	if b.Proxy, err = trust.proxyFor("build-allow", f.BuildAllow); err != nil {
		return b, err
	}
	b.Proxy.Bytes = rootfs.MaxSize
	if b.Roots, err = rootsIn(data); b.Roots != nil {
		b.Roots.Limit = f.TemplateDisk * vmm.MB
	}
	return b, errors.Join(err, flagWithin("template-disk", f.TemplateDisk, 1, 1<<30))
}

// rootsIn returns the store of a data folder, or nil without one.
func rootsIn(data string) (*rootfs.Store, error) {
	if data == "" {
		return nil, nil
	}
	return rootfs.Open(filepath.Join(data, db.TemplatesDir))
}

// startTemplates completes config, and lets the grader find what exercises name. Call it before any code runs.
func (s *sandboxes) startTemplates(config template.Config) *template.Catalog {
	if config.Grader = s.Grader; !s.elsewhere {
		config.Builder.Backend = s.backend
	}
	catalog := template.Start(config)
	s.templates.find = catalog.ForExercise
	return catalog
}

// templateFinder is filled in once there is a catalogue, which needs the grader first.
type templateFinder struct{ find grader.FindRoot }

func (f *templateFinder) root(ctx context.Context, name string) (grader.Root, error) {
	if f.find == nil {
		return grader.Root{}, grader.InputError(fmt.Sprintf("the exercise names the template %q, and this command has no templates", name))
	}
	return f.find(ctx, name)
}

// templatesFlag belongs to the commands that run exercises without a server.
type templatesFlag struct {
	Data string `default:"./data" placeholder:"DIR" help:"The data folder in which to find a template that an exercise names (default: ${default})."`
}

// openWithTemplates is open for such a command. The data folder is left alone unless an exercise names a template.
func (f templatesFlag) openWithTemplates(ctx context.Context, flags sandboxFlags) (*sandboxes, error) {
	roots, err := rootsIn(f.Data)
	if err != nil {
		return nil, err
	}
	boxes, err := flags.open(ctx, sandboxUse{Private: []string{f.Data}, Roots: roots})
	if err != nil {
		return nil, err
	}
	catalog := sync.OnceValues(func() (*template.Catalog, error) {
		config := template.Config{Grader: boxes.Grader, Builder: recipe.Builder{Roots: roots}, Log: slog.Default()}
		if _, err := os.Stat(filepath.Join(f.Data, db.TemplatesDir)); errors.Is(err, fs.ErrNotExist) {
			return template.Start(config), nil
		}
		var err error
		if config.DB, err = db.OpenBeside(ctx, f.Data); err != nil {
			return nil, err
		}
		started := template.Start(config)
		boxes.closeFirst = func() error {
			started.Close()
			return config.DB.Close()
		}
		return started, nil
	})
	boxes.templates.find = func(ctx context.Context, name string) (root grader.Root, err error) {
		found, err := catalog()
		if err == nil {
			root, err = found.ForExercise(ctx, name)
		}
		if err != nil {
			err = fmt.Errorf("%w (--data is %s)", err, f.Data)
		}
		return root, err
	}
	return boxes, nil
}
