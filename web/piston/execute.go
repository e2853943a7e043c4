package piston

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"syscall"

	"github.com/labstack/echo/v4"
	"golang.org/x/sys/unix"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/web/door"
)

// exit has one of a status and a signal's name.
type exit struct {
	Code   *int    `json:"code"`
	Signal *string `json:"signal"`
}

func exitOf(end grader.Ending) exit {
	switch name := unix.SignalName(syscall.Signal(end.Signal)); {
	case end.Limit != "":
		return exit{Signal: new("SIGKILL")}
	case name != "":
		return exit{Signal: &name}
	}
	return exit{Code: &end.Code}
}

type stage struct {
	Stdout string `json:"stdout"`
	Stderr string `json:"stderr"`
	Output string `json:"output"`
	exit
	Message  *string `json:"message"`
	Status   *string `json:"status"`
	CPUTime  int64   `json:"cpu_time"`
	WallTime int64   `json:"wall_time"`
	Memory   int64   `json:"memory"`
}

// record runs a stage and gathers its output.
func record(run func(stdout, stderr io.Writer) (grader.Ending, error)) (*stage, error) {
	var stdout, stderr, both bytes.Buffer
	end, err := run(io.MultiWriter(&stdout, &both), io.MultiWriter(&stderr, &both))
	s := &stage{
		Stdout: stdout.String(), Stderr: stderr.String(), Output: both.String(), exit: exitOf(end),
		CPUTime: end.CPU.Milliseconds(), WallTime: end.Wall.Milliseconds(), Memory: end.Memory,
	}
	switch {
	case end.Limit == vmm.CPULimit, end.Limit == vmm.WallLimit:
		s.Status = new("TO")
	case end.Limit == vmm.OutputLimit && stderr.Len() > stdout.Len():
		s.Status = new("EL")
	case end.Limit == vmm.OutputLimit:
		s.Status = new("OL")
	case s.Signal != nil:
		s.Status = new("SG")
	case end.Code != 0:
		s.Status, end.Message = new("RE"), fmt.Sprintf("Exited with error status %d", end.Code)
	}
	if end.Message != "" {
		s.Message = &end.Message
	}
	return s, err
}

func (s server) execute(c echo.Context) error {
	var j job
	if err := door.ReadJSON(c, &j); err != nil {
		return err
	}
	r, staged, err := s.staged(j)
	if err != nil {
		return err
	}
	ctx := c.Request().Context()
	stages, err := s.grader.Stage(ctx, door.Owner(c), staged)
	if err != nil {
		return err
	}
	defer stages.Close()
	answer := struct {
		Language string `json:"language"`
		Version  string `json:"version"`
		Run      *stage `json:"run"`
		Compile  *stage `json:"compile,omitempty"`
	}{Language: r.Language, Version: r.Version}
	if stages.Compiles() {
		answer.Compile, err = record(func(stdout, stderr io.Writer) (grader.Ending, error) { return stages.Compile(ctx, stdout, stderr) })
		if err != nil {
			return err
		}
	}
	if answer.Run = answer.Compile; answer.Compile == nil || answer.Compile.Status == nil {
		stdin := []byte(strings.TrimSuffix(j.Stdin, "\n") + "\n")
		answer.Run, err = record(func(stdout, stderr io.Writer) (grader.Ending, error) {
			return stages.Run(ctx, stdin, stdout, stderr, true)
		})
		if err != nil {
			return err
		}
	}
	return c.JSON(http.StatusOK, answer)
}
