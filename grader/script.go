package grader

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"sparkler/grader/internal/javasource"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// Script is a program whose caller words its commands, as other runners' protocols do.
type Script struct {
	// Files lie in the working directory, which the commands may write to.
	Files map[string][]byte
	// Compile and Run are text for /bin/sh, with every toolchain on PATH. Compile
	// may be empty. It has failed if it writes to stderr, whatever its exit status.
	Compile, Run string
	Stdin        string
	// Limits are Run's. Its memory is cut to what a compiler gets, or the operator's default if that is more.
	Limits vmm.Limits
	// Keep is how many bytes of each stream are kept. The rest is dropped.
	Keep int
}

// ScriptResult is what came of a Script. Its texts are the program's own bytes.
type ScriptResult struct {
	// CompileErrors is not empty if the script ended before its Run.
	CompileErrors  string
	Stdout, Stderr string
	Exit           vmm.Exit
	// Message says in a sentence which limit or signal ended the run, if any did.
	Message string
}

// Commands are the first words of the commands that compile and start a
// language's programs. Either is nil where the language has no such tool.
type Commands struct{ Compiler, Interpreter []string }

// Commands returns a language's tools, as a sandbox sees them.
func (g *Grader) Commands(id string) (Commands, error) {
	l, tools, err := g.toolchain(id)
	switch {
	case err != nil:
		return Commands{}, err
	case l == c, l == cpp, l == golang, l == rust:
		return Commands{Compiler: []string{tools.program}}, nil
	case l != java:
		return Commands{Interpreter: []string{tools.program}}, nil
	}
	compiler := []string{tools.program, fmt.Sprintf("-J-Xmx%dm", heapMB(compileMemory, javacOverheadMB)), "-J-XX:TieredStopAtLevel=1"}
	for _, flag := range jvmFlags {
		compiler = append(compiler, "-J"+flag)
	}
	return Commands{compiler, append([]string{path.Join(path.Dir(tools.program), "java")}, jvmFlags...)}, nil
}

// PublicClass returns the name that javac demands for a file of Java, or "" if any will do.
func PublicClass(source string) string { return javasource.Read(source, "Main").Public }

// RunScript runs a script in a sandbox of its own, taking turns for a core as grading does.
func (g *Grader) RunScript(ctx context.Context, owner string, priority pool.Priority, script Script) (ScriptResult, error) {
	if len(script.Stdin) > MaxStdin {
		return ScriptResult{}, inputErrorf("the input is larger than the limit of %s", size(MaxStdin))
	}
	building, limits := compileLimits(g.limits(vmm.Limits{})), g.limits(script.Limits)
	limits.Memory = min(limits.Memory, building.Memory)
	lease, err := g.config.Pool.Take(ctx, pool.Request{Owner: owner, Priority: priority, Spec: vmm.SpecFor(building)})
	if err != nil {
		return ScriptResult{}, err
	}
	defer lease.Release()
	var files []vmm.File
	for name, data := range script.Files {
		files = append(files, vmm.File{Path: vmm.WorkDir + "/" + name, Data: data})
	}
	if err := lease.WriteFiles(ctx, files); err != nil {
		return ScriptResult{}, fmt.Errorf("writing the program's files: %w", err)
	}
	done, err := lease.Core(ctx)
	if err != nil {
		return ScriptResult{}, err
	}
	defer done()

	if script.Compile != "" {
		built, err := g.shell(ctx, lease.Sandbox, script.Compile, vmm.Command{Limits: building}, "", maxCompileText)
		if built.Exit.Limit != "" {
			built.Stderr = endLine(built.Stderr) + "The compiler " + limitReason(built.Exit.Limit, building) + ".\n"
		}
		if err != nil || built.Stderr != "" {
			return ScriptResult{CompileErrors: built.Stderr}, err
		}
	}
	return g.shell(ctx, lease.Sandbox, script.Run, vmm.Command{Limits: limits, Last: true}, script.Stdin, script.Keep)
}

func (g *Grader) shell(ctx context.Context, sandbox *vmm.Sandbox, text string, cmd vmm.Command, stdin string, keep int) (ScriptResult, error) {
	stdout, stderr := &firstBytes{room: keep}, &firstBytes{room: keep}
	cmd.Args, cmd.Env = []string{"/bin/sh", "-c", text}, []string{"PATH=" + g.config.Toolchains.searchPath()}
	cmd.Stdout, cmd.Stderr = stdout, stderr
	exit, err := sandbox.Run(ctx, cmd, []byte(stdin))
	if err != nil {
		return ScriptResult{}, fmt.Errorf("running a script: %w", err)
	}
	if exit.Starved {
		return ScriptResult{}, fmt.Errorf("%w: %w", pool.ErrBusy, errStarved)
	}
	message := new(language).outcome(exit, cmd.Limits, "").Message
	return ScriptResult{Stdout: stdout.kept.String(), Stderr: stderr.kept.String(), Exit: exit, Message: message}, nil
}

// searchPath lets a program in one language start the tools of another.
func (t Toolchains) searchPath() string {
	folders := []string{"/usr/local/bin", "/usr/bin", "/bin"}
	for _, l := range languages {
		if found, ok := t.found[l.id]; ok && !slices.Contains(folders, path.Dir(found.program)) {
			folders = slices.Insert(folders, 0, path.Dir(found.program))
		}
	}
	return strings.Join(folders, ":")
}

// firstBytes keeps the start of what is written to it.
type firstBytes struct {
	room int
	kept bytes.Buffer
}

func (f *firstBytes) Write(p []byte) (int, error) {
	f.kept.Write(p[:min(len(p), f.room-f.kept.Len())])
	return len(p), nil
}
