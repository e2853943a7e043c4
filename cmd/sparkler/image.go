package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"sparkler/grader"
	"sparkler/vmm/firecracker"
	"sparkler/vmm/image"
)

var _ = register("image", "Work with the image that microVMs boot.", &imageCmd{})

type imageCmd struct {
	Build imageBuildCmd `cmd:"" help:"Build the root file system and the kernel from Debian's packages."`
}

type mirrorFlag struct {
	Mirror []string `sep:"none" placeholder:"URL" help:"A Debian mirror or sources.list line; may be repeated (default: mmdebstrap's)."`
}

type imageBuildCmd struct {
	vmDirFlag
	mirrorFlag
}

func (c *imageBuildCmd) Run(ctx context.Context) error {
	img, err := image.Build(ctx, firecracker.ImageDir(c.VMDir), image.Options{Mirrors: c.Mirror, Packages: addedPackages, Scripts: grader.ImageScripts(), Progress: os.Stderr})
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: run this with sudo, or name another folder with --vm-dir", err)
	} else if err != nil {
		return err
	}
	fmt.Printf("Image %s is in %s. To put it to use, run: sudo sparkler setup\n", img.Version, img.Dir)
	return nil
}
