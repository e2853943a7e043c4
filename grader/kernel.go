package grader

import (
	"context"
	"embed"
	"encoding/json"
	"slices"
	"sync"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

//go:embed guest/kernel/*.py
var kernelSource embed.FS

const kernelDir = vmm.BuildDir + "/kernel"

var kernelFiles = sync.OnceValue(func() []vmm.File {
	site, _ := pythonSupport(false)
	return slices.Concat(site, embeddedFolder(notebookFiles, "guest/notebook", kernelDir), embeddedFolder(kernelSource, "guest/kernel", kernelDir))
})

// Cell is code for a kernel. Its reports carry Mark, and the last has its exit status.
type Cell struct {
	Code string            `json:"code"`
	Dir  string            `json:"dir"`
	Env  map[string]string `json:"env"`
	Mark string            `json:"mark"`
}

// Request returns the input that makes a kernel run the cell.
func (c Cell) Request() []byte {
	request, _ := json.Marshal(c) // strings always encode
	return append(request, '\n')
}

// Kernel returns the command of a Python process that runs one Cell after
// another and keeps their variables. SIGINT interrupts a cell.
func (l Lent) Kernel(ctx context.Context) (vmm.Command, error) {
	command, err := l.kernelCommand()
	if err != nil {
		return command, err
	}
	if !l.OwnRoot {
		command.Warm = l.Grader.KernelWarmth()
	}
	return command, l.share(ctx, kernelFiles())
}

func (l Lent) kernelCommand() (vmm.Command, error) {
	program, err := l.interpreter(python, "python3")
	_, env := pythonSupport(false)
	return vmm.Command{Args: []string{program, "-u", kernelDir + "/start_kernel.py", vmm.Workspace}, Env: slices.Concat(l.env(), env), Limits: l.Limits}, err
}

// KernelWarmth returns the standby of a kernel on the usual root, or "" if there is none.
func (g *Grader) KernelWarmth() vmm.Warmth {
	g.kernelOnce.Do(func() {
		command, err := Lent{Grader: g}.kernelCommand()
		if err != nil || g.config.Cold {
			return
		}
		standby := vmm.Standby{Args: append(command.Args, "standby"), Env: command.Env, Await: true}
		for _, file := range kernelFiles() {
			standby.Files = append(standby.Files, wire.File(file))
		}
		g.kernelWarmth = standby.Warmth()
	})
	return g.kernelWarmth
}
