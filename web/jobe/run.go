package jobe

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/web/door"
)

// Jobe's outcomes.
const (
	compileError = 11
	runtimeError = 12
	timeLimit    = 13
	success      = 15
	memoryLimit  = 17
	overload     = 21
)

type result struct {
	ID       string `json:"run_id"`
	Outcome  int    `json:"outcome"`
	Compiler string `json:"cmpinfo"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
}

func (s server) run(c echo.Context, owner string) error {
	var request struct {
		Spec *spec `json:"run_spec"`
	}
	if err := door.ReadJSON(c, &request); err != nil {
		return err
	}
	script, err := s.script(owner, request.Spec)
	if err != nil {
		return err
	}
	r, err := s.execute(c.Request().Context(), owner, script, request.Spec)
	if err != nil {
		return err
	}
	r.ID = rand.Text()
	return c.JSON(http.StatusOK, r)
}

func (s server) execute(ctx context.Context, owner string, script grader.Script, run *spec) (result, error) {
	ran, err := s.Grader.RunScript(ctx, owner, pool.Check, script)
	if errors.Is(err, pool.ErrBusy) {
		return result{Outcome: overload}, nil
	}
	// CodeRunner takes Jobe's folder out of tracebacks, and does not know ours.
	clean := func(text string) string {
		return spelled(strings.ReplaceAll(text, vmm.WorkDir+"/"+run.SourceName, run.SourceName))
	}
	r := result{Outcome: success, Compiler: clean(ran.CompileErrors), Stdout: clean(ran.Stdout), Stderr: clean(ran.Stderr)}
	if strings.EqualFold(run.Language, "java") {
		r.Stderr = strings.ReplaceAll(r.Stderr, "\n\t", "\n        ")
	}
	// CodeRunner makes a runtime error of whatever has stderr, so a limit has none.
	switch limit := ran.Exit.Limit; {
	case r.Compiler != "":
		r.Outcome = compileError
	case limit == vmm.CPULimit, limit == vmm.WallLimit, limit == vmm.OutputLimit:
		r.Outcome, r.Stderr = timeLimit, ""
	case limit == vmm.MemoryLimit:
		r.Outcome, r.Stderr = memoryLimit, ""
	case ran.Exit.Signal == int(syscall.SIGXFSZ):
		r.Outcome, r.Stderr = runtimeError, r.Stderr+"The program wrote a file larger than \"disklimit\" allows.\n"
	case ran.Message != "":
		r.Outcome, r.Stderr = runtimeError, r.Stderr+ran.Message+"\n"
	case r.Stderr != "":
		r.Outcome = runtimeError
	}
	return r, err
}

// spelled leaves UTF-8 as it is. In any other text it writes what is not plain ASCII as \xNN.
func spelled(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	var out strings.Builder
	for _, b := range []byte(text) {
		if b >= ' ' && b <= '~' || b == '\n' || b == '\r' || b == '\t' {
			out.WriteByte(b)
		} else {
			fmt.Fprintf(&out, `\x%02x`, b)
		}
	}
	return out.String()
}
