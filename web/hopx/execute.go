package hopx

import (
	"cmp"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/web/door"
)

// The time-outs of requests that name none. They are the SDKs' own.
const (
	backgroundTimeout = 5 * time.Minute
	webhookTimeout    = 30 * time.Minute
)

// jobRequest is the body of every request that runs something.
type jobRequest struct {
	Code     *string           `json:"code"`
	Language string            `json:"language"`
	Command  string            `json:"command"`
	Args     []string          `json:"args"`
	Timeout  float64           `json:"timeout"`
	Dir      string            `json:"workdir"`
	OtherDir string            `json:"working_dir"`
	Env      map[string]string `json:"env"`
	Name     string            `json:"name"`
	Stdin    string            `json:"stdin"`
	// Stateful says whether Python runs in the kernel. The default depends on the route.
	Stateful *bool `json:"stateful"`
}

func (r jobRequest) job(stateful bool, timeout time.Duration) (sandbox.Job, error) {
	if r.Stateful != nil {
		stateful = *r.Stateful
	}
	job := sandbox.Job{
		Language: r.Language, Fresh: !stateful, Dir: cmp.Or(r.Dir, r.OtherDir), Env: r.Env, Stdin: r.Stdin,
		Timeout: cmp.Or(seconds(r.Timeout), timeout), Name: r.Name,
	}
	// The SDKs send this when their caller names no folder, and a template's WORKDIR would never hold.
	if job.Dir == vmm.Workspace {
		job.Dir = ""
	}
	switch {
	case r.Code != nil:
		job.Code = *r.Code
	case r.Command == "":
		return job, classroom.Errorf(missingParameter, "The request needs \"code\" or \"command\".")
	case len(r.Args) == 0:
		job.Args = sandbox.Shell(r.Command)
	default:
		job.Args = append([]string{r.Command}, r.Args...)
	}
	return job, nil
}

func (s server) executeRoutes() []door.Route {
	post := func(path string, handler func(echo.Context, *sandbox.Sandbox) error) door.Route {
		return s.agent(http.MethodPost, path, door.ProgramBody, handler)
	}
	return []door.Route{
		post("/execute", execute), post("/execute/ipython", execute), post("/execute/rich", execute), post("/commands/run", execute),
		post("/execute/background", inBackground), post("/commands/background", inBackground),
		post("/execute/async", s.withWebhook), post("/execute/notebook", runNotebook),
		s.agent(http.MethodGet, "/execute/processes", 0, listProcesses),
		s.agent(http.MethodGet, "/processes", 0, listProcesses),
		s.agent(http.MethodGet, "/execute/processes/:id", 0, showProcess),
		s.agent(http.MethodPost, "/execute/kill/:id", 0, kill),
		s.agent(http.MethodPost, "/processes/:id/kill", 0, kill),
		s.agent(http.MethodDelete, "/execute/kill", 0, kill),
	}
}

func execute(c echo.Context, box *sandbox.Sandbox) error {
	var r jobRequest
	if err := readJSON(c, &r); err != nil {
		return err
	}
	job, err := r.job(true, sandbox.DefaultJobTimeout)
	if err != nil {
		return err
	}
	e, err := box.Start(job)
	if err != nil {
		return err
	}
	takeTime(c, sandbox.MaxTimeout)
	result, err := e.Wait(c.Request().Context())
	if err != nil {
		e.Kill()
		return err
	}
	takeTime(c, maxSendTime)
	answer := withOutput(describeExecution(e, result), result)
	if r.Code == nil {
		answer["command"] = strings.Join(append([]string{r.Command}, r.Args...), " ")
	}
	return c.JSON(http.StatusOK, answer)
}

// describeExecution has the names of a result and those of a process, which differ.
func describeExecution(e *sandbox.Execution, r sandbox.Result) object {
	d := object{
		"execution_id": e.ID, "process_id": e.ID, "pid": e.Number, "name": e.Name, "language": cmp.Or(e.Language, "bash"), "status": r.Status,
		"start_time": timestamp(r.Started), "duration": r.Duration.Seconds(), "execution_time": r.Duration.Seconds(), "timestamp": timestamp(time.Now()),
	}
	if r.Status != sandbox.Running {
		d["success"], d["exit_code"], d["end_time"] = r.Status == sandbox.Completed, r.ExitCode, timestamp(r.Started.Add(r.Duration))
	}
	for name, text := range map[string]string{"error": r.Message, "exception": r.Raised, "callback": r.Delivery} {
		if text != "" {
			d[name] = text
		}
	}
	if r.Lingers {
		d["lingers"] = true
	}
	return d
}

// withOutput gives the last display of each form a field, since the SDKs read only those.
func withOutput(answer object, r sandbox.Result) object {
	stderr := r.Stderr
	if r.Truncated {
		stderr = addLine(stderr, "[the rest of the output is left out; stream it, or write it to a file]")
	}
	answer["stdout"], answer["stderr"], answer["truncated"] = r.Stdout, addLine(stderr, r.Message), r.Truncated
	answer["outputs"] = append([]grader.Display{}, r.Outputs...)
	for _, d := range r.Outputs {
		for name, form := range map[string]string{"png": d.PNG, "html": d.HTML, "svg": d.SVG, "markdown": d.Markdown} {
			if form != "" {
				answer[name] = form
			}
		}
		for name, form := range map[string]json.RawMessage{"json": d.JSON, "dataframe": d.Frame} {
			if form != nil {
				answer[name] = form
			}
		}
		if d.IsResult {
			answer["result"] = d.Text
		}
	}
	return answer
}

func addLine(text, line string) string {
	if line == "" {
		return text
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	return text + line + "\n"
}

func inBackground(c echo.Context, box *sandbox.Sandbox) error {
	var r jobRequest
	if err := readJSON(c, &r); err != nil {
		return err
	}
	job, err := r.job(false, backgroundTimeout)
	if err != nil {
		return err
	}
	e, err := box.Start(job)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, describeExecution(e, e.Progress()))
}

func listProcesses(c echo.Context, box *sandbox.Sandbox) error {
	processes := []object{}
	for _, e := range box.Executions() {
		processes = append(processes, describeExecution(e, e.Progress()))
	}
	return c.JSON(http.StatusOK, object{"processes": processes, "count": len(processes)})
}

func showProcess(c echo.Context, box *sandbox.Sandbox) error {
	e, err := box.Execution(c.Param("id"))
	if err != nil {
		return err
	}
	result := e.Result()
	return c.JSON(http.StatusOK, withOutput(describeExecution(e, result), result))
}

// kill answers when the execution has ended, so that a list which follows shows that.
func kill(c echo.Context, box *sandbox.Sandbox) error {
	e, err := box.Execution(cmp.Or(c.Param("id"), c.QueryParam("process_id")))
	if err != nil {
		return err
	}
	if e.Kill(); box.Info().Status == sandbox.Running {
		if _, err := e.Wait(c.Request().Context()); err != nil {
			return err
		}
	}
	return c.JSON(http.StatusOK, describeExecution(e, e.Progress()))
}
