package grader

import (
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"

	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/wire"
)

//go:embed guest/standby.js
var nodeWaiting []byte

// noRehash keeps the seed of V8's own hash tables as the snapshot has it, which no program can see.
const noRehash = "--no-rehash-snapshot"

// nodeSnapshot has the modules that printing needs. Node would compile them at each start, since V8
// refuses the compiled ones that Node comes with once any flag is set, and a memory limit takes one.
var nodeSnapshot = &premade{
	name: "javascript-snapshot", language: "javascript", since: [2]int{20, 12}, script: "snapshot.sh",
	files: []string{"premade/snapshot.js", "premade/probe.js"},
	words: func(t toolchain) []string { return []string{t.program, noRehash} },
}

// hastenNode starts a program from the snapshot.
func hastenNode(b *build, cmd *vmm.Command) {
	at := slices.Index(cmd.Args, nodeStreamsPath) - 1 // at --require
	if cmd.Args[0] != b.tools.program || at < 1 {
		return
	}
	if folder := b.grader.premade(nodeSnapshot); folder != "" {
		cmd.Args = slices.Concat(cmd.Args[:at], []string{noRehash, "--snapshot-blob", folder + "/node.blob"}, cmd.Args[at:])
	}
}

// readsAge finds the ways in which a program could tell that its process began before it did. A timer
// that it keeps is one: printed, that shows the age, and a number that counts what Node has done so far.
var readsAge = regexp.MustCompile(`performance|perf_hooks|uptime|timeStamp|(cpu|Cpu|resource)Usage|process\.report|` +
	`async_hooks|([=(,:+]|\$\{|return)\s*set(Timeout|Interval|Immediate)\b`)

// nodeStandby is a Node that has started, for a Run. A test would gain nothing in all, since each needs its own.
func nodeStandby(b *build, cmd vmm.Command) (vmm.Warmth, []byte) {
	if cmd.Isolated || b.main == "" || !slices.Equal(cmd.Args, b.run) || !slices.Contains(b.run, nodeStreamsPath) ||
		slices.ContainsFunc(b.sources, func(f exercises.File) bool { return readsAge.MatchString(f.Content) }) {
		return "", nil
	}
	at := slices.Index(b.run, nodeStreamsPath) + 1
	message, _ := json.Marshal(b.run[at:]) // it holds only strings
	return vmm.Standby{
		Args: append(slices.Clone(b.run[:at]), exercises.MainFile(b.language.id)), Env: cmd.Env,
		Files: []wire.File{{Path: nodeStreamsPath, Data: slices.Concat(nodeStreams, nodeWaiting)}},
		Stack: cmd.Limits.Stack, Terminal: cmd.Terminal != nil, Await: true,
	}.Warmth(), message
}
