package judge0

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"syscall"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/web/door"
)

type status int

const (
	inQueue status = iota + 1
	processing
	accepted
	wrongAnswer
	timeLimit
	compileError
	segmentationFault
	fileTooLarge
	arithmeticError
	aborted
	nonZeroExit
	otherError
	internalError
	execFormatError
)

var descriptions = []string{
	"In Queue", "Processing", "Accepted", "Wrong Answer", "Time Limit Exceeded", "Compilation Error",
	"Runtime Error (SIGSEGV)", "Runtime Error (SIGXFSZ)", "Runtime Error (SIGFPE)", "Runtime Error (SIGABRT)",
	"Runtime Error (NZEC)", "Runtime Error (Other)", "Internal Error", "Exec Format Error",
}

func (s status) described() map[string]any {
	return map[string]any{"id": int(s), "description": descriptions[s-inQueue]}
}

func listStatuses(c echo.Context) error {
	var all []map[string]any
	for s := inQueue; s <= execFormatError; s++ {
		all = append(all, s.described())
	}
	return c.JSON(http.StatusOK, all)
}

var signalStatuses = map[syscall.Signal]status{
	syscall.SIGSEGV: segmentationFault, syscall.SIGXFSZ: fileTooLarge, syscall.SIGFPE: arithmeticError, syscall.SIGABRT: aborted,
}

// result is what came of a submission.
type result struct {
	status                   status
	stdout, stderr, compiler []byte
	message                  string
	// exit is nil if the program did not run. Its time and memory are the mean of the runs.
	exit *vmm.Exit
}

// busyPatience is how long a submission waits for a server that is busy with other work.
const busyPatience = 30 * time.Minute

// judge never fails: a fault of the server's is a status too.
func (s server) judge(ctx context.Context, owner string, r *request) result {
	for began := s.Clock.Now(); ; {
		judged, err := s.attempt(ctx, owner, r)
		if err == nil {
			return judged
		}
		if errors.Is(err, pool.ErrBusy) && s.Clock.Now().Sub(began) < busyPatience && pause(ctx, time.Second) {
			continue
		}
		_, shown := door.Explain(err)
		if shown.Code == classroom.Internal && ctx.Err() == nil {
			s.Log.Error("cannot run a Judge0 submission", "error", err)
		}
		return result{status: internalError, message: shown.Message}
	}
}

// pause reports whether the time passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

func (s server) attempt(ctx context.Context, owner string, r *request) (out result, err error) {
	staged, err := r.staged()
	if err != nil {
		return out, err
	}
	stages, err := s.Grader.Stage(ctx, owner, staged)
	if err != nil {
		return out, err
	}
	defer stages.Close()
	if stages.Compiles() {
		var text bytes.Buffer
		end, err := stages.Compile(ctx, &text, &text)
		if out.compiler = append(text.Bytes(), end.Message...); err != nil || !end.OK() {
			out.status = compileError
			return out, err
		}
	}
	var cpu time.Duration
	var memory int64
	for run, runs := int64(1), int64(r.limits["number_of_runs"]); ; run++ {
		var stdout, stderr bytes.Buffer
		end, err := stages.Run(ctx, r.stdin, &stdout, &stderr, run == runs)
		if err != nil {
			return out, err
		}
		out.stdout, out.stderr = bytes.Clone(stdout.Bytes()), bytes.Clone(stderr.Bytes())
		out.status, out.message = r.verdict(end, out.stdout)
		if cpu, memory = cpu+end.CPU, memory+end.Memory; run == runs || out.status != accepted {
			end.CPU, end.Memory = cpu/time.Duration(run), memory/run
			out.exit = &end.Exit
			return out, nil
		}
	}
}

func (r *request) verdict(end grader.Ending, stdout []byte) (status, string) {
	bySignal, named := signalStatuses[syscall.Signal(end.Signal)]
	switch {
	case end.Limit == vmm.WallLimit:
		return timeLimit, "Time limit exceeded (wall clock)"
	case end.Limit == vmm.CPULimit, end.CPU > vmm.Scale(r.seconds("cpu_time_limit")) && r.limits["cpu_time_limit"] > 0:
		return timeLimit, "Time limit exceeded"
	case end.Limit == vmm.OutputLimit:
		return fileTooLarge, end.Message
	case end.Limit == "" && named:
		return bySignal, end.Message
	case end.Limit != "", end.Signal != 0:
		return otherError, end.Message
	case end.Code != 0:
		return nonZeroExit, fmt.Sprintf("Exited with error status %d", end.Code)
	case r.expected != nil && !bytes.Equal(trimmed(stdout), trimmed(r.expected)):
		return wrongAnswer, ""
	}
	return accepted, ""
}

// trimmed drops the white space at the end of each line and of the whole, but none at the start.
func trimmed(text []byte) []byte {
	const space = " \t\r\n\v\f\x00"
	var kept []byte
	for line := range bytes.Lines(text) {
		kept = append(append(kept, bytes.TrimRight(line, space)...), '\n')
	}
	return bytes.TrimRight(kept, space)
}
