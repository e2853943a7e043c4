package grader

import (
	"context"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"sparkler/vmm"
)

const (
	goOverheadMB = 16
	// goPackages holds the compiled packages that a program imports.
	goPackages = vmm.BuildDir + "/go"
	// goThreads keeps the number of threads the same on every host.
	goThreads = "GOMAXPROCS=2"
)

var golang = &language{
	id: "go", name: "Go",
	sources:  []string{".go"},
	packages: map[string]string{apt: "golang-go", dnf: "golang", pacman: "go", apk: "go", zypper: "go"},
	// The image has the standard library compiled in its usual place.
	image:       toolchain{program: "/usr/lib/go-1.24/bin/go", version: known("1.24"), debian: []string{"golang-go"}},
	find:        findGo,
	plan:        planGo,
	products:    func(*build) []string { return []string{nativeProgram} },
	outOfMemory: regexp.MustCompile(`(?m)^fatal error: (runtime: )?(out of memory|cannot allocate memory)`).MatchString,
}

func findGo(h *host) (toolchain, bool) {
	program, ok := h.program("go")
	for _, shim := range h.candidates("go") {
		if !ok {
			program, ok = realProgram(filepath.Join(h.ask(shim, "env", "GOROOT"), "bin/go"), "go")
		}
	}
	if !ok || !isExecutable(goTool(program, "compile")) || !canBeShown(program) {
		return toolchain{}, false
	}
	version, _ := os.ReadFile(filepath.Join(goRoot(program), "VERSION"))
	return toolchain{
		program: program, version: known(versionNumber.FindString(string(version))), paths: h.folder(program),
		library: &goLibrary{program: program, turn: make(chan struct{}, 1)},
	}, true
}

func goRoot(program string) string { return filepath.Dir(filepath.Dir(program)) }

func goTool(program, name string) string {
	return filepath.Join(goRoot(program), "pkg/tool/linux_"+runtime.GOARCH, name)
}

// goPackage is the files of one folder.
type goPackage struct {
	name           string
	files, imports []string
}

var goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// planGo calls the compiler and the linker itself. The go command would compile
// the standard library anew in every sandbox.
func planGo(b *build) {
	folders, module := readGoPackages(b)
	start := folders[path.Dir(b.main)]
	if start == nil {
		b.unrunnable = "There is no main.go to start the program from."
		return
	}
	linkGo(b, start, func(importPath string) *goPackage { return inModule(folders, module, importPath) })
}

func inModule(folders map[string]*goPackage, module, importPath string) *goPackage {
	if folder, ok := strings.CutPrefix(importPath, module+"/"); ok && module != "" {
		return folders[folder]
	}
	return nil
}

// linkGo plans the program that begins in start. An import for which own returns nil is taken for a standard one.
func linkGo(b *build, start *goPackage, own func(importPath string) *goPackage) {
	steps, seen := []string{"export " + goThreads + " GOROOT=" + shellWords(goRoot(b.tools.program))}, map[string]bool{}
	var standard []string
	var compile func(importPath string, p *goPackage)
	compile = func(importPath string, p *goPackage) {
		for _, name := range p.imports {
			if seen[name] {
				continue
			}
			seen[name] = true
			if imported := own(name); imported != nil {
				compile(name, imported)
			} else {
				standard = append(standard, name)
			}
		}
		archive := goPackages + "/" + importPath + ".a"
		steps = append(steps, shellWords("mkdir", "-p", path.Dir(archive)), shellWords(append([]string{
			goTool(b.tools.program, "compile"), "-p", importPath, "-complete", "-dwarf=false", "-trimpath", vmm.WorkDir,
			"-I", goPackages, "-pack", "-o", archive,
		}, p.files...)...))
	}
	compile("main", start)
	if start.name == "main" {
		steps = append(steps, shellWords(goTool(b.tools.program, "link"), "-s", "-w", "-L", goPackages, "-o", nativeProgram, goPackages+"/main.a"))
	} else {
		b.unrunnable = "A program starts in package main. Begin the file with: package main"
	}
	b.compile = []string{"/bin/sh", "-c", strings.Join(steps, " && ")}
	b.run = []string{nativeProgram}
	// Otherwise the collector lets the heap grow to twice what is in use.
	b.env = []string{goThreads, fmt.Sprintf("GOMEMLIMIT=%dMiB", heapMB(b.limits.Memory, goOverheadMB))}
	if b.tools.library != nil {
		b.fetch = func(ctx context.Context) ([]vmm.File, error) { return b.tools.library.archives(ctx, standard) }
	}
}

// readGoPackages returns a program's packages by folder, and the name that its go.mod gives it.
func readGoPackages(b *build) (folders map[string]*goPackage, module string) {
	folders = map[string]*goPackage{}
	for _, f := range b.sources {
		if found := goModule.FindStringSubmatch(f.Content); found != nil && f.Name == "go.mod" {
			module = found[1]
		}
		if !b.language.isSource(f.Name) || strings.HasSuffix(f.Name, "_test.go") && f.Name != b.main {
			continue
		}
		// The compiler will report what is wrong with the file.
		head, _ := parser.ParseFile(token.NewFileSet(), f.Name, f.Content, parser.ImportsOnly)
		folder := path.Dir(f.Name)
		if folders[folder] == nil {
			folders[folder] = &goPackage{name: head.Name.Name}
		}
		p := folders[folder]
		p.files = append(p.files, argument(f.Name))
		for _, spec := range head.Imports {
			if name, err := strconv.Unquote(spec.Path.Value); err == nil && !strings.ContainsRune(name, 0) {
				p.imports = append(p.imports, name)
			}
		}
	}
	return folders, module
}

// shellWords quotes words for /bin/sh.
func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
