package grader

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"sparkler/vmm"
)

// The package managers for which there are install commands.
const (
	apt    = "apt"
	dnf    = "dnf"
	pacman = "pacman"
	apk    = "apk"
	zypper = "zypper"
)

var installCommands = map[string]string{
	apt:    "sudo apt install",
	dnf:    "sudo dnf install",
	pacman: "sudo pacman -S",
	apk:    "sudo apk add",
	zypper: "sudo zypper install",
}

// Toolchains are the compilers and interpreters that sandboxes can see.
type Toolchains struct {
	found   map[string]toolchain // by language id
	stdbuf  string               // "" where there is none
	manager string
	inImage bool
	// stdbufLibrary, if not nil, returns what stdbuf preloads.
	stdbufLibrary func() string
	// shelf is nil where there can be no premade files.
	shelf *shelf
}

type toolchain struct {
	// program is the real path of the compiler or interpreter.
	program string
	// version is asked for only when it matters, as it may start a process.
	version func() string
	// paths are what program needs of the host.
	paths []string
	// debian names the packages without which a microVM image lacks the toolchain.
	debian []string
	// library is set for a Go whose standard library is not compiled.
	library *goLibrary
	// compiledHold is set for the host's Python. See compileHold.
	compiledHold func() []vmm.File
	// linker, if not nil, returns the options that have GCC use a faster one.
	linker func() []string
}

func known(version string) func() string { return func() string { return version } }

// before reports whether the toolchain is known to be older than major.minor.
func (t toolchain) before(major, minor int) bool {
	var have [2]int
	n, _ := fmt.Sscanf(t.version(), "%d.%d", &have[0], &have[1])
	return n > 0 && slices.Compare(have[:], []int{major, minor}) < 0
}

// FindToolchains looks for the host's toolchains, for use in a jail. It prefers
// the system's builds, and otherwise follows PATH past any version manager.
func FindToolchains(ctx context.Context) Toolchains {
	t := thisHost(ctx).toolchains()
	t.shelf = hostShelf()
	t.stdbufLibrary = sync.OnceValue(func() string { return ask(context.Background(), t.stdbuf, "-oL", "printenv", "LD_PRELOAD") })
	return t
}

// ImageToolchains returns the toolchains of the microVM image, which are Debian's.
func ImageToolchains() Toolchains {
	t := Toolchains{found: map[string]toolchain{}, stdbuf: "/usr/bin/stdbuf", manager: apt, inImage: true}
	t.shelf, t.stdbufLibrary = &shelf{dir: imagePremade, inImage: true}, known("/usr/libexec/coreutils/libstdbuf.so")
	for _, l := range languages {
		t.found[l.id] = l.image
	}
	return t
}

// Within returns an image's toolchains without those whose packages it was not built with.
func (t Toolchains) Within(packages []string) Toolchains {
	t.found = maps.Clone(t.found)
	maps.DeleteFunc(t.found, func(_ string, found toolchain) bool {
		return slices.ContainsFunc(found.debian, func(name string) bool { return !slices.Contains(packages, name) })
	})
	for id, found := range t.found {
		if !slices.Contains(packages, imageLinkerPackage) {
			found.linker = nil
			t.found[id] = found
		}
	}
	return t
}

// Portable returns the toolchains without the fast paths that rest on this host's own files, for sandboxes on other hosts.
func (t Toolchains) Portable() Toolchains {
	if t.inImage {
		return t
	}
	t.shelf, t.stdbufLibrary = nil, nil
	return t
}

// Program returns the real path of a language's compiler or interpreter, or "" if there is none.
func (t Toolchains) Program(language string) string { return t.found[language].program }

// Paths lists what a jail must show of the host beyond the system's own
// folders: install folders, entries of /etc and the premade files, and never a home folder.
func (t Toolchains) Paths() []string {
	var all, paths []string
	for _, found := range t.found {
		all = append(all, found.paths...)
	}
	if t.shelf != nil && !t.shelf.inImage {
		all = append(all, t.shelf.dir)
	}
	slices.Sort(all)
	for _, name := range all {
		covers := func(folder string) bool { return within(name, folder) }
		if !slices.ContainsFunc(systemFolders, covers) && !slices.ContainsFunc(paths, covers) {
			paths = append(paths, name)
		}
	}
	return paths
}

// Languages lists every language, available or not.
func (t Toolchains) Languages() []Language {
	list := make([]Language, len(languages))
	for i, l := range languages {
		list[i] = Language{ID: l.id, Name: l.name, REPL: l.repl != nil}
		if found, ok := t.found[l.id]; ok {
			list[i].Available, list[i].Version = true, found.version()
		} else {
			list[i].Install = t.install(l)
		}
	}
	return list
}

func (t Toolchains) install(l *language) string {
	if t.inImage {
		return "sudo sparkler image build && sudo sparkler setup"
	}
	manager := cmp.Or(t.manager, apt)
	return installCommands[manager] + " " + l.packages[manager]
}
