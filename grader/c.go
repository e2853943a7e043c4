package grader

import (
	"path"
	"slices"
	"strings"

	"sparkler/vmm"
)

const nativeProgram = vmm.BuildDir + "/main"

var c = &language{
	id: "c", name: "C",
	sources: []string{".c"}, headers: []string{".h"},
	packages: map[string]string{apt: "gcc libc6-dev", dnf: "gcc", pacman: "gcc", apk: "build-base", zypper: "gcc"},
	image:    toolchain{program: "/usr/bin/gcc", version: known("14"), linker: imageLinker},
	find:     findGCC("gcc"),
	plan:     func(b *build) { planNative(b, "-std=gnu17") },
	hasten:   hastenNative, saysTheSame: nativeSaysTheSame, products: namedOutput,
}

func findGCC(name string) func(*host) (toolchain, bool) {
	return func(h *host) (toolchain, bool) {
		program, ok := h.program(name)
		if !ok {
			return toolchain{}, false
		}
		t := toolchain{program: program, version: askVersion(program, "-dumpfullversion", "-dumpversion"), paths: h.folder(program)}
		t.linker = func() []string { return findLinker(t) }
		return t, true
	}
}

// planNative builds without optimising, as a student does by default: an
// optimiser turns mistakes such as a missing return into other behaviour.
func planNative(b *build, standard string, further ...string) {
	b.files = append(b.files, sectionOrder)
	fast := *b
	fast.native(nativeProgram+"-optimised", nativeCompiler(b.tools, standard, true), further)
	b.optimise = &fast
	b.native(nativeProgram, nativeCompiler(b.tools, standard, false), further)
}

// nativeCompiler returns a compiler's command up to its output.
func nativeCompiler(t toolchain, standard string, optimised bool) []string {
	command := []string{t.program, standard}
	if optimised {
		// It may otherwise delete a loop that never ends, or that ends only by overflow.
		if command = append(command, "-O2", "-fwrapv"); !t.before(10, 0) {
			command = append(command, "-fno-finite-loops")
		}
	}
	// A plain char is signed on students' machines, but not on an Arm server.
	return append(command, "-fsigned-char", "-pipe", "-pthread", "-fmax-errors=20", "-fdiagnostics-color=never", "-iquote", ".")
}

// native compiles every source file, and those with the further extensions, into program.
func (b *build) native(program string, compiler, further []string) {
	b.compile = append(compiler, "-o", program)
	included := includedFiles(b)
	for _, f := range b.sources {
		isUnit := b.language.isSource(f.Name) || slices.Contains(further, path.Ext(f.Name))
		if isUnit && (f.Name == b.main || !included[f.Name]) {
			b.compile = append(b.compile, argument(f.Name))
		}
	}
	b.compile = append(b.compile, "-lm")

	b.run = []string{program}
	if b.stdbuf != "" {
		// Lines are flushed as on a terminal, so a crash or a limit loses none.
		b.run = []string{b.stdbuf, "-oL", program}
		b.unbuffered = []string{b.stdbuf, "-o0", program}
	}
}

// includedFiles finds the files that others #include. A source file among them
// would be defined twice if it were also compiled by itself.
func includedFiles(b *build) map[string]bool {
	included := map[string]bool{}
	for _, f := range b.sources {
		for line := range strings.Lines(f.Content) {
			if rest, ok := strings.CutPrefix(strings.TrimSpace(line), "#include"); ok {
				if quoted := strings.Split(strings.TrimSpace(rest), `"`); len(quoted) > 2 && quoted[0] == "" {
					included[path.Join(path.Dir(f.Name), quoted[1])] = true
				}
			}
		}
	}
	return included
}
