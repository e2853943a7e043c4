package grader

import (
	"path"
	"slices"
	"strings"

	"sparkler/exercises/notebook"
	"sparkler/vmm"
)

// languages is the one list of what Sparkler can run. AddLanguages adds to it.
var languages = []*language{python, javascript, java, cpp, c, golang, rust}

// language says how programs in one language are found, built and started.
type language struct {
	id, name string
	// sources are the extensions of files that hold code, and headers those of
	// files that only other files include.
	sources, headers []string
	// packages names what to install, by package manager.
	packages map[string]string
	// find looks for the toolchain on the host.
	find func(*host) (toolchain, bool)
	// image is the toolchain in the microVM image.
	image toolchain
	// plan fills in the commands of b, and any files that they need.
	plan func(b *build)
	// hasten, if not nil, changes a compiler's or a program's command into one that does the same sooner.
	// saysTheSame then tells whether a compiler's result is certain to be that of the plain command.
	hasten      func(b *build, cmd *vmm.Command)
	saysTheSame func(b *build, fast []string, exit vmm.Exit, output string) bool
	// products, if not nil, names all that compiling makes: one program, or folders that end in a slash.
	products func(b *build) []string
	// compilesInPlace says that the compiler may need any file that the editor's sandbox holds.
	compilesInPlace bool
	// repl returns the command of the REPL's helper, or is nil.
	repl func(t toolchain, memory int64) []string
	// prompt turns b into the REPL on a terminal, which first runs the files in load. It may be nil.
	prompt func(b *build, load []string)
	// standby, if not nil, returns the standby that can stand in for one of b's
	// commands and the message that makes it do so, or "" for a cold start.
	standby func(b *build, cmd vmm.Command) (vmm.Warmth, []byte)
	// outOfMemory is what the runtime prints when it gives up for lack of memory.
	outOfMemory func(stderr string) bool
}

func (l *language) isSource(name string) bool {
	return slices.Contains(l.sources, path.Ext(name))
}

// Language describes a language to people.
type Language struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Available bool   `json:"available"`
	Version   string `json:"version,omitempty"`
	// Install is the command that makes an unavailable language available.
	Install string `json:"install,omitempty"`
	REPL    bool   `json:"repl"`
}

// Languages lists every language, available or not.
func (g *Grader) Languages() []Language { return g.config.Toolchains.Languages() }

// LanguageOf returns the id of the language that a file's extension stands
// for, or "".
func LanguageOf(name string) string {
	for _, l := range languages {
		if l.isSource(name) || l == python && notebook.Is(name) {
			return l.id
		}
	}
	return ""
}

// IsSource reports whether a file holds code in the language.
func IsSource(language, name string) bool {
	l, err := languageByID(language)
	return err == nil && (l.isSource(name) || slices.Contains(l.headers, path.Ext(name)))
}

func languageByID(id string) (*language, error) {
	var ids []string
	for _, l := range languages {
		if l.id == id {
			return l, nil
		}
		ids = append(ids, l.id)
	}
	return nil, inputErrorf("unknown language %.40q: use one of %s", id, strings.Join(ids, ", "))
}

func (g *Grader) toolchain(id string) (*language, toolchain, error) {
	l, err := languageByID(id)
	if err != nil {
		return nil, toolchain{}, err
	}
	t, ok := g.config.Toolchains.found[id]
	if !ok {
		return nil, t, inputErrorf("%s is not installed on this server; install it with: %s", l.name, g.config.Toolchains.install(l))
	}
	return l, t, nil
}

// heapMB sizes a managed heap so that the runtime around it, which takes
// overheadMB, still fits in the memory limit.
func heapMB(memory, overheadMB int64) int64 {
	const least = 8
	total := memory >> 20
	return max(total-overheadMB-total/32, total/2, least)
}
