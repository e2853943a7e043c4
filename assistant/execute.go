package assistant

import (
	"cmp"
	"context"
	_ "embed" // for the helpers
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/trace"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/pool"
)

const (
	// MaxCode is the most bytes of code in one run.
	MaxCode = 100 << 10

	python, javascript = "python", "javascript"
	pythonHelperPath   = vmm.BuildDir + "/assistant/run_code.py"
	nodeHelperPath     = vmm.BuildDir + "/assistant/call_tool.cjs"
)

var (
	//go:embed guest/run_code.py
	pythonHelper []byte
	//go:embed guest/call_tool.cjs
	nodeHelper []byte

	awaits = regexp.MustCompile(`\bawait\b`)
)

// Run is one piece of code with what became of it.
type Run struct {
	Language string `json:"language"`
	Code     string `json:"code"`
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	grader.Outcome
	// Artefacts are the files in /output at its end, and Skipped says why some are not among them.
	Artefacts []File `json:"-"`
	Skipped   string `json:"skipped,omitempty"`
}

// CheckCode refuses what Execute cannot run, and returns the language's usual name.
func CheckCode(language, code string) (string, error) {
	id, _ := grader.SnippetLanguage(language)
	switch {
	case id != python && id != javascript:
		return "", invalidf("The language must be python or javascript, not %.40q.", language)
	case strings.TrimSpace(code) == "":
		return "", invalidf("There is no code to run.")
	case len(code) > MaxCode:
		return "", tooLargef("The code is over the limit of %d KB.", MaxCode>>10)
	}
	return id, nil
}

// Execute runs code in a fresh sandbox, and needs no model. How the code fared is in the Run.
func (t *Task) Execute(ctx context.Context, language, code string, kit Kit) (Run, error) {
	language, err := CheckCode(language, code)
	if err = cmp.Or(err, kit.Check()); err != nil {
		return Run{}, err
	}
	return t.execute(ctx, Run{Language: language, Code: code}, kit)
}

// execute begins with run's Artefacts in /output.
func (t *Task) execute(ctx context.Context, run Run, kit Kit) (_ Run, err error) {
	a, began := t.assistant, time.Now()
	defer func() {
		failed := err
		if err == nil && !run.Success {
			failed = invalidf("%s", run.Ending())
		}
		t.Record(trace.Run, run.Language, run.Code, run.Stdout+run.Stderr, began, failed)
	}()
	if err := a.runs.enter(ctx); err != nil {
		return Run{}, err
	}
	defer a.runs.leave()
	// A class's runs and submissions all go first.
	lease, err := a.config.Pool.Take(ctx, pool.Request{Owner: "assistant-" + t.who.Owner(), Priority: pool.API, Spec: vmm.SpecFor(a.config.Limits)})
	if errors.Is(err, pool.ErrBusy) {
		return Run{}, classroom.Errorf(classroom.Throttled, "Every sandbox is in use. Try again in a moment.")
	} else if err != nil {
		return Run{}, err
	}
	defer lease.Release()
	command, err := a.prepare(ctx, lease.Sandbox, run, kit.Inputs)
	if refused, ok := errors.AsType[grader.InputError](err); ok {
		return Run{}, invalidf("%s", refused)
	} else if err != nil {
		return Run{}, fmt.Errorf("prepare a run: %w", err)
	}
	if a.online(kit) {
		link, err := a.config.Proxy.Attach(ctx, lease.Sandbox)
		if err != nil {
			return Run{}, err
		}
		defer link.Close()
		command.Env = append(command.Env, network.Env()...)
	}
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	run.Outcome, err = t.supervise(ctx, lease.Sandbox, command, kit)
	if run.Stdout, run.Stderr = stdout.String(), stderr.String(); err != nil {
		return Run{}, fmt.Errorf("run the code: %w", err)
	}
	run.Artefacts, run.Skipped, err = collect(ctx, lease.Sandbox)
	return run, err
}

func (a *Assistant) online(kit Kit) bool { return !kit.Offline && a.config.Proxy.Enabled() }

func (a *Assistant) prepare(ctx context.Context, sandbox *vmm.Sandbox, run Run, inputs []File) (vmm.Command, error) {
	if run.Language == javascript && awaits.MatchString(run.Code) {
		run.Code = "export {}; " + run.Code // Only a module may await at its top level.
	}
	lent := grader.Lent{Grader: a.config.Grader, Sandbox: sandbox, Shared: new(grader.Shared), Limits: a.config.Limits}
	snippet, err := lent.Prepare(ctx, run.Language, run.Code, "code")
	if err != nil {
		return vmm.Command{}, err
	}
	files, args := []vmm.File{{Path: nodeHelperPath, Data: nodeHelper}}, slices.Insert(slices.Clone(snippet.Args), 1, "--require", nodeHelperPath)
	if run.Language == python {
		files, args = []vmm.File{{Path: pythonHelperPath, Data: pythonHelper}}, slices.Insert(snippet.Args, len(snippet.Args)-1, pythonHelperPath)
	}
	for _, f := range inputs {
		files = append(files, vmm.File{Path: vmm.DataDir + "/" + f.Name, Data: f.Data})
	}
	for _, f := range run.Artefacts {
		files = append(files, vmm.File{Path: vmm.OutputSource + "/" + f.Name, Data: f.Data})
	}
	if err := errors.Join(sandbox.Mkdir(ctx, vmm.OutputSource), sandbox.WriteFiles(ctx, files)); err != nil {
		return vmm.Command{}, err
	}
	env := append(snippet.Env, fmt.Sprint("SPARKLER_TOOL_PORT=", toolPort), "MPLBACKEND=Agg")
	return vmm.Command{Args: args, Env: env, Limits: a.config.Limits, Exchange: true, Last: true}, nil
}

// supervise runs the command with its tools. The host keeps its time, since the agent cannot tell a wait for a tool from sleep.
func (t *Task) supervise(ctx context.Context, sandbox *vmm.Sandbox, command vmm.Command, kit Kit) (grader.Outcome, error) {
	config := t.assistant.config
	command.Limits.Wall += config.ToolTime
	b := &bridge{task: t, kit: kit, watch: startStopwatch(vmm.Scale(config.Limits.Wall))}
	stop, err := b.serve(ctx, sandbox)
	if err != nil {
		return grader.Outcome{}, err
	}
	defer stop()
	process, err := sandbox.Start(ctx, command)
	if err != nil {
		return grader.Outcome{}, err
	}
	_ = process.CloseInput() // It may have ended already.
	killed := false
	select {
	case <-process.Done():
	case <-b.watch.timer.C:
		killed = process.Signal(ctx, syscall.SIGKILL) == nil // Failing that, the agent's limit ends it.
	}
	exit, err := process.Wait()
	if killed && exit.Signal == int(syscall.SIGKILL) && exit.Limit == "" {
		exit.Limit, command.Limits = vmm.WallLimit, config.Limits
	}
	return grader.OutcomeOf(exit, command.Limits), err
}

// Ending says in a sentence why a run failed.
func (r Run) Ending() string {
	return cmp.Or(r.Message, fmt.Sprintf("The code failed with exit code %d.", r.ExitCode))
}
