package grader

import (
	"context"
	"embed"
	"encoding/hex"
	"fmt"
	"path"
	"strings"
	"sync"
	"time"
)

//go:embed guest/premade
var premadeSources embed.FS

const (
	// imagePremade is where a microVM image has its premade folders.
	imagePremade = "/usr/lib/sparkler"
	// premadeAfter is how often one is missed before it is made, since a single use would not repay that.
	premadeAfter = 2
	// premadeRetry is how long a toolchain that could not make one is left alone.
	premadeRetry = 10 * time.Minute
)

// premade is a folder of files that spare a toolchain the same work in every sandbox, such as a
// precompiled header. It comes of Sparkler's own input alone, and sandboxes see it read-only.
// Every command works without it.
type premade struct {
	name, language string
	// script is the shell script that makes it, and words returns that script's arguments. It starts beside
	// files, fills the folder "out", and lists in "inputs" the paths of the toolchain that the result depends on.
	script string
	files  []string
	words  func(toolchain) []string
	// since is the oldest version of the toolchain that it is for.
	since [2]int
}

// premades lists them all.
func premades() []*premade {
	list := []*premade{javaCompiler, nodeSnapshot}
	for _, h := range precompiledHeaders {
		list = append(list, h.premade)
	}
	return list
}

// commands returns the script together with its files and arguments.
func (p *premade) commands(t toolchain) string {
	lines := []string{"mkdir out"}
	for _, name := range p.files {
		lines = append(lines, "printf %s "+shellWords(guestText(name))+" >"+path.Base(name))
	}
	return strings.Join(append(lines, "set -- "+shellWords(p.words(t)...), guestText("premade/"+p.script)), "\n")
}

func guestText(name string) string {
	data, err := premadeSources.ReadFile("guest/" + name)
	if err != nil {
		data = harnessFile(name).Data
	}
	return string(data)
}

// folder names what one version of the script makes with one toolchain.
func (p *premade) folder(t toolchain) string {
	key := keyOf(p.commands(t))
	return p.name + "-" + hex.EncodeToString(key[:8])
}

// ImageScripts returns the shell scripts that put the premade files into a microVM image's root.
// One that fails leaves nothing behind and is no error.
func ImageScripts() []string {
	var scripts []string
	for _, p := range premades() {
		tools := ImageToolchains().found[p.language]
		scripts = append(scripts, fmt.Sprintf(`cd "$(mktemp -d)" && mkdir -p %[1]s && %[2]s && chmod -R a+rX out && mv out %[1]s/%[3]s || echo "%[3]s could not be made" >&2`,
			imagePremade, shellWords("env", "-i", "PATH=/usr/bin:/bin", "LANG=C.UTF-8", "sh", "-ec", p.commands(tools)), p.folder(tools)))
	}
	return scripts
}

// ImageWarmer returns a command that reads an image's most used premade files, so that all
// microVMs share them in memory. One that is too small for a compiler reads none of the compilers'.
func ImageWarmer() []string {
	return []string{"sh", "-c", guestText("premade/read.sh"), "sh", imagePremade, fmt.Sprint(compileMemory)}
}

// shelf is where a set of toolchains keeps its premade folders.
type shelf struct {
	// dir is the same path for the server and for sandboxes, unless it is in an image.
	dir     string
	inImage bool
	places  sync.Map // a *place for each *premade
}

// place is what this process knows of one premade folder.
type place struct {
	path string

	mu sync.Mutex
	// sound is the folder's manifest, once its files have been checked. In an image it is empty.
	sound  *manifest
	missed int
	failed time.Time
	// making is closed when the attempt under way ends.
	making chan struct{}
}

func (s *shelf) place(p *premade, t toolchain) *place {
	found, ok := s.places.Load(p)
	if !ok {
		found, _ = s.places.LoadOrStore(p, &place{path: s.dir + "/" + p.folder(t)})
	}
	return found.(*place)
}

// premadePlace returns nil where p is not to be used.
func (g *Grader) premadePlace(p *premade) *place {
	s := g.config.Toolchains.shelf
	tools, ok := g.config.Toolchains.found[p.language]
	if s == nil || !ok || g.config.Cold || g.config.Pool == nil || tools.before(p.since[0], p.since[1]) {
		return nil
	}
	return s.place(p, tools)
}

// premade returns the path of p's folder in a sandbox, or "" if it is not there now. It never waits for one to be made.
func (g *Grader) premade(p *premade) string {
	at := g.premadePlace(p)
	if at == nil {
		return ""
	}
	at.mu.Lock()
	defer at.mu.Unlock()
	inImage := g.config.Toolchains.shelf.inImage
	if at.holds(inImage) {
		return at.path
	}
	at.missed++
	if at.making == nil && time.Since(at.failed) > premadeRetry && (inImage || g.config.Premake && at.missed >= premadeAfter) {
		g.beginPremade(p, at)
	}
	return ""
}

// premadeIfThere is premade for a caller whose asking is no reason to make it.
func (g *Grader) premadeIfThere(p *premade) string {
	at := g.premadePlace(p)
	if at == nil {
		return ""
	}
	at.mu.Lock()
	defer at.mu.Unlock()
	if !at.holds(g.config.Toolchains.shelf.inImage) {
		return ""
	}
	return at.path
}

// holds reports whether the folder is fit to use. The caller holds at.mu.
func (at *place) holds(inImage bool) bool {
	if !inImage && (at.sound == nil || !at.sound.current(at.path)) {
		at.sound = checkPremade(at.path)
	}
	return at.sound != nil
}

// beginPremade starts an attempt, which ends at the latest when the pool closes. The caller holds at.mu.
func (g *Grader) beginPremade(p *premade, at *place) {
	done := make(chan struct{})
	at.making = done
	go func() {
		defer close(done)
		sound, hopeless := g.providePremade(p, at.path)
		at.mu.Lock()
		defer at.mu.Unlock()
		if at.sound, at.making, at.missed = sound, nil, 0; hopeless {
			at.failed = time.Now()
		}
	}()
}

// Premake makes, now, the premade files whose names begin with one of prefixes, and returns their folders.
func (g *Grader) Premake(ctx context.Context, prefixes ...string) (folders []string) {
	for _, p := range premades() {
		for _, prefix := range prefixes {
			if at := g.premadePlace(p); at != nil && strings.HasPrefix(p.name, prefix) && g.awaitPremade(ctx, p, at) {
				folders = append(folders, at.path)
			}
		}
	}
	return folders
}

func (g *Grader) awaitPremade(ctx context.Context, p *premade, at *place) bool {
	// An attempt that is under way may be on another Grader's pool, which can close.
	for tries := 0; ; tries++ {
		at.mu.Lock()
		ok := at.holds(g.config.Toolchains.shelf.inImage)
		if ok || tries == 2 || time.Since(at.failed) < premadeRetry {
			at.mu.Unlock()
			return ok
		}
		if at.making == nil {
			g.beginPremade(p, at)
		}
		done := at.making
		at.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
			return false
		}
	}
}

// AwaitPremade returns when nothing that was being made is any longer. Closing the pool first ends the work at once.
func (t Toolchains) AwaitPremade() {
	if t.shelf == nil {
		return
	}
	for _, found := range t.shelf.places.Range {
		at := found.(*place)
		at.mu.Lock()
		done := at.making
		at.mu.Unlock()
		if done != nil {
			<-done
		}
	}
}
