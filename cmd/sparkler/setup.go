package main

import (
	"cmp"
	"context"
	"os"

	"sparkler/grader"
	"sparkler/vmm/firecracker/setup"
)

var _ = register("setup", "Take a KVM host from nothing to microVMs. Run it with sudo, and again after an upgrade.", &setupCmd{})

type setupCmd struct {
	vmDirFlag
	mirrorFlag
	User           string `placeholder:"NAME" help:"Let this user, by name or ID, start microVMs (default: who ran sudo)."`
	FirecrackerURL string `name:"firecracker-url" placeholder:"URL" help:"Fetch Firecracker's release archive from here. The checksum stays the same."`
	Service        bool   `default:"true" negatable:"" help:"Install the launcher as a service, where systemd runs."`
}

func (c *setupCmd) Run(ctx context.Context) error {
	return setup.Run(ctx, setup.Config{
		Dir: c.VMDir, User: cmp.Or(c.User, os.Getenv("SUDO_USER")), Mirrors: c.Mirror, Packages: addedPackages, Scripts: grader.ImageScripts(),
		ReleaseURL: c.FirecrackerURL, Service: c.Service, Out: os.Stdout,
	})
}
