package grader

import (
	_ "embed"
	"path/filepath"
	"regexp"
	"slices"
)

//go:embed guest/repl.py
var pythonREPL string

var python = &language{
	id: "python", name: "Python",
	sources:  []string{".py"},
	packages: map[string]string{apt: "python3", dnf: "python3", pacman: "python", apk: "python3", zypper: "python3"},
	image:    toolchain{program: "/usr/bin/python3", version: known("3.13")},
	find: func(h *host) (toolchain, bool) {
		program, ok := h.program("python3", "-I", "-S", "-c", "import sys; print(sys.executable)")
		if !ok {
			return toolchain{}, false
		}
		// The library is named as well, for a prefix that is too wide to show whole.
		library, _ := filepath.Glob(filepath.Join(filepath.Dir(program), "../lib/*python3*"))
		return toolchain{
			program: program, version: askVersion(program, "-V"), compiledHold: compileHold(program),
			paths: slices.Concat(h.folder(program), library, matplotlibSettings(program)),
		}, true
	},
	plan: func(b *build) {
		files, env := pythonSupport(b.pictures)
		b.files, b.env = append(b.files, files...), env
		b.run = []string{b.tools.program, argument(b.main)}
		b.unbuffered = []string{b.tools.program, "-u", argument(b.main)}
	},
	repl: func(t toolchain, _ int64) []string {
		return []string{t.program, "-u", "-B", "-c", pythonREPL}
	},
	standby:     pythonStandby,
	prompt:      pythonPrompt,
	outOfMemory: regexp.MustCompile(`(?m)^[\w.]*MemoryError\b.*\s*\z`).MatchString,
}
