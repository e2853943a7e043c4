package main

import (
	"context"
	"log/slog"
	"os"

	"sparkler/vmm/firecracker/launcher"
)

var _ = register("launcher", "Start and stop microVMs for the server. Runs as root; setup makes it a service.", &launcherCmd{})

// vmDirFlag names the folder in which root keeps all that microVMs need.
type vmDirFlag struct {
	VMDir string `name:"vm-dir" default:"/var/lib/sparkler-vm" placeholder:"DIR" help:"Root's folder for microVMs (default: ${default})."`
}

type launcherCmd struct {
	vmDirFlag
	MaxVMs   int `name:"max-vms" default:"512" help:"How many microVMs may exist at once."`
	FirstUID int `name:"first-uid" default:"1900000000" help:"The first of the user IDs that microVMs run as, one each."`
	PausedGB int `name:"paused-disk" default:"32" placeholder:"GB" help:"Disk for paused sandboxes, each as large as its guest's memory (default: ${default})."`
}

func (c *launcherCmd) Run(ctx context.Context) error {
	return launcher.Run(ctx, launcher.Config{
		Dir: c.VMDir, Machines: c.MaxVMs, FirstUID: c.FirstUID, PausedMB: c.PausedGB << 10, Log: slog.New(slog.NewTextHandler(os.Stderr, nil)),
	})
}
