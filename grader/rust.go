package grader

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

var rust = &language{
	id: "rust", name: "Rust",
	sources:     []string{".rs"},
	packages:    map[string]string{apt: "rustc gcc", dnf: "rust gcc", pacman: "rust gcc", apk: "rust build-base", zypper: "rust gcc"},
	image:       toolchain{program: "/usr/bin/rustc", version: known("1.85"), debian: []string{"rustc"}},
	find:        findRust,
	plan:        planRust,
	products:    namedOutput,
	outOfMemory: regexp.MustCompile(`(?m)^memory allocation of \d+ bytes failed`).MatchString,
}

var rustupDefault = regexp.MustCompile(`(?m)^default_toolchain *= *"([^"/]+)"`)

func findRust(h *host) (toolchain, bool) {
	program, ok := h.program("rustc")
	for _, proxy := range h.candidates("rustc") {
		if ok {
			break
		}
		// Every command looks for toolchains, and asking rustup would slow them all.
		home := cmp.Or(h.rustupHome, filepath.Join(h.home, ".rustup"))
		settings, _ := os.ReadFile(filepath.Join(home, "settings.toml"))
		if found := rustupDefault.FindSubmatch(settings); found != nil {
			program, ok = realProgram(filepath.Join(home, "toolchains", string(found[1]), "bin/rustc"), "rustc")
		}
		if !ok {
			program, ok = realProgram(filepath.Join(h.ask(proxy, "--print", "sysroot"), "bin/rustc"), "rustc")
		}
	}
	// rustc leaves linking to the C compiler.
	if !ok || len(h.candidates("cc")) == 0 || !canBeShown(program) {
		return toolchain{}, false
	}
	return toolchain{program: program, version: askVersion(program, "--version"), paths: h.folder(program)}, true
}

// planRust builds as cargo does by default. Overflow panics in the optimised build too.
func planRust(b *build) {
	if b.main == "" {
		return
	}
	with := func(b *build, program string, options ...string) {
		b.run, b.compile = []string{program}, slices.Concat([]string{
			b.tools.program, "--edition", "2021", "--crate-name", "main", "--color", "never",
			"-C", "codegen-units=1", "-C", "strip=debuginfo", "-C", "overflow-checks=on", "-o", program,
		}, options, []string{argument(b.main)})
	}
	fast := *b
	with(&fast, nativeProgram+"-optimised", "-O")
	b.optimise = &fast
	with(b, nativeProgram)
}
