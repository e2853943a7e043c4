package grader

import (
	"fmt"
	"syscall"

	"sparkler/vmm"
)

// maxErrorText is how much error output is searched for a runtime's last words.
const maxErrorText = 32 << 10

// Outcome is how a run ended.
type Outcome struct {
	Success bool `json:"success"`
	// ExitCode is as a shell reports it. It is not 0 unless Success is set.
	ExitCode int `json:"exit_code"`
	// Verdict is empty on success, and never Passed or WrongAnswer.
	Verdict Verdict `json:"verdict,omitempty"`
	// Message says in a sentence what went wrong. It is empty on success and
	// when the program itself chose to exit with an error.
	Message string `json:"message,omitempty"`
	// ExecutionTime and CPUTime are in seconds, without compiling.
	ExecutionTime float64 `json:"execution_time"`
	CPUTime       float64 `json:"cpu_time"`
	// MemoryUsed is the peak, in bytes.
	MemoryUsed int64 `json:"memory_used"`
	// Warm says that a process started ahead of need, or a compiler with premade files, served the run.
	Warm bool `json:"warm,omitempty"`
}

var notCompiled = Outcome{ExitCode: 1, Verdict: CompileError, Message: "The program did not compile."}

var limitVerdicts = map[vmm.Limit]Verdict{
	vmm.CPULimit:     TimeLimit,
	vmm.WallLimit:    TimeLimit,
	vmm.MemoryLimit:  MemoryLimit,
	vmm.ProcessLimit: MemoryLimit,
	vmm.OutputLimit:  OutputLimit,
}

var signalCauses = map[syscall.Signal]string{
	syscall.SIGSEGV: "crashed with a segmentation fault: it used memory that is not its own, or recursed too deeply",
	syscall.SIGFPE:  "crashed with an arithmetic error, such as dividing by zero",
	syscall.SIGABRT: "aborted",
	syscall.SIGINT:  "was interrupted",
}

// outcome reads an exit under limits. stderr is what the program printed there.
func (l *language) outcome(exit vmm.Exit, limits vmm.Limits, stderr string) Outcome {
	o := Outcome{ExitCode: exit.Code, ExecutionTime: exit.Wall.Seconds(), CPUTime: exit.CPU.Seconds(), MemoryUsed: exit.Memory, Warm: exit.Warm}
	limit := exit.Limit
	if limit == "" && exit.Code != 0 && l.outOfMemory != nil && l.outOfMemory(stderr) {
		limit = vmm.MemoryLimit
	}
	switch {
	case limit != "":
		o.Verdict, o.Message = limitVerdicts[limit], "The program "+limitReason(limit, limits)+"."
		if o.ExitCode == 0 {
			o.ExitCode = 128 + int(syscall.SIGKILL)
		}
	case exit.Signal != 0:
		signal := syscall.Signal(exit.Signal)
		cause, ok := signalCauses[signal]
		if !ok {
			cause = fmt.Sprintf("was ended by signal %d (%v)", exit.Signal, signal)
		}
		o.Verdict, o.Message = RuntimeError, "The program "+cause+"."
	case exit.Code != 0:
		o.Verdict = RuntimeError
	default:
		o.Success = true
	}
	return o
}

func limitReason(limit vmm.Limit, limits vmm.Limits) string {
	switch limit {
	case vmm.CPULimit:
		return fmt.Sprintf("went over the time limit of %g s", limits.CPU.Seconds())
	case vmm.WallLimit:
		return fmt.Sprintf("went over the time limit: it was still running or waiting after %g s", limits.Wall.Seconds())
	case vmm.MemoryLimit:
		return "went over the memory limit of " + size(limits.Memory)
	case vmm.OutputLimit:
		return "went over the output limit of " + size(limits.Output)
	case vmm.ProcessLimit:
		return fmt.Sprintf("went over the limit of %d processes and threads", limits.Processes)
	}
	return "went over a limit"
}

func size(bytes int64) string {
	if bytes%vmm.MB == 0 {
		return fmt.Sprintf("%d MB", bytes/vmm.MB)
	}
	return fmt.Sprintf("%d KB", bytes>>10)
}
