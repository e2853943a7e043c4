package grader

import (
	"context"
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"sparkler/exercises"
	"sparkler/vmm"
)

var (
	//go:embed guest/lent.sh
	lentScript string
	//go:embed guest/lent_shell.sh
	lentShell string
)

const (
	// MaxArgument is the most bytes in one argument of a command, a little under the kernel's limit.
	MaxArgument = 120 << 10
	lentTools   = vmm.BuildDir + "/bin"
)

var languageAliases = map[string]string{
	"": "python", "python3": "python", "py": "python", "js": "javascript", "node": "javascript", "nodejs": "javascript",
	"sh": "bash", "shell": "bash", "c++": "cpp", "golang": "go",
}

// Lent words the commands for a sandbox that its user keeps and fills. Starting them is left to the caller.
type Lent struct {
	Grader  *Grader
	Sandbox *vmm.Sandbox
	Shared  *Shared
	Limits  vmm.Limits
	// OwnRoot says that the root is not the usual one, so that its programs are found on its own PATH.
	OwnRoot bool
}

// Snippet is a piece of code that is ready to start, unless it did not compile.
type Snippet struct {
	Args, Env []string
	// Said is what the compiler said.
	Said string
	// Litter lists what to remove when it has ended.
	Litter []string
}

// SnippetLanguage returns the id of a language by any of its names. Beside the usual ones, there is bash.
func SnippetLanguage(name string) (id string, err error) {
	if id = strings.ToLower(name); languageAliases[id] != "" {
		id = languageAliases[id]
	}
	if _, err := languageByID(id); err != nil && id != "bash" {
		return "", inputErrorf("%v, bash", err)
	}
	return id, nil
}

// Furnish adds the command "python", which many systems lack.
func (l Lent) Furnish(ctx context.Context) error {
	return l.Sandbox.WriteFiles(ctx, []vmm.File{{Path: lentTools + "/python", Data: []byte("#!/bin/sh\nexec python3 \"$@\"\n"), Executable: true}})
}

func (l Lent) env() []string {
	if l.OwnRoot {
		return nil
	}
	// numpy would start a thread for each of the host's cores, past the limit on threads.
	return []string{"PATH=" + l.Grader.config.Toolchains.searchPath() + ":" + lentTools, "OPENBLAS_NUM_THREADS=1", "OMP_NUM_THREADS=1"}
}

func (l Lent) interpreter(of *language, name string) (string, error) {
	if l.OwnRoot {
		return name, nil
	}
	_, tools, err := l.Grader.toolchain(of.id)
	return tools.program, err
}

// Command runs args in a folder. If they leave programs running, those go on, and the exit status is reported under mark.
func (l Lent) Command(mark, dir string, args, env []string) vmm.Command {
	return vmm.Command{Args: slices.Concat([]string{"/bin/sh", "-c", lentScript, "sh", mark, dir}, args), Env: slices.Concat(l.env(), env), Limits: l.Limits}
}

// Shell returns the command of a shell for a terminal emulator.
func (l Lent) Shell(dir string, env []string, window vmm.Window) vmm.Command {
	b := build{run: []string{"/bin/sh", "-c", lentShell, "sh", dir}, env: slices.Concat(l.env(), env), limits: l.Limits}
	command := b.consoleCommand(true)
	// Waiting for a person costs it nothing anyway, as its limits leave time to the caller.
	command.Terminal, command.Input = new(sensible(window)), vmm.Piped
	return command
}

// Prepare makes a Snippet of code, in files of its own under name. Args is nil if it did not compile.
// Only one call at a time may be for a language that NeedsCompiler.
func (l Lent) Prepare(ctx context.Context, language, code, name string) (s Snippet, err error) {
	folder := vmm.WorkDir + "/" + name
	var files, shared []vmm.File
	inFile := func(base string) string {
		files, s.Litter = append(files, vmm.File{Path: folder + "/" + base, Data: []byte(code)}), []string{folder}
		return folder + "/" + base
	}
	// Code that is given as an argument finds its neighbours from the working directory.
	fits := len(code) <= MaxArgument && !strings.Contains(code, "\x00")
	var program string
	switch {
	case language == "bash" && fits:
		s.Args = []string{"bash", "-c", "--", code}
	case language == "bash":
		s.Args = []string{"bash", inFile("main.sh")}
	case language == python.id:
		shared, s.Env = pythonSupport(false)
		s.Env = append(s.Env, "PYTHONPATH="+pythonSiteDir+":.")
		program, err = l.interpreter(python, "python3")
		s.Args = []string{program, "-u", inFile("main.py")}
	case language == javascript.id:
		program, err = l.interpreter(javascript, "node")
		s.Args, shared = []string{program, nodeHeap(l.Limits.Memory), "--require", nodeStreamsPath}, []vmm.File{{Path: nodeStreamsPath, Data: nodeStreams}}
		kind, base := "commonjs", "main.cjs"
		if moduleSyntax.MatchString(code) {
			kind, base = "module", "main.mjs"
		}
		if fits {
			s.Args = append(s.Args, "--input-type="+kind, "--eval", " "+code)
		} else {
			s.Args = append(s.Args, inFile(base))
		}
	default:
		return l.compile(ctx, language, code, name)
	}
	if err == nil {
		err = l.share(ctx, shared)
	}
	if err == nil && len(files) > 0 {
		err = l.Sandbox.WriteFiles(ctx, files)
	}
	return s, err
}

// Shared remembers which of Sparkler's own files a sandbox has. The zero value is ready for use.
type Shared struct {
	mu      sync.Mutex
	written map[string]bool
}

// share writes each file only once, since a program may be reading it.
func (l Lent) share(ctx context.Context, files []vmm.File) error {
	s := l.Shared
	s.mu.Lock()
	defer s.mu.Unlock()
	files = slices.DeleteFunc(slices.Clone(files), func(f vmm.File) bool { return s.written[f.Path] })
	if len(files) == 0 {
		return nil
	}
	if err := l.Sandbox.WriteFiles(ctx, files); err != nil {
		return err
	}
	if s.written == nil {
		s.written = map[string]bool{}
	}
	for _, f := range files {
		s.written[f.Path] = true
	}
	return nil
}

// NeedsCompiler reports whether Prepare compiles a language.
func NeedsCompiler(language string) bool {
	return language != "bash" && language != python.id && language != javascript.id
}

// compile builds in the usual places, and then moves the result out of the next build's way.
func (l Lent) compile(ctx context.Context, language, code, name string) (Snippet, error) {
	main := exercises.MainFile(language)
	b, err := l.Grader.plan(Program{Language: language, Files: []exercises.File{{Name: main, Content: code}}, Limits: l.Limits})
	if err != nil {
		return Snippet{}, err
	}
	if err := l.Sandbox.Remove(ctx, javaClasses); err != nil {
		return Snippet{}, err
	}
	if err := b.install(ctx, l.Sandbox); err != nil {
		return Snippet{}, err
	}
	built, err := b.compileIn(ctx, l.Sandbox)
	if err != nil || !built.ok {
		return Snippet{Said: built.output}, err
	}
	folder := vmm.BuildDir + "/" + name
	s := Snippet{Args: slices.Clone(b.command(vmm.Typed).Args), Env: b.env, Said: built.output, Litter: []string{folder}}
	for i, arg := range s.Args {
		places := strings.Split(arg, ":")
		if at := slices.IndexFunc(places, func(p string) bool { return p == nativeProgram || p == javaClasses }); at >= 0 {
			from := places[at]
			places[at] = folder + "/" + path.Base(from)
			s.Args[i] = strings.Join(places, ":")
			return s, l.Sandbox.Move(ctx, from, places[at])
		}
	}
	return s, nil
}

// OutcomeOf reads the exit of a command under limits.
func OutcomeOf(exit vmm.Exit, limits vmm.Limits) Outcome {
	return new(language).outcome(exit, limits, "")
}
