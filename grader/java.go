package grader

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sparkler/grader/internal/javasource"
	"sparkler/vmm"
)

const (
	jvmOverheadMB   = 40
	javacOverheadMB = 160
	jvmMaxStackMB   = 1024
	javaClasses     = vmm.BuildDir + "/classes"
)

// jvmFlags keep the number of threads the same on every host, and all text UTF-8.
var jvmFlags = []string{
	"-XX:+UseSerialGC", "-XX:ActiveProcessorCount=2", "-XX:-UsePerfData",
	"-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dstderr.encoding=UTF-8",
	"-Dsun.stdout.encoding=UTF-8", "-Dsun.stderr.encoding=UTF-8",
}

var java = &language{
	id: "java", name: "Java",
	sources: []string{".java"},
	packages: map[string]string{
		apt: "default-jdk-headless", dnf: "java-devel", pacman: "jdk-openjdk", apk: "openjdk21-jdk", zypper: "java-devel",
	},
	image:  toolchain{program: "/usr/bin/javac", version: known("21")},
	find:   findJDK,
	plan:   planJava,
	hasten: hastenJava, standby: javaStandby, saysTheSame: javacSaysTheSame,
	products:    func(*build) []string { return []string{javaClasses + "/"} },
	repl:        javaREPL,
	prompt:      javaPrompt,
	outOfMemory: regexp.MustCompile(`(?m)^(Exception.*|Caused by: )java\.lang\.OutOfMemoryError`).MatchString,
}

func planJava(b *build) {
	b.compile = []string{b.tools.program}
	heap := fmt.Sprintf("-Xmx%dm", heapMB(compileLimits(b.limits).Memory, javacOverheadMB))
	for _, flag := range append([]string{heap, "-XX:TieredStopAtLevel=1"}, jvmFlags...) {
		b.compile = append(b.compile, "-J"+flag)
	}
	b.compile = append(b.compile, "-encoding", "UTF-8", "-g", "-proc:none", "-Xmaxerrs", "20", "-cp", javaClasses, "-d", javaClasses)

	var start javasource.Main
	var inMainFile bool
	for i, f := range b.sources {
		if !b.language.isSource(f.Name) {
			continue
		}
		name := strings.TrimSuffix(path.Base(f.Name), ".java")
		outline := javasource.Read(f.Content, name)
		source := argument(f.Name)
		if outline.Public != "" && outline.Public != name {
			// javac insists that a file is named for its public class.
			source = fmt.Sprintf("%s/renamed/%d/%s.java", vmm.BuildDir, i, outline.Public)
			b.files = append(b.files, vmm.File{Path: source, Data: []byte(f.Content)})
			b.renamed = append(b.renamed, source, f.Name)
		}
		b.compile = append(b.compile, source)
		if found := outline.Main; found.Class != "" && !inMainFile && (f.Name == b.main || found.Rank > start.Rank) {
			start, inMainFile = found, f.Name == b.main
		}
	}
	if start.Class == "" {
		b.unrunnable = "No class has a main method. Add: public static void main(String[] args)"
	}

	// A small young generation lets one array take most of the heap.
	b.run = slices.Concat([]string{javaProgram(b.tools)}, jvmFlags, []string{
		fmt.Sprintf("-Xmx%dm", heapMB(b.limits.Memory, jvmOverheadMB)), "-XX:NewRatio=7",
	})
	if b.limits.Stack > 0 {
		b.run = append(b.run, fmt.Sprintf("-Xss%dm", min(b.limits.Stack/vmm.MB, jvmMaxStackMB)))
	}
	b.run = append(b.run, "-cp", javaClasses+":.", start.Class)
}

var jdkVersion = regexp.MustCompile(`(?m)^JAVA_VERSION="([^"]*)"`)

// findJDK reads what it needs from the JDK's files, as starting a JVM is slow.
func findJDK(h *host) (toolchain, bool) {
	javac, ok := h.program("javac")
	if !ok && h.javaHome != "" {
		javac, ok = realProgram(filepath.Join(h.javaHome, "bin/javac"), "javac")
	}
	if !ok {
		return toolchain{}, false
	}
	home := filepath.Dir(filepath.Dir(javac))
	var version string
	if release, err := os.ReadFile(filepath.Join(home, "release")); err == nil {
		if match := jdkVersion.FindSubmatch(release); match != nil {
			version = string(match[1])
		}
	}
	return toolchain{program: javac, version: known(version), paths: append(h.folder(javac), jdkSettings(home)...)}, true
}

// jdkSettings lists the folders of /etc that a distribution's JDK links into.
func jdkSettings(home string) []string {
	var folders []string
	for _, part := range []string{"conf", "lib"} {
		// A part that cannot be read has no links to follow.
		_ = filepath.WalkDir(filepath.Join(home, part), func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.Type()&fs.ModeSymlink == 0 {
				return err
			}
			if target, err := filepath.EvalSymlinks(name); err == nil && strings.HasPrefix(target, "/etc/java") {
				folders = append(folders, "/etc/"+strings.Split(target, "/")[2])
			}
			return nil
		})
	}
	return folders
}
