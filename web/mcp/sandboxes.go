package mcp

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
)

type inSandbox struct {
	Sandbox string `json:"sandbox_id" jsonschema:"From create_sandbox."`
}

func (in inSandbox) sandboxID() string { return in.Sandbox }

// inBox finds the caller's sandbox for a tool that names one.
func inBox[In interface{ sandboxID() string }, Out any](s server, handle func(context.Context, *sandbox.Sandbox, In) (Out, error)) func(context.Context, caller, In) (Out, error) {
	return func(ctx context.Context, who caller, in In) (none Out, err error) {
		box, err := s.Sandboxes.Get(who.owner, in.sandboxID())
		if err != nil {
			return none, err
		}
		return handle(ctx, box, in)
	}
}

type createRequest struct {
	Template string            `json:"template,omitempty" jsonschema:"A name from list_templates."`
	Timeout  int               `json:"timeout,omitempty" jsonschema:"Seconds until it is destroyed, used or not. The default is 3600."`
	Env      map[string]string `json:"env,omitempty" jsonschema:"Environment variables for everything that runs in it."`
	Internet bool              `json:"internet,omitempty" jsonschema:"Ask for the domains that the operator allows. The answer says whether there are any."`
}

type updateRequest struct {
	inSandbox
	Status  sandbox.Status    `json:"status,omitempty" jsonschema:"paused or running. A pause keeps its files, variables and processes."`
	Timeout int               `json:"timeout,omitempty" jsonschema:"Seconds from now until it is destroyed."`
	Env     map[string]string `json:"env,omitempty" jsonschema:"Environment variables to set for later runs."`
}

type sandboxInfo struct {
	ID       string         `json:"sandbox_id"`
	Status   sandbox.Status `json:"status"`
	Template string         `json:"template"`
	Expires  string         `json:"expires_at"`
	Internet bool           `json:"internet"`
	MemoryMB int64          `json:"memory_mb"`
	DiskMB   int64          `json:"disk_mb"`
	Runs     []string       `json:"running,omitempty" jsonschema:"The run_id of each run that is going on."`
}

type sandboxList struct {
	Sandboxes []sandboxInfo `json:"sandboxes"`
}

func infoOf(box *sandbox.Sandbox) sandboxInfo {
	i := box.Info()
	info := sandboxInfo{
		ID: i.ID, Status: i.Status, Template: i.Template.Name, Expires: i.Expires.UTC().Format(time.RFC3339), Internet: i.Internet,
		MemoryMB: i.Memory >> 20, DiskMB: i.Disk >> 20,
	}
	for _, e := range box.Executions() {
		if e.Progress().Status == sandbox.Running {
			info.Runs = append(info.Runs, e.ID)
		}
	}
	return info
}

func (s server) addSandboxTools() {
	addTool(s, "create_sandbox", "Create a sandbox", adds,
		"Create a Linux sandbox that keeps its files in /workspace, and Python's variables, until it is deleted or times out.",
		func(ctx context.Context, who caller, in createRequest) (sandboxInfo, error) {
			box, err := s.Sandboxes.Create(ctx, who.owner, sandbox.Options{Template: in.Template, Timeout: seconds(in.Timeout), Env: in.Env, Internet: in.Internet})
			if err != nil {
				return sandboxInfo{}, err
			}
			return infoOf(box), nil
		})
	addTool(s, "list_sandboxes", "List sandboxes", reads, "List your sandboxes, newest first, with the runs that are going on in each.",
		func(_ context.Context, who caller, _ struct{}) (sandboxList, error) {
			list := sandboxList{[]sandboxInfo{}}
			for _, box := range s.Sandboxes.List(who.owner) {
				list.Sandboxes = append(list.Sandboxes, infoOf(box))
			}
			return list, nil
		})
	addTool(s, "update_sandbox", "Pause, resume or extend a sandbox", adds,
		"Pause or resume a sandbox, change when it times out, or set environment variables. What is left out stays as it is.", inBox(s, update))
	addTool(s, "delete_sandbox", "Delete a sandbox", destroys, "Destroy a sandbox with its files and processes.",
		inBox(s, func(ctx context.Context, box *sandbox.Sandbox, _ inSandbox) (done, error) {
			return done{true}, box.Kill(ctx)
		}))
}

// update resumes first and pauses last, since variables are set only in a running sandbox.
func update(ctx context.Context, box *sandbox.Sandbox, in updateRequest) (_ sandboxInfo, err error) {
	switch in.Status {
	case "", sandbox.Paused:
	case sandbox.Running:
		err = box.Resume(ctx)
	default:
		err = classroom.Errorf(classroom.Invalid, "The status can be set to paused or running, not %.40q.", in.Status)
	}
	if err == nil && in.Timeout != 0 {
		err = box.SetTimeout(ctx, seconds(in.Timeout))
	}
	if err == nil && len(in.Env) > 0 {
		_, err = box.SetEnv(in.Env, true)
	}
	if err == nil && in.Status == sandbox.Paused {
		err = box.Pause(ctx)
	}
	return infoOf(box), err
}
