package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"sparkler/vmm/image"
)

// bundle is a folder with all that a run needs, so that it needs no Go toolchain.
type bundle string

func bundleIn(work string) bundle { return bundle(filepath.Join(work, "bundle")) }

func (b bundle) program(name string) string { return filepath.Join(string(b), "bin", name) }
func (b bundle) tests(pkg string) string    { return filepath.Join(string(b), "tests", pkg) }
func (b bundle) vmDir() string              { return filepath.Join(string(b), "vm") }
func (b bundle) planFile() string           { return filepath.Join(string(b), "plan.json") }

// prepare makes a bundle in a new work folder, from the checkout that is the working directory.
func prepare(ctx context.Context, o options) (work string, img *image.Image, err error) {
	var monitors []string
	for _, name := range []string{"firecracker", "jailer"} {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", nil, fmt.Errorf("%s must be on PATH, statically linked; sparkler setup leaves one in /var/lib/sparkler-vm/bin", name)
		}
		monitors = append(monitors, path)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", nil, err
	}
	cache = filepath.Join(cache, "sparkler", "lab")
	// The tests run as other users than the one who builds them.
	syscall.Umask(0o022)
	if img, err = cachedImage(ctx, filepath.Join(cache, "image"), o.mirror); err != nil {
		return "", nil, err
	}
	if work, err = os.MkdirTemp(cache, "run-"); err != nil {
		return "", nil, err
	}
	b := bundleIn(work)
	if err := b.build(ctx, o.plan); err != nil {
		return work, nil, err
	}
	for _, path := range monitors {
		program, err := os.ReadFile(path)
		if err = errors.Join(err, os.WriteFile(b.program(filepath.Base(path)), program, 0o755)); err != nil {
			return work, nil, err
		}
	}
	text, err := json.Marshal(o.plan)
	return work, img, errors.Join(err, os.WriteFile(b.planFile(), text, 0o644), linkTree(img.Dir, filepath.Join(b.vmDir(), "image")))
}

func cachedImage(ctx context.Context, dir, mirror string) (*image.Image, error) {
	if img, err := image.Open(dir); err == nil {
		say("image %s from %s; remove that to build it afresh", img.Version, dir)
		return img, nil
	}
	say("building the image in %s", dir)
	o := image.Options{Progress: os.Stdout}
	if mirror != "" {
		o.Mirrors = []string{mirror}
	}
	return image.Build(ctx, dir, o)
}

func (b bundle) build(ctx context.Context, p plan) error {
	say("compiling")
	builds := [][]string{
		{"build", "-o", b.program("") + "/", "./cmd/sparkler", "./cmd/sparkler-agent"},
		// The tag keeps the lab static, as an init must be.
		{"build", "-tags", "osusergo", "-o", b.program("lab"), "./vmm/lab"},
	}
	var packages []string
	for _, s := range p.suites() {
		packages = append(packages, s.packages...)
	}
	slices.Sort(packages)
	for _, pkg := range slices.Compact(packages) {
		builds = append(builds, []string{"test", "-c", "-vet=off", "-o", filepath.Join(b.tests(pkg), "test"), "./" + pkg})
		err := os.CopyFS(filepath.Join(b.tests(pkg), "testdata"), os.DirFS(filepath.Join(pkg, "testdata")))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for _, args := range builds {
		if err := command(ctx, "go", args...).Run(); err != nil {
			return fmt.Errorf("go %s %s: %w", args[0], args[len(args)-1], err)
		}
	}
	return nil
}

func linkTree(from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.MkdirAll(filepath.Join(to, name), 0o755)
		}
		return os.Link(filepath.Join(from, name), filepath.Join(to, name))
	})
}
