package grader

import (
	_ "embed"
	"fmt"
	"path/filepath"
	"slices"
)

var (
	//go:embed guest/Repl.java
	javaREPLSource string
	//go:embed guest/source.sh
	sourceScript string
)

// jshellHeapMB is the heap of jshell itself, which holds a compiler.
const jshellHeapMB = 192

// javaPrompt is jshell, whose code runs in a second JVM with the program's memory.
// It loads the other source files as well, since a class cannot import them.
func javaPrompt(b *build, load []string) {
	b.run = []string{
		filepath.Join(filepath.Dir(b.tools.program), "jshell"),
		fmt.Sprintf("-J-Xmx%dm", jshellHeapMB), fmt.Sprintf("-R-Xmx%dm", heapMB(b.limits.Memory, jvmOverheadMB)),
		"-J-XX:TieredStopAtLevel=1", "-J-Duser.home=" + homeDir, "-J-Djava.util.logging.config.file=/dev/null",
		// The usual five seconds for the second JVM to answer are too few on a busy server.
		"--execution", "jdi:hostname(127.0.0.1),timeout(60000)",
	}
	for _, flag := range jvmFlags {
		b.run = append(b.run, "-J"+flag, "-R"+flag)
	}
	b.leaveRoomToCompile()
	for _, f := range b.sources {
		if len(load) > 0 && f.Name != load[0] && b.language.isSource(f.Name) {
			b.run = append(b.run, f.Name)
		}
	}
	b.run = append(b.run, load...)
}

// javaREPL is jshell's engine behind the protocol of interpreter.go, in one JVM.
func javaREPL(t toolchain, memory int64) []string {
	const source = homeDir + "/.Repl.java"
	return slices.Concat(
		[]string{"/bin/sh", "-c", sourceScript, "repl", source, javaREPLSource, filepath.Join(filepath.Dir(t.program), "java")},
		jvmFlags, []string{fmt.Sprintf("-Xmx%dm", heapMB(memory, javacOverheadMB)), "-XX:TieredStopAtLevel=1", source},
	)
}
