package grader

import (
	_ "embed"
	"path/filepath"
	"slices"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	//go:embed guest/prompt.py
	pythonPromptScript string
	//go:embed guest/prompt.js
	nodePromptScript string
	//go:embed guest/shell.sh
	shellScript string
	//go:embed guest/shellrc.sh
	shellSettings []byte
)

const (
	// homeDir is the home of every process in a sandbox.
	homeDir           = "/tmp"
	shellSettingsPath = homeDir + "/.shellrc"
)

// planPrompt turns b from a run of the program into a REPL or a shell beside its files.
func (b *build) planPrompt(t Terminal) error {
	b.compile, b.unrunnable = nil, ""
	if t.Mode == ShellMode {
		b.leaveRoomToCompile()
		// A command that forks too much should fail, and leave the shell standing.
		b.limits.RefuseForks = true
		b.files = append(b.files, vmm.File{Path: shellSettingsPath, Data: shellSettings})
		b.run = []string{"/bin/sh", "-c", shellScript, "shell", shellSettingsPath, filepath.Dir(b.tools.program)}
		return nil
	}
	if b.language.prompt == nil {
		return inputErrorf("there is no REPL for %s", b.language.name)
	}
	var load []string
	if t.Load != "" {
		if !b.language.isSource(t.Load) || !slices.ContainsFunc(b.sources, func(f exercises.File) bool { return f.Name == t.Load }) {
			return inputErrorf("the program has no %s file named %.80q to load", b.language.name, t.Load)
		}
		load = []string{t.Load}
	}
	b.language.prompt(b, load)
	return nil
}

func (b *build) leaveRoomToCompile() {
	room := compileLimits(b.limits)
	b.limits.Memory, b.limits.Processes = room.Memory, max(room.Processes, b.limits.Processes)
}

func pythonPrompt(b *build, load []string) {
	b.run = append([]string{b.tools.program, "-c", pythonPromptScript}, load...)
}

func nodePrompt(b *build, load []string) {
	b.run = append([]string{b.tools.program, nodeHeap(b.limits.Memory), "--no-warnings", "--eval", nodePromptScript, "--"}, load...)
}
