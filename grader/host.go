package grader

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"sparkler/vmm"
)

// askTimeout bounds a question put to a toolchain or a version manager.
const askTimeout = 20 * time.Second

// systemFolders are in every jail.
var systemFolders = []string{"/usr", "/bin", "/lib", "/lib64"}

// host is where toolchains are looked for.
type host struct {
	// bins are the folders to search, in order of preference.
	bins                       []string
	home, javaHome, rustupHome string
	// ask runs one of the operator's programs and returns what it printed.
	ask func(program string, args ...string) string
}

func thisHost(ctx context.Context) *host {
	return &host{
		bins:       append([]string{"/usr/bin", "/bin"}, filepath.SplitList(os.Getenv("PATH"))...),
		home:       os.Getenv("HOME"),
		javaHome:   os.Getenv("JAVA_HOME"),
		rustupHome: os.Getenv("RUSTUP_HOME"),
		ask:        func(program string, args ...string) string { return ask(ctx, program, args...) },
	}
}

func (h *host) toolchains() Toolchains {
	t := Toolchains{found: map[string]toolchain{}}
	for _, l := range languages {
		if found, ok := l.find(h); ok {
			t.found[l.id] = found
		}
	}
	if isExecutable("/usr/bin/stdbuf") {
		t.stdbuf = "/usr/bin/stdbuf"
	}
	for _, manager := range []string{apt, dnf, pacman, zypper, apk} {
		if len(h.candidates(manager)) > 0 {
			t.manager = manager
			break
		}
	}
	return t
}

func (h *host) candidates(name string) []string {
	var found []string
	for _, bin := range h.bins {
		if candidate := filepath.Join(bin, name); filepath.IsAbs(bin) && isExecutable(candidate) {
			found = append(found, candidate)
		}
	}
	return found
}

// program returns the real path of the first working program called name.
// locate are arguments that make the program print its own path, if it can.
func (h *host) program(name string, locate ...string) (string, bool) {
	for _, candidate := range h.candidates(name) {
		if program, ok := realProgram(candidate, name); ok {
			return program, true
		}
		if program, ok := realProgram(h.behindShim(candidate, locate), name); ok {
			return program, true
		}
	}
	return "", false
}

func (h *host) behindShim(shim string, locate []string) string {
	if len(locate) > 0 {
		return h.ask(shim, locate...)
	}
	// asdf, mise and jenv keep shims in a folder named for them, and say
	// through "which" where one leads.
	shims := filepath.Dir(shim)
	if filepath.Base(shims) != "shims" {
		return ""
	}
	root := filepath.Dir(shims)
	manager := strings.TrimPrefix(filepath.Base(root), ".")
	for _, program := range append(h.candidates(manager), filepath.Join(root, "bin", manager)) {
		if answer := h.ask(program, "which", filepath.Base(shim)); answer != "" {
			return answer
		}
	}
	return ""
}

// realProgram follows links to a binary. A script, or a binary that goes by
// another name (mise, ccache), only stands in for the program.
func realProgram(candidate, name string) (string, bool) {
	program, err := filepath.EvalSymlinks(candidate)
	if err != nil || !filepath.IsAbs(program) || !strings.Contains(filepath.Base(program), name) {
		return "", false
	}
	file, err := os.Open(program)
	if err != nil {
		return "", false
	}
	defer func() { _ = file.Close() }()
	var magic [4]byte
	_, err = io.ReadFull(file, magic[:])
	return program, err == nil && string(magic[:]) == "\x7fELF"
}

// folder returns the folder that program was installed into, or the program
// alone where that folder holds other things too.
func (h *host) folder(program string) []string {
	bin := filepath.Dir(program)
	prefix := filepath.Dir(bin)
	home, _ := filepath.EvalSymlinks(h.home)
	isHome := within(home, prefix) || slices.Contains([]string{"/home", "/var/home"}, filepath.Dir(prefix))
	if filepath.Base(bin) != "bin" || isHome || filepath.Dir(prefix) == "/" || filepath.Base(prefix) == ".local" {
		return []string{program}
	}
	return []string{prefix}
}

// canBeShown reports whether a program lies outside the folders that a sandbox has
// of its own. One that does not would keep every jail from starting.
func canBeShown(program string) bool {
	return !slices.ContainsFunc([]string{"/tmp", vmm.WorkDir, vmm.BuildDir, vmm.DataDir}, func(folder string) bool { return within(program, folder) })
}

func within(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, folder+"/")
}

func isExecutable(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func ask(ctx context.Context, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	// The current folder may be a student's, and must not choose the toolchain.
	cmd.Dir = "/"
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(out))
}

var versionNumber = regexp.MustCompile(`\d+(\.\d+)*`)

func askVersion(program string, args ...string) func() string {
	return sync.OnceValue(func() string {
		return versionNumber.FindString(ask(context.Background(), program, args...))
	})
}
