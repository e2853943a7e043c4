package grader

import (
	"path/filepath"
	"slices"
	"strings"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

// javaCompiler holds javac's classes as a JVM maps them, and the warm compiler. Programs keep to the JDK's
// own archive: under another, their objects get other hash codes, and a HashSet another order.
var javaCompiler = &premade{
	name: "java-compiler", language: "java", since: [2]int{17, 0}, script: "archive.sh",
	files: []string{"premade/Compiler.java", "premade/Usual.java", "premade/Small.java"},
	words: func(t toolchain) []string { return []string{filepath.Dir(t.program)} },
}

// jvmQuickStart leaves an archive at its own address, as moving it touches all of it.
var jvmQuickStart = []string{"-XX:+UnlockDiagnosticVMOptions", "-XX:ArchiveRelocationMode=0"}

// jvmLateCompiling keeps the JVM from compiling the library code that runs only while a program starts.
// The program's own methods are compiled as early as ever.
var jvmLateCompiling = []string{
	"-XX:CompileCommand=quiet", "-XX:CompileCommand=CompileThresholdScaling,java/*.*,10.0",
	"-XX:CompileCommand=CompileThresholdScaling,jdk/*.*,10.0", "-XX:CompileCommand=CompileThresholdScaling,sun/*.*,10.0",
}

// javacBrief suits a JVM that lives for half a second: it collects no garbage and spends little on inlining.
var javacBrief = []string{
	"-XX:+IgnoreUnrecognizedVMOptions", "-Xlog:disable", "-Xms64m", "-XX:NewSize=40m", "-XX:C1MaxInlineSize=6", "-XX:C1MaxInlineLevel=2",
}

func javacFlags(folder string) []string {
	return append([]string{"-XX:SharedArchiveFile=" + folder + "/classes.jsa"}, jvmQuickStart...)
}

func javaProgram(t toolchain) string { return filepath.Join(filepath.Dir(t.program), "java") }

// isPlainJavac is false for a javac that starts from JUnit's archive.
func isPlainJavac(b *build, args []string) bool {
	return args[0] == b.tools.program && !slices.Contains(args, "-J"+archiveOptions[0])
}

// splitJavac parts the arguments of javac into its JVM's and its own.
func splitJavac(args []string) (jvm, own []string) {
	for _, arg := range args {
		if flag, ok := strings.CutPrefix(arg, "-J"); ok {
			jvm = append(jvm, flag)
		} else {
			own = append(own, arg)
		}
	}
	return jvm, own
}

// hastenJava has javac or a program start with less work.
func hastenJava(b *build, cmd *vmm.Command) {
	if cmd.Args[0] == javaProgram(b.tools) && b.tools.version() != "" && !b.tools.before(javaCompiler.since[0], 0) {
		cmd.Args = slices.Concat(cmd.Args[:1], []string{"-XX:+IgnoreUnrecognizedVMOptions"}, jvmQuickStart, jvmLateCompiling, cmd.Args[1:])
		return
	}
	if !isPlainJavac(b, cmd.Args) {
		return
	}
	folder := b.grader.premade(javaCompiler)
	if folder == "" {
		return
	}
	jvm, own := splitJavac(cmd.Args[1:])
	if b.tools.before(18, 0) {
		jvm = append(jvm, "-XX:-UseSerialGC", "-XX:+UseG1GC") // only G1 loads the archive's objects
	}
	// javac's own launcher has every module resolved anew. The class path keeps the program's files out of this JVM.
	cmd.Args = slices.Concat([]string{javaProgram(b.tools)}, javacFlags(folder), javacBrief, jvm, []string{"-cp", folder, "com.sun.tools.javac.Main"}, own)
}

// javaStandby is a compiler that has rehearsed. That costs more in all than a cold start, so it is only for a person who waits.
func javaStandby(b *build, cmd vmm.Command) (vmm.Warmth, []byte) {
	if !b.awaited || !isPlainJavac(b, cmd.Args) {
		return "", nil
	}
	folder := b.grader.premadeIfThere(javaCompiler)
	jvm, own := splitJavac(cmd.Args[1:])
	start := slices.Concat([]string{javaProgram(b.tools), "--add-opens=java.base/java.io=ALL-UNNAMED"}, javacFlags(folder), jvm)
	message := strings.Join(own, "\x00")
	if folder == "" || len(message) > wire.MaxMessage {
		return "", nil
	}
	return vmm.Standby{Args: append(start, "-Xms32m", "-cp", folder, "Compiler", folder)}.Warmth(), []byte(message)
}

// javacSaysTheSame distrusts all but success and errors in the program.
func javacSaysTheSame(_ *build, _ []string, exit vmm.Exit, output string) bool {
	return exit.Code == 0 || exit.Code == 1 && strings.Contains(output, "error: ")
}
