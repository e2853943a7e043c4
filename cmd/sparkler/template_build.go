package main

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/template"
	"sparkler/vmm/recipe"
)

// loginVariable holds USER:PASSWORD for an image's registry. No flag takes it, as other users can read a command line.
const loginVariable = "SPARKLER_REGISTRY_LOGIN"

// builderFlags are those of the commands that build a template themselves.
type builderFlags struct {
	catalogFlag
	buildFlags
	trustFlag
	hostFlags
}

// build shows the log of the build that ask puts in line, and fails unless that ends well.
func (f builderFlags) build(ctx context.Context, ask func(*template.Catalog) (template.Template, error)) (err error) {
	builder, err := f.builder(f.trustFlag, f.Data)
	if err != nil {
		return err
	}
	database, err := db.OpenBeside(ctx, f.Data)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, database.Close()) }()
	boxes, err := f.withUsualLimits().open(ctx, sandboxUse{Private: []string{f.Data}, Roots: builder.Roots})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, boxes.Close()) }()
	catalog := boxes.startTemplates(template.Config{DB: database, Builder: builder})
	defer catalog.Close()
	t, err := ask(catalog)
	if err != nil {
		return err
	}
	b, err := catalog.Follow(ctx, t, t.Builds[0].Number, logScreen{})
	if err == nil && b.State != template.Built {
		err = fmt.Errorf("%s was not built: %s", t.Name, printable(cmp.Or(b.Failure, "it was stopped")))
	}
	return err
}

// logScreen keeps what a build printed from steering the terminal.
type logScreen struct{}

func (logScreen) Write(p []byte) (int, error) {
	_, err := fmt.Print(harmless(string(p)))
	return len(p), err
}

type templateRebuildCmd struct {
	Name string `arg:"" help:"The template."`
	builderFlags
}

func (c *templateRebuildCmd) Run(ctx context.Context) error {
	return c.build(ctx, func(catalog *template.Catalog) (template.Template, error) {
		return catalog.Rebuild(ctx, template.Operator, c.Name)
	})
}

type templateBuildCmd struct {
	Name    string   `arg:"" help:"What exercises and sandboxes will call it."`
	File    string   `short:"f" env:"-" placeholder:"FILE" help:"A Dockerfile of FROM, RUN, COPY, ENV, WORKDIR and USER. COPY takes files from its folder. Without FROM, it adds to the usual root."`
	Pip     []string `env:"-" sep:"none" placeholder:"PACKAGE" help:"Install a Python package."`
	Npm     []string `env:"-" sep:"none" placeholder:"PACKAGE" help:"Install a JavaScript package."`
	NoCache bool     `env:"-" help:"Run every step, even those whose results are cached."`
	builderFlags
}

func (c *templateBuildCmd) Run(ctx context.Context) error {
	design := template.Design{Python: c.Pip, JavaScript: c.Npm}
	switch {
	case c.File != "":
		text, err := os.ReadFile(c.File)
		if err != nil {
			return err
		}
		if design.Recipe, err = recipe.ParseDockerfile(string(text)); err != nil {
			return fmt.Errorf("%s: %w", c.File, err)
		}
		if design.Image != "" {
			design.Login.User, design.Login.Password, _ = strings.Cut(os.Getenv(loginVariable), ":")
		}
	case len(c.Pip)+len(c.Npm) > 0:
	case c.Name == template.CodeInterpreter:
		design = template.CodeInterpreterDesign
	default:
		return errors.New("say what to build, with --file, --pip or --npm")
	}
	return c.build(ctx, func(catalog *template.Catalog) (none template.Template, err error) {
		for i, step := range design.Steps {
			if step.Kind != recipe.Copy {
				continue
			}
			if design.Steps[i].Upload, err = addContext(catalog, filepath.Dir(c.File), step.Args[:len(step.Args)-1]); err != nil {
				return none, fmt.Errorf("%s: %w", step, err)
			}
		}
		return catalog.Build(ctx, template.Operator, template.Request{Name: c.Name, Design: design, Update: true, Fresh: c.NoCache})
	})
}

// addContext stores what the patterns name within a folder, out of which no link leads.
func addContext(catalog *template.Catalog, dir string, patterns []string) (upload string, err error) {
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer func() { _ = folder.Close() }()
	r, w := io.Pipe()
	packed := make(chan error)
	go func() {
		err := packContext(tar.NewWriter(w), folder.FS(), patterns)
		_ = w.CloseWithError(err)
		packed <- err
	}()
	upload, err = catalog.AddFiles(r)
	_ = r.Close()
	if cause := <-packed; cause != nil && !errors.Is(cause, io.ErrClosedPipe) {
		return "", cause
	}
	return upload, err
}

func packContext(archive *tar.Writer, folder fs.FS, patterns []string) error {
	add := func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A data folder holds every password's hash, and the very store that this is being written to.
		if entry.IsDir() && db.IsDataFolder(folder, name) {
			return fs.SkipDir
		}
		return addToArchive(archive, folder, name, entry)
	}
	for _, pattern := range patterns {
		names, err := fs.Glob(folder, path.Clean("./"+pattern))
		if err == nil && len(names) == 0 {
			err = fmt.Errorf("nothing in the Dockerfile's folder is named %q", pattern)
		}
		for _, name := range names {
			err = cmp.Or(err, fs.WalkDir(folder, name, add))
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}

func addToArchive(archive *tar.Writer, folder fs.FS, name string, entry fs.DirEntry) error {
	info, err := entry.Info()
	if err != nil {
		return err
	}
	target, _ := fs.ReadLink(folder, name) // most are no links
	header, err := tar.FileInfoHeader(info, target)
	if err != nil {
		return err
	}
	// Without its time, a file that was only touched leaves later steps cached.
	header.Name, header.ModTime = name, time.Unix(0, 0)
	if err := archive.WriteHeader(header); err != nil || !info.Mode().IsRegular() {
		return err
	}
	file, err := folder.Open(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(archive, file)
	return errors.Join(err, file.Close())
}
