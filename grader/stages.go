package grader

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"sparkler/vmm"
	"sparkler/vmm/pool"
)

// Staged is a program whose caller reports its compiling and each of its runs apart, as other runners' protocols do.
type Staged struct {
	// Program's memory is cut to what a compiler gets, or the operator's default if that is more.
	Program Program
	// Compile and Run are the commands of a Program that has no language. Compile may be nil.
	Compile, Run []string
	// Beside are further files, with paths relative to the working directory. No compiler is told of them.
	Beside []vmm.File
	// CompilerOptions and Args go at the end of the two commands.
	CompilerOptions, Args []string
	// CompileLimits can lower a compiler's time and memory.
	CompileLimits vmm.Limits
	// MaxFile, if not zero, is the most bytes that a run may write to one file.
	MaxFile int64
	// MergeStreams sends a run's stderr to its stdout.
	MergeStreams bool
}

// Stages is a Staged program in its own sandbox.
type Stages struct {
	staged   Staged
	build    *build
	building vmm.Limits
	path     string
	lease    *pool.Lease
}

// Ending is how a stage ended.
type Ending struct {
	vmm.Exit
	// Message says in a sentence which limit or signal ended it, if any did.
	Message string
}

// OK reports whether the stage exited with 0 within its limits.
func (e Ending) OK() bool { return e.Code == 0 && e.Limit == "" }

// Stage takes a sandbox and writes the program there. It takes turns as grading does, at the
// lowest priority, so that no caller crowds out a class. The caller must Close the result.
func (g *Grader) Stage(ctx context.Context, owner string, staged Staged) (*Stages, error) {
	s := &Stages{staged: staged, building: compileLimits(g.limits(vmm.Limits{})), path: "PATH=" + g.config.Toolchains.searchPath()}
	spec, program := vmm.SpecFor(s.building), staged.Program
	program.Limits.Memory = min(program.Limits.Memory, s.building.Memory)
	if strings.ContainsRune(strings.Join(slices.Concat(staged.CompilerOptions, staged.Args), ""), 0) {
		return nil, InputError("an argument cannot hold a zero byte")
	}
	var err error
	if program.Language == "" {
		s.build = &build{compile: staged.Compile, run: staged.Run, limits: g.limits(program.Limits)}
	} else if s.build, err = g.plan(program); err != nil {
		return nil, err
	}
	lower := staged.CompileLimits
	s.building.CPU, s.building.Wall = cmp.Or(lower.CPU, s.building.CPU), cmp.Or(lower.Wall, s.building.Wall)
	s.building.Memory = min(cmp.Or(lower.Memory, s.building.Memory), s.building.Memory)

	own, err := s.build.allFiles(ctx)
	if err != nil {
		return nil, err
	}
	files := slices.Clone(staged.Beside)
	for i := range files {
		files[i].Path = vmm.WorkDir + "/" + files[i].Path
	}
	if s.lease, err = g.config.Pool.Take(ctx, pool.Request{Owner: owner, Priority: pool.API, Spec: spec}); err != nil {
		return nil, err
	}
	if err := s.lease.WriteFiles(ctx, append(files, own...)); err != nil {
		s.Close()
		return nil, fmt.Errorf("writing the program's files: %w", err)
	}
	return s, nil
}

// Close gives the sandbox back.
func (s *Stages) Close() { s.lease.Release() }

// Compiles reports whether the program has to be compiled.
func (s *Stages) Compiles() bool { return s.build.compile != nil || s.build.unrunnable != "" }

// Compile runs the compiler. A program with nowhere to start does not compile.
func (s *Stages) Compile(ctx context.Context, stdout, stderr io.Writer) (end Ending, err error) {
	if b := s.build; b.compile != nil {
		own := slices.Clone(b.compile)
		// rustc refuses a second edition.
		if at := slices.Index(own, "--edition"); at >= 0 && slices.ContainsFunc(s.staged.CompilerOptions, isEdition) {
			own = slices.Delete(own, at, at+2)
		}
		cmd := vmm.Command{Args: append(own, s.staged.CompilerOptions...), Env: []string{s.path}, Limits: s.building, Stdout: stdout, Stderr: stderr}
		end, err = s.onCore(ctx, cmd, nil)
		end.Message = strings.Replace(end.Message, "The program", "The compiler", 1)
	}
	if err == nil && end.OK() && s.build.unrunnable != "" {
		end.Code = 1
		_, err = io.WriteString(stderr, s.build.unrunnable+"\n")
	}
	return end, err
}

func isEdition(option string) bool { return strings.HasPrefix(option, "--edition") }

// Run runs the program once. Unless it is the last run, it leaves nothing for the next.
func (s *Stages) Run(ctx context.Context, stdin []byte, stdout, stderr io.Writer, last bool) (Ending, error) {
	cmd := s.command(vmm.Piped, stdout, stderr)
	cmd.Isolated, cmd.Last = !last, last
	return s.onCore(ctx, cmd, stdin)
}

// Converse is a last Run with a person at the other end. Waiting for them uses up no time, and holds no core.
func (s *Stages) Converse(ctx context.Context, input <-chan []byte, signals <-chan syscall.Signal, stdout, stderr io.Writer) (Ending, error) {
	cmd := s.command(vmm.Typed, stdout, stderr)
	cmd.Last = true
	process, err := s.lease.Start(ctx, cmd)
	if err != nil {
		return stageEnded(vmm.Exit{}, cmd, err)
	}
	typed := make(chan struct{})
	defer func() { <-typed }()
	go func() {
		defer close(typed)
		for {
			select {
			case text := <-input:
				_, _ = process.Write(text) // A program need not read its input.
			case <-process.Done():
				return
			}
		}
	}()
	for {
		select {
		case signal := <-signals:
			_ = process.Signal(ctx, signal) // If the sandbox has failed, Wait says so.
		case <-process.Done():
			exit, err := process.Wait()
			return stageEnded(exit, cmd, err)
		}
	}
}

func (s *Stages) command(input vmm.Input, stdout, stderr io.Writer) vmm.Command {
	b, args := s.build, s.build.run
	if input != vmm.Piped && b.unbuffered != nil {
		args = b.unbuffered
	} else if len(args) > 2 && args[0] == b.stdbuf {
		args = args[2:] // A judge's time limits do not allow for flushing each line.
	}
	start := `exec "$@"`
	if s.staged.MergeStreams {
		start += " 2>&1"
	}
	if s.staged.MaxFile > 0 {
		// It counts in blocks of 512 bytes. Where the sandbox's own limit is lower, that one stays.
		start = fmt.Sprintf("ulimit -f %d 2>/dev/null; %s", s.staged.MaxFile/512, start)
	}
	return vmm.Command{
		Args: slices.Concat([]string{"/bin/sh", "-c", start, "sh"}, args, s.staged.Args), Env: append([]string{s.path}, b.env...),
		Limits: b.limits, Input: input, Stdout: stdout, Stderr: stderr,
	}
}

func (s *Stages) onCore(ctx context.Context, cmd vmm.Command, stdin []byte) (Ending, error) {
	done, err := s.lease.Core(ctx)
	if err != nil {
		return Ending{}, err
	}
	defer done()
	exit, err := s.lease.Run(ctx, cmd, stdin)
	return stageEnded(exit, cmd, err)
}

func stageEnded(exit vmm.Exit, cmd vmm.Command, err error) (Ending, error) {
	if err != nil {
		return Ending{}, fmt.Errorf("running a stage: %w", err)
	}
	if exit.Starved {
		return Ending{}, fmt.Errorf("%w: %w", pool.ErrBusy, errStarved)
	}
	return Ending{exit, new(language).outcome(exit, cmd.Limits, "").Message}, nil
}
