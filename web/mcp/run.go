package mcp

import (
	"cmp"
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/vmm"
)

const (
	// maxStream bounds each of stdout, stderr and the displayed values, so that a flood does not fill a model's context.
	maxStream       = 16 << 10
	maxPictures     = 4
	maxPictureBytes = 3 * vmm.MB
	maxGivenFiles   = 100

	foregroundTime, maxForegroundTime = 30 * time.Second, 10 * time.Minute
	backgroundTime                    = time.Hour
	maxWait                           = 50 * time.Second
)

type code struct {
	Code     string `json:"code" jsonschema:"The whole source text."`
	Language string `json:"language,omitempty" jsonschema:"python (the default), javascript, bash, c, cpp, java, go or rust, where installed."`
	Stdin    string `json:"stdin,omitempty" jsonschema:"All of its input. Python then runs as a script, without the kept variables."`
}

type settings struct {
	Timeout int               `json:"timeout,omitempty" jsonschema:"Seconds until it is stopped. The default is 30 and the most 600; in the background the default is 3600."`
	Env     map[string]string `json:"env,omitempty" jsonschema:"Environment variables for this run."`
}

type placement struct {
	inSandbox
	Dir        string `json:"working_dir,omitempty" jsonschema:"Where it starts. The default is /workspace."`
	Background bool   `json:"background,omitempty" jsonschema:"Return a run_id at once, for get_run and kill_run."`
}

type isolatedRequest struct {
	code
	settings
	Files    map[string]string `json:"files,omitempty" jsonschema:"Text files to write first, by their paths in the working directory."`
	Template string            `json:"template,omitempty" jsonschema:"A name from list_templates."`
}

type codeRequest struct {
	placement
	code
	settings
}

type commandRequest struct {
	placement
	Command string `json:"command" jsonschema:"A line or a script for bash."`
	settings
}

type runRequest struct {
	inSandbox
	Run string `json:"run_id" jsonschema:"From a background run, or from list_sandboxes."`
}

type waitRequest struct {
	runRequest
	Wait int `json:"wait,omitempty" jsonschema:"Seconds, at most 50, to wait for it to end."`
}

type runResult struct {
	Run       string         `json:"run_id,omitempty"`
	Status    sandbox.Status `json:"status" jsonschema:"running, completed, failed, killed or timeout"`
	ExitCode  *int           `json:"exit_code,omitempty"`
	Stdout    string         `json:"stdout"`
	Stderr    string         `json:"stderr"`
	Displayed string         `json:"displayed,omitempty" jsonschema:"The value of Python's last line, and whatever else it displayed, as text."`
	Message   string         `json:"message,omitempty" jsonschema:"What stopped it, unless it ended by itself."`
	Truncated bool           `json:"truncated,omitempty" jsonschema:"Some output or pictures are left out. Write them to a file and use file_read."`
	Seconds   float64        `json:"seconds"`

	images []sdk.Content
}

func (r runResult) pictures() []sdk.Content { return r.images }

func resultOf(id string, r sandbox.Result) runResult {
	out := runResult{
		Run: id, Status: r.Status, Stdout: clipStream(r.Stdout, r.MoreStdout, maxStream), Stderr: clipStream(r.Stderr, r.MoreStderr, maxStream),
		Message: r.Message, Seconds: r.Duration.Round(time.Millisecond).Seconds(),
	}
	if r.Status != sandbox.Running {
		out.ExitCode = &r.ExitCode
	}
	var displayed []string
	room := maxPictureBytes
	for _, d := range r.Outputs {
		if d.PNG == "" {
			displayed = append(displayed, cmp.Or(d.Markdown, d.Text, string(d.JSON), d.HTML, d.SVG))
			continue
		}
		// A client may refuse the whole conversation over a picture that is none.
		data, err := base64.StdEncoding.DecodeString(d.PNG)
		if kind := pictureType(data); err != nil || kind == "" || len(data) > room || len(out.images) == maxPictures {
			out.Truncated = true
		} else {
			out.images, room = append(out.images, &sdk.ImageContent{Data: data, MIMEType: kind}), room-len(data)
		}
	}
	text := strings.Join(displayed, "\n")
	out.Displayed = clip(text, maxStream)
	out.Truncated = out.Truncated || r.Truncated || max(len(r.Stdout), len(r.Stderr), len(text)) > maxStream
	return out
}

func (s server) addRunTools() {
	addTool(s, "execute_code_isolated", "Run code once", adds,
		"Run a program in a new sandbox with no network, which is then destroyed. Use it when nothing has to be kept. "+
			"Python runs as a notebook cell does: the last line's value is returned, and matplotlib figures come back as images.", s.executeIsolated)
	addTool(s, "execute_code", "Run code in a sandbox", runs,
		"Run code in a sandbox from create_sandbox. Files stay between calls, and so do Python's variables and imports, as in a notebook: "+
			"the last line's value is returned, and matplotlib figures come back as images. Background code runs as a script of its own.",
		func(ctx context.Context, who caller, in codeRequest) (runResult, error) {
			return s.runIn(ctx, who, in.placement, in.settings, in.job())
		})
	addTool(s, "run_command", "Run a shell command", runs,
		"Run a bash command in a sandbox from create_sandbox, as an ordinary user. Each call is a new shell. Start a server or other long work with background.",
		func(ctx context.Context, who caller, in commandRequest) (runResult, error) {
			return s.runIn(ctx, who, in.placement, in.settings, sandbox.Job{Args: sandbox.Shell(in.Command)})
		})
	addTool(s, "get_run", "See a background run", reads, "Return a background run's status and its output so far.",
		func(ctx context.Context, who caller, in waitRequest) (runResult, error) {
			e, err := s.execution(who, in.runRequest)
			if err != nil {
				return runResult{}, err
			}
			return await(ctx, e, min(seconds(in.Wait), maxWait)), nil
		})
	addTool(s, "kill_run", "Stop a background run", destroys, "Stop a background run with all that it started, and return its output.",
		func(ctx context.Context, who caller, in runRequest) (runResult, error) {
			e, err := s.execution(who, in)
			if err != nil {
				return runResult{}, err
			}
			e.Kill()
			return await(ctx, e, maxWait), nil
		})
}

func (c code) job() sandbox.Job {
	return sandbox.Job{Code: c.Code, Language: c.Language, Stdin: c.Stdin}
}

func (o settings) apply(job sandbox.Job, background bool) (sandbox.Job, error) {
	job.Env, job.Fresh, job.Timeout = o.Env, background, cmp.Or(seconds(o.Timeout), foregroundTime)
	if background {
		job.Timeout = cmp.Or(seconds(o.Timeout), backgroundTime)
	} else if job.Timeout > maxForegroundTime {
		return job, classroom.Errorf(classroom.Invalid, "A timeout can be %g seconds at most. Run longer work in a sandbox, with background.", maxForegroundTime.Seconds())
	}
	return job, nil
}

func (s server) executeIsolated(ctx context.Context, who caller, in isolatedRequest) (none runResult, err error) {
	job, err := in.apply(in.job(), false)
	if err != nil {
		return none, err
	}
	if len(in.Files) > maxGivenFiles {
		return none, classroom.Errorf(classroom.TooLarge, "A run can be given %d files.", maxGivenFiles)
	}
	box, err := s.Sandboxes.Create(ctx, who.owner, sandbox.Options{Template: in.Template})
	if err != nil {
		return none, err
	}
	defer func() { err = cmp.Or(err, box.Kill(context.WithoutCancel(ctx))) }()
	for _, name := range slices.Sorted(maps.Keys(in.Files)) {
		if err := box.WriteFile(ctx, name, []byte(in.Files[name])); err != nil {
			return none, err
		}
	}
	result, err := box.Run(ctx, job)
	return resultOf("", result), err
}

func (s server) runIn(ctx context.Context, who caller, at placement, o settings, job sandbox.Job) (none runResult, err error) {
	box, err := s.Sandboxes.Get(who.owner, at.Sandbox)
	if err != nil {
		return none, err
	}
	job.Dir = at.Dir
	if job, err = o.apply(job, at.Background); err != nil {
		return none, err
	}
	if !at.Background {
		result, err := box.Run(ctx, job)
		return resultOf("", result), err
	}
	e, err := box.Start(job)
	if err != nil {
		return none, err
	}
	return resultOf(e.ID, e.Result()), nil
}

func (s server) execution(who caller, in runRequest) (*sandbox.Execution, error) {
	box, err := s.Sandboxes.Get(who.owner, in.Sandbox)
	if err != nil {
		return nil, err
	}
	return box.Execution(in.Run)
}

func await(ctx context.Context, e *sandbox.Execution, patience time.Duration) runResult {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	_, _ = e.Wait(ctx) // If it has not ended, its status says so.
	return resultOf(e.ID, e.Result())
}
