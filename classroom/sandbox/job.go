package sandbox

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
)

const (
	// DefaultJobTimeout is the time of a job that names none.
	DefaultJobTimeout = 2 * time.Minute
	// MaxCode bounds a job's code, in bytes.
	MaxCode    = 4 * vmm.MB
	maxJobName = 200
)

// Job is something to run: Code in a Language, or else Args.
type Job struct {
	Code string
	// Language is Python if it is empty.
	Language string
	Args     []string
	// Fresh gives Python a process of its own. Otherwise it takes its turn in the
	// sandbox's kernel, which keeps variables and shows values as a notebook does.
	Fresh bool
	// Dir is where it starts, if not in the workspace.
	Dir string
	// Env adds to the sandbox's.
	Env map[string]string
	// Stdin is all of its input. It implies Fresh.
	Stdin string
	// Timeout is by the clock. It includes compiling and waiting for the kernel, and no pause.
	Timeout time.Duration
	Name    string
	// Followed says that the job is run for a reader, who is about to call Follow. It then loses
	// no output while its reader is away for a moment, and is killed if that stays away.
	Followed bool
	// Then, if not nil, is called when it has ended. Its answer is kept as the result's Delivery.
	Then func(context.Context, *Execution) string

	// kernel is where it runs, if not in a process of its own.
	kernel *kernel
}

// Shell returns the Args that run a line or a script in bash.
func Shell(script string) []string { return []string{"bash", "-c", "--", script} }

// settle checks a job and fills in its defaults.
func (s *Sandbox) settle(j Job) (_ Job, err error) {
	j.Timeout = cmp.Or(j.Timeout, DefaultJobTimeout)
	if err := checkTimeout("An execution's", j.Timeout); err != nil {
		return j, err
	}
	if j.Env, err = mergeEnv(s.processEnv(), j.Env); err != nil {
		return j, err
	}
	if j.Dir = cmp.Or(j.Dir, s.home()); !path.IsAbs(j.Dir) {
		j.Dir = path.Join(vmm.Workspace, j.Dir)
	}
	switch words := strings.Join(slices.Concat(j.Args, []string{j.Dir}), " "); {
	case len(j.Code) > MaxCode:
		return j, classroom.Errorf(classroom.TooLarge, "The code is larger than the limit of %d MB. Upload its data as files.", MaxCode/vmm.MB)
	case len(j.Stdin) > grader.MaxStdin:
		return j, classroom.Errorf(classroom.TooLarge, "The input is larger than the limit of %d MB. Upload it as a file.", grader.MaxStdin/vmm.MB)
	case len(words) > grader.MaxArgument:
		return j, classroom.Errorf(classroom.TooLarge, "The command is longer than the limit of %d KB. Run it as code in bash.", grader.MaxArgument>>10)
	case strings.Contains(words, "\x00"):
		return j, classroom.Errorf(classroom.Invalid, "Neither a command nor a folder's name can hold a zero byte.")
	case len(j.Name) > maxJobName:
		return j, classroom.Errorf(classroom.Invalid, "An execution's name may have at most %d bytes.", maxJobName)
	case len(j.Args) > 0:
		j.Language = ""
		return j, nil
	}
	if j.Language, err = grader.SnippetLanguage(j.Language); err != nil {
		return j, classroom.Errorf(classroom.Invalid, "%v", err)
	}
	if j.Language == "python" && !j.Fresh && j.Stdin == "" {
		j.kernel = cmp.Or(j.kernel, s.kernel)
	}
	return j, nil
}

func (s *Sandbox) home() string { return cmp.Or(s.Info().Template.Dir, vmm.Workspace) }
