package grader

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

//go:embed guest/unit guest/call
var harnessFiles embed.FS

const (
	harnessDir = vmm.BuildDir + "/harness"
	// kitCPU allows for Catch2, which takes a small machine half a minute.
	kitCPU      = 5 * time.Minute
	maxKitBytes = 64 * vmm.MB
)

// harnessFile returns one of harnessFiles, on its way to harnessDir.
func harnessFile(name string) vmm.File {
	data, err := harnessFiles.ReadFile("guest/" + name)
	if err != nil {
		panic(err) // the names are constants
	}
	return vmm.File{Path: harnessDir + "/" + path.Base(name), Data: data}
}

// recipe says what a harness puts in a sandbox beside a student's program.
type recipe struct {
	// id is the framework's name in find.sh, and name its name for people. A
	// harness that needs nothing installed has neither.
	id, name, language string
	// packages names what to install, by package manager, and advice adds to that.
	packages map[string]string
	advice   string
	// files are among harnessFiles.
	files []string
	// compile, if not nil, returns the command that makes product of source, given the plan of an empty program.
	compile         func(empty *build, found []string) []string
	source, product string
	speedUp         *speedUp
}

// kit is a recipe's result, which is made once and never where a student's code has been.
type kit struct {
	// found are the framework's paths, as find.sh printed them.
	found []string
	files []vmm.File
	// speedUp has the product of the recipe's, if that could be made.
	speedUp []vmm.File
}

// kitKey has the root, since a template may bring a framework of its own.
type kitKey struct {
	recipe *recipe
	root   Root
}

// kitSlot lets one caller at a time make a kit.
type kitSlot struct {
	turn chan struct{}
	kit  *kit
}

// makeKits makes all that a job's function tests and unit tests need. It takes
// sandboxes of its own, so the caller must hold none.
func makeKits(ctx context.Context, g *Grader, asker pool.Request, job Job) error {
	seen := map[string]bool{}
	for _, test := range job.Tests {
		var r *recipe
		switch language := job.Program.Language; {
		case test.Call != nil && callers[language] != nil:
			r = &callers[language].recipe
		case test.Call != nil:
			return inputErrorf("there are no function tests in %s", language)
		case test.Unit != nil && !seen[test.Unit.File]:
			seen[test.Unit.File] = true
			f, err := frameworkOf(language, job.UnitFiles, test.Unit.File)
			if err != nil {
				return err
			}
			r = &f.recipe
		default:
			continue
		}
		if err := g.ensureKit(ctx, asker, r, job.Program.Root); err != nil {
			return err
		}
	}
	return nil
}

// ensureKit remembers no failure, so a framework works as soon as it is installed.
func (g *Grader) ensureKit(ctx context.Context, asker pool.Request, r *recipe, root Root) error {
	stored, _ := g.kitSlots.LoadOrStore(kitKey{r, root}, &kitSlot{turn: make(chan struct{}, 1)})
	slot := stored.(*kitSlot)
	select {
	case slot.turn <- struct{}{}:
		defer func() { <-slot.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if slot.kit != nil {
		return nil
	}
	made, err := g.makeKit(ctx, asker, r, root)
	if err == nil {
		slot.kit = made
	}
	return err
}

// kit returns one that makeKits has made.
func (t *trial) kit(r *recipe) *kit {
	stored, _ := t.grader.kitSlots.Load(kitKey{r, t.job.Program.Root})
	return stored.(*kitSlot).kit
}

func (g *Grader) makeKit(ctx context.Context, request pool.Request, r *recipe, root Root) (*kit, error) {
	k := &kit{}
	for _, name := range r.files {
		k.files = append(k.files, harnessFile(name))
	}
	if r.id == "" && r.compile == nil {
		return k, nil
	}
	empty, err := g.plan(Program{Language: r.language, Root: root, Files: []exercises.File{{Name: exercises.MainFile(r.language)}}})
	if err != nil {
		return nil, err
	}
	limits := compileLimits(empty.limits)
	limits.CPU, limits.Wall, request.Spec = kitCPU, 0, vmm.SpecFor(limits)
	request.Spec.Template = root.Version
	lease, err := g.config.Pool.Take(ctx, request)
	if err != nil {
		return nil, err
	}
	defer lease.Release()

	var paths, versions bytes.Buffer
	find := []string{"sh", "-c", string(harnessFile("unit/find.sh").Data), "find", r.id, empty.tools.program}
	switch exit, err := lease.Run(ctx, vmm.Command{Args: find, Stdout: &paths}, nil); {
	case err != nil:
		return nil, fmt.Errorf("looking for %s: %w", r.name, err)
	case exit.Starved || exit.Limit != "":
		return nil, errStarved
	case exit.Code != 0 && root.Version != "":
		return nil, inputErrorf("%s is not installed in the exercise's template", r.name)
	case exit.Code != 0:
		return nil, inputErrorf("%s is not installed on this server; %s", r.name, g.config.Toolchains.installFramework(r))
	}
	k.found = strings.FieldsFunc(paths.String(), func(r rune) bool { return r == '\n' })
	if r.compile == nil {
		return k, nil
	}
	stat := append([]string{"stat", "-Lc", "%n %s %Y", empty.tools.program}, k.found...)
	if _, err := lease.Run(ctx, vmm.Command{Args: stat, Stdout: &versions}, nil); err != nil {
		return nil, err
	}
	source, command := harnessFile(r.source), r.compile(empty, k.found)
	digest := sha256.Sum256(fmt.Append(nil, string(source.Data), command, versions.String()))
	product, err := g.cached(hex.EncodeToString(digest[:]), func() ([]byte, error) {
		return compileKit(ctx, lease, source, vmm.Command{Args: command, Limits: limits}, harnessDir+"/"+r.product)
	})
	if err != nil {
		return nil, fmt.Errorf("compiling %s: %w", path.Base(r.source), err)
	}
	k.files = append(k.files, vmm.File{Path: harnessDir + "/" + r.product, Data: product})
	if s := r.speedUp; s != nil {
		k.speedUp, err = g.makeSpeedUp(ctx, lease, s, vmm.Command{Args: s.command(empty, k.found), Limits: limits}, versions.String())
	}
	return k, err
}

func compileKit(ctx context.Context, lease *pool.Lease, source vmm.File, cmd vmm.Command, product string) ([]byte, error) {
	if err := lease.WriteFiles(ctx, []vmm.File{source}); err != nil {
		return nil, err
	}
	done, err := lease.Core(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	output := &clipped{max: maxTestText}
	cmd.Stdout, cmd.Stderr = output, output
	exit, err := lease.Run(ctx, cmd, nil)
	if err != nil {
		return nil, err
	}
	if exit.Code != 0 || exit.Limit != "" {
		return nil, fmt.Errorf("exit code %d %s\n%s", exit.Code, exit.Limit, visible(output.String()))
	}
	return lease.ReadFile(ctx, product, maxKitBytes)
}

// cached keeps what produce returns for later processes. A cache that cannot
// be used costs only time.
func (g *Grader) cached(key string, produce func() ([]byte, error)) ([]byte, error) {
	if g.config.Cache == "" {
		return produce()
	}
	name := filepath.Join(g.config.Cache, key)
	// The sum in front gives away a file that a crash or another process left unfinished.
	if kept, _ := os.ReadFile(name); len(kept) >= sha256.Size && sha256.Sum256(kept[sha256.Size:]) == [sha256.Size]byte(kept) {
		return kept[sha256.Size:], nil
	}
	data, err := produce()
	if err == nil && os.MkdirAll(g.config.Cache, 0o700) == nil {
		sum := sha256.Sum256(data)
		_ = os.WriteFile(name, append(sum[:], data...), 0o600)
	}
	return data, err
}

// UserCache returns the usual Config.Cache, or "" if this user has no such folder.
func UserCache() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "sparkler", "harnesses")
}

func (t Toolchains) installFramework(r *recipe) string {
	if t.inImage {
		return "renew the microVM image with: sudo sparkler image build && sudo sparkler setup"
	}
	var ways []string
	if packages := r.packages[t.manager]; packages != "" {
		ways = append(ways, "install it with: "+installCommands[t.manager]+" "+packages)
	}
	if r.advice != "" {
		ways = append(ways, r.advice)
	}
	return strings.Join(ways, ", or ")
}
