package grader

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	//go:embed guest/streams.js
	nodeStreams []byte
	//go:embed guest/repl.js
	nodeREPL string
)

const (
	nodeOverheadMB  = 48
	nodeStreamsPath = vmm.BuildDir + "/streams.cjs"
	nodePackageFile = "package.json"
)

var moduleSyntax = regexp.MustCompile(`(?m)^(import(\s+\w|\s*[{*"'])|export\s|await\s|(const|let|var)\s[^=]*=\s*await\s)`)

var javascript = &language{
	id: "javascript", name: "JavaScript",
	sources:  []string{".js", ".mjs", ".cjs"},
	packages: map[string]string{apt: "nodejs", dnf: "nodejs", pacman: "nodejs", apk: "nodejs", zypper: "nodejs-default"},
	image:    toolchain{program: "/usr/bin/node", version: known("20.19")},
	find: func(h *host) (toolchain, bool) {
		program, ok := h.program("node", "-p", "process.execPath")
		if !ok {
			return toolchain{}, false
		}
		return toolchain{program: program, version: askVersion(program, "--version"), paths: h.folder(program)}, true
	},
	plan: func(b *build) {
		b.files = append(b.files, vmm.File{Path: nodeStreamsPath, Data: nodeStreams})
		if needsModuleType(b) {
			b.files = append(b.files, vmm.File{Path: vmm.WorkDir + "/" + nodePackageFile, Data: []byte(`{"type":"module"}`)})
		}
		b.run = []string{b.tools.program, nodeHeap(b.limits.Memory), "--require", nodeStreamsPath, argument(b.main)}
		if b.limits.Stack > 0 {
			// Some is left over, so that running out is an exception and not a crash.
			b.run = slices.Insert(b.run, 1, fmt.Sprintf("--stack-size=%d", min(b.limits.Stack, 1024*vmm.MB)>>10*7/8))
		}
	},
	repl: func(t toolchain, memory int64) []string {
		return []string{t.program, nodeHeap(memory), "--no-warnings", "--eval", nodeREPL, "--"}
	},
	hasten:      hastenNode,
	standby:     nodeStandby,
	prompt:      nodePrompt,
	outOfMemory: regexp.MustCompile(`(?m)JavaScript heap out of memory|^# Fatal (process |javascript )?(OOM|out of memory)|^RangeError: Array buffer allocation failed`).MatchString,
}

func nodeHeap(memory int64) string {
	return fmt.Sprintf("--max-old-space-size=%d", heapMB(memory, nodeOverheadMB))
}

// needsModuleType reports whether the program is an ES module and this Node is
// too old to notice by itself.
func needsModuleType(b *build) bool {
	if slices.ContainsFunc(b.sources, func(f exercises.File) bool { return f.Name == nodePackageFile }) {
		return false
	}
	isModule := slices.ContainsFunc(b.sources, func(f exercises.File) bool {
		return f.Name == b.main && moduleSyntax.MatchString(f.Content)
	})
	return isModule && (b.tools.before(20, 19) || !b.tools.before(21, 0) && b.tools.before(22, 7))
}
