package grader

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"sparkler/vmm"
)

// goLibraryTime bounds the compiling of standard packages, which takes a minute of CPU for all of them.
const goLibraryTime = 10 * time.Minute

// goLibrary is the host's standard library. Go ships it as source, so the host's
// go command compiles each package when a program first imports it. That command
// never sees a student's code, and no sandbox can write to what it makes.
type goLibrary struct {
	program string
	// turn is held by the one caller who is compiling.
	turn chan struct{}
	// compiled holds a *goArchive by import path, each with all that it depends on.
	compiled sync.Map
}

type goArchive struct {
	ImportPath, Export string
	Deps               []string
	data               []byte
}

// sourceOnly packages have source but no archive.
var sourceOnly = []string{"unsafe", "builtin"}

var standardPath = regexp.MustCompile(`^[a-z][a-z0-9]*(/[a-z0-9]+)*$`)

// has reports whether a program may import a package from the library.
func (l *goLibrary) has(name string) bool {
	parts := strings.Split(name, "/")
	if !standardPath.MatchString(name) || slices.Contains([]string{"cmd", "vendor"}, parts[0]) || slices.Contains(parts, "internal") || slices.Contains(parts, "testdata") {
		return false
	}
	files, _ := os.ReadDir(filepath.Join(goRoot(l.program), "src", name))
	return slices.ContainsFunc(files, func(f os.DirEntry) bool { return strings.HasSuffix(f.Name(), ".go") })
}

// archives returns the files that compiling and linking with some imports takes.
// An import that is not standard is left for the compiler to report.
func (l *goLibrary) archives(ctx context.Context, imports []string) (files []vmm.File, err error) {
	wanted := append(slices.DeleteFunc(slices.Clone(imports), func(name string) bool { return !l.has(name) }), "runtime")
	isMissing := func(name string) bool { _, ok := l.compiled.Load(name); return !ok }
	if slices.ContainsFunc(wanted, isMissing) {
		if err := l.compile(ctx, wanted); err != nil {
			return nil, fmt.Errorf("compiling Go's standard library: %w", err)
		}
	}
	seen := map[string]bool{}
	for i := 0; i < len(wanted); i++ {
		if found, ok := l.compiled.Load(wanted[i]); ok && !seen[wanted[i]] {
			a := found.(*goArchive)
			seen[a.ImportPath], wanted = true, append(wanted, a.Deps...)
			if a.data != nil {
				files = append(files, vmm.File{Path: goPackages + "/" + a.ImportPath + ".a", Data: a.data})
			}
		}
	}
	return files, nil
}

func (l *goLibrary) compile(ctx context.Context, names []string) error {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	cache, err := goCache()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, goLibraryTime)
	defer cancel()
	// With -e, a package that is not for this system is listed without an archive.
	cmd := exec.CommandContext(ctx, l.program, append([]string{"list", "-e", "-export", "-deps", "-race=false", "-json", "--"}, names...)...)
	cmd.Dir, cmd.WaitDelay = "/", time.Second
	cmd.Env = append(os.Environ(), "GOROOT="+goRoot(l.program), "GOCACHE="+cache, "GOTOOLCHAIN=local", "GO111MODULE=off", "GOWORK=off",
		"GOPROXY=off", "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+runtime.GOARCH)
	var listing, complaints strings.Builder
	cmd.Stdout, cmd.Stderr = &listing, &complaints
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w: %.500s", errors.Join(ctx.Err(), err), &complaints)
	}
	// Dependencies come first, so whoever finds a package finds those too.
	for packages := json.NewDecoder(strings.NewReader(listing.String())); ; {
		var a struct {
			goArchive
			GoFiles []string
		}
		if err := packages.Decode(&a); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if _, ok := l.compiled.Load(a.ImportPath); ok {
			continue
		}
		if a.Export != "" {
			if a.data, err = os.ReadFile(a.Export); err != nil {
				return err
			}
		} else if len(a.GoFiles) > 0 && !slices.Contains(sourceOnly, a.ImportPath) {
			// Such as on a full disk. The program must not be blamed.
			return fmt.Errorf("the go command left no archive of %s in %s: %.500s", a.ImportPath, cache, &complaints)
		}
		l.compiled.Store(a.ImportPath, &a.goArchive)
	}
}

// goCache returns the user's usual build cache or, for one without a home, a private folder.
func goCache() (string, error) {
	usual := os.Getenv("GOCACHE")
	if dir, err := os.UserCacheDir(); usual == "" && err == nil {
		usual = filepath.Join(dir, "go-build")
	}
	const writable = 2
	if filepath.IsAbs(usual) && os.MkdirAll(usual, 0o700) == nil && syscall.Access(usual, writable) == nil {
		return usual, nil
	}
	private := filepath.Join(os.TempDir(), fmt.Sprint("sparkler-go-", os.Getuid()))
	_ = os.Mkdir(private, 0o700)
	info, err := os.Lstat(private)
	if err != nil || info.Mode() != os.ModeDir|0o700 || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return "", errors.New("there is no folder to keep it in: set GOCACHE to one that Sparkler may write to")
	}
	return private, nil
}
