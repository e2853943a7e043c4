package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/wire"
)

// buildTime bounds a whole build.
const buildTime = time.Hour

// stepLimits leave a step's files room in its memory.
var stepLimits = vmm.Limits{
	CPU: 20 * time.Minute, Wall: 30 * time.Minute, Memory: rootfs.BuildRoom + 1024*vmm.MB, Disk: rootfs.BuildRoom,
	Output: 16 * vmm.MB, Processes: 512, RefuseForks: true,
}

const usualPath = "PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

// stepEnv is what a step has unless the template says otherwise. Caches go where nothing is kept.
var stepEnv = []string{
	usualPath, "HOME=/root", "USER=root", "DEBIAN_FRONTEND=noninteractive", "APT_CONFIG=" + aptConfig,
	"PIP_NO_CACHE_DIR=1", "PIP_ROOT_USER_ACTION=ignore", "npm_config_cache=/tmp/npm",
}

// aptConfig keeps apt from changing user, which it would notice was only pretended.
const aptConfig = vmm.BuildDir + "/apt.conf"

// Builder builds recipes. Its caller holds the store's lock during a build.
type Builder struct {
	Backend vmm.Backend
	Roots   *rootfs.Store
	// Proxy is the way out for pulls and commands. With nil they have none.
	Proxy *network.Proxy
	// Env is added to each command's, and to no template's.
	Env []string
	// Mirror, if set, is the registry for the images whose names have none.
	Mirror string
}

// Job is one build.
type Job struct {
	Recipe Recipe
	// Scope names whoever may share cached layers, and the root that they lie over.
	Scope string
	// Log is written from one goroutine at a time.
	Log io.Writer
	// Began, if not nil, is told of each step, counted from 0.
	Began func(step int)
}

// Result is a built root.
type Result struct {
	Version string
	WorkDir string
	Size    int64
}

type build struct {
	*Builder
	Job
	root    rootfs.Root
	version string
	dir     string
	user    string
	fresh   bool
	logging sync.Mutex
}

// Build returns a Failure where the recipe is at fault.
func (b *Builder) Build(ctx context.Context, job Job) (Result, error) {
	if err := job.Recipe.Check(); err != nil {
		return Result{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, vmm.Scale(buildTime), Failure("the build took more than an hour"))
	defer cancel()
	w := &build{Builder: b, Job: job, dir: wire.Workspace, user: "root"}
	if err := w.all(ctx); err != nil {
		return Result{}, cmp.Or(context.Cause(ctx), err)
	}
	root, err := b.Roots.Load(w.version)
	return Result{Version: w.version, WorkDir: w.dir, Size: root.Size}, err
}

func (b *build) all(ctx context.Context) (err error) {
	if b.Recipe.Image != "" {
		b.say("FROM %s", b.Recipe.Image)
		err = b.pull(ctx)
	}
	if err = cmp.Or(err, b.save()); err != nil {
		return err
	}
	for n, step := range b.Recipe.Steps {
		if b.Began != nil {
			b.Began(n)
		}
		b.say("Step %d of %d: %s", n+1, len(b.Recipe.Steps), step)
		b.fresh = b.fresh || step.Fresh
		if err = cmp.Or(ctx.Err(), b.step(ctx, step)); err == nil {
			err = b.save()
		}
		if failure, ok := errors.AsType[Failure](err); ok {
			return failf("step %d failed: %s", n+1, failure)
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (b *build) save() (err error) {
	b.version, err = b.Roots.Save(b.root)
	return err
}

func (b *build) Write(p []byte) (int, error) {
	b.logging.Lock()
	defer b.logging.Unlock()
	return b.Log.Write(p)
}

func (b *build) say(format string, args ...any) { _, _ = fmt.Fprintf(b, format+"\n", args...) }

func (b *build) step(ctx context.Context, step Step) error {
	switch step.Kind {
	case Env:
		b.root.Env = set(b.root.Env, step.Args[0], b.expand(step.Args[1]))
		return nil
	case User:
		b.user, _, _ = strings.Cut(step.Args[0], ":")
		return nil
	case Workdir:
		b.dir = path.Clean(b.locate(step.Args[0]))
		return b.add(b.Roots.AddFolder(b.root, b.dir))
	case Copy:
		if !b.Roots.HasLayer(step.Upload) {
			return Failure("its uploaded files are no longer on this server: send them again")
		}
		last := len(step.Args) - 1
		return b.add(b.Roots.AddCopy(b.root, step.Upload, step.Args[:last], b.locate(step.Args[last])))
	case Run:
		step.Args = []string{"/bin/sh", "-c", step.Args[0]}
	}
	return b.cached(fmt.Sprintf("%q", []any{b.version, b.dir, b.user, b.Env, step.Args}), func() (string, error) { return b.run(ctx, step.Args) })
}

func (b *build) add(layer string, err error) error {
	if err == nil {
		b.root.Layers = append(b.root.Layers, layer)
	}
	return err
}

// cached adds the layer that produce gives, or gave for the same key in this scope.
func (b *build) cached(key string, produce func() (string, error)) error {
	key = fmt.Sprintf("%q %s", b.Scope, key)
	if layer, ok := b.Roots.Recall(key); ok && !b.fresh {
		b.say("  cached")
		return b.add(layer, nil)
	}
	layer, err := produce()
	if err != nil {
		return err
	}
	return b.add(layer, b.Roots.Remember(key, layer))
}

// locate makes a path absolute, and keeps the slash that marks a folder.
func (b *build) locate(name string) string {
	if name = b.expand(name); path.IsAbs(name) {
		return name
	}
	return b.dir + "/" + name
}

var reference = regexp.MustCompile(`\\\$|\$([A-Za-z_]\w*)|\$\{(\w+)\}`)

// expand replaces the variables that are set. Any other dollar sign is text.
func (b *build) expand(text string) string {
	room := maxStepText
	return reference.ReplaceAllStringFunc(text, func(found string) string {
		if found == `\$` {
			return "$"
		}
		for _, entry := range slices.Backward(append([]string{usualPath}, b.root.Env...)) {
			if value, ok := strings.CutPrefix(entry, strings.Trim(found, "${}")+"="); ok && room > 0 {
				room -= len(value)
				return value
			}
		}
		return found
	})
}

func set(env []string, name, value string) []string {
	return append(slices.DeleteFunc(env, func(entry string) bool { return strings.HasPrefix(entry, name+"=") }), name+"="+value)
}

// run runs a command in the root so far, and stores what it changed.
func (b *build) run(ctx context.Context, args []string) (layer string, err error) {
	sandbox, err := b.Backend.Start(ctx, vmm.Spec{Template: b.version, Memory: stepLimits.Memory, Building: true})
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	if err := sandbox.WriteFiles(ctx, []vmm.File{{Path: aptConfig, Data: []byte("APT::Sandbox::User \"root\";\n")}}); err != nil {
		return "", err
	}
	env := slices.Concat(stepEnv, b.Env, b.root.Env, []string{"USER=" + b.user})
	if b.Proxy.Enabled() {
		link, err := b.Proxy.Attach(ctx, sandbox)
		if err != nil {
			return "", err
		}
		defer link.Close()
		link.OnRefusal(func(err error) { b.say("  network: %v", err) })
		env = append(env, network.Env()...)
	}
	exit, err := sandbox.Run(ctx, vmm.Command{
		Args: append([]string{"/bin/sh", "-c", `cd "$1" && shift && exec "$@"`, "sh", b.dir}, args...),
		Env:  env, Limits: stepLimits, Stdout: b, Stderr: b, Last: true,
	}, nil)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", Failure("the image has no /bin/sh that can run here")
	case err != nil:
		return "", err
	case exit.Limit != "":
		return "", failf("it reached the %s limit of a step", exit.Limit)
	case exit.Code != 0 && !b.Proxy.Enabled():
		return "", failf("it exited with status %d (builds have no network on this server)", exit.Code)
	case exit.Code != 0:
		return "", failf("it exited with status %d", exit.Code)
	}
	err = sandbox.Changes(ctx, func(r io.Reader) (err error) {
		layer, err = b.Roots.AddLayer(rootfs.Items(r))
		return err
	})
	return layer, err
}
