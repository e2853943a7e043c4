package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"sparkler/vmm"
)

var _ = register("version", "Print the version.", &versionCmd{})

// release is set by the linker in "make dist".
var release string

type versionCmd struct{}

func (versionCmd) Run() error {
	_, err := fmt.Println(versionLine())
	return err
}

func versionLine() string {
	return fmt.Sprintf("sparkler %s (%s/%s, %s, agent %s)", version(), runtime.GOOS, runtime.GOARCH, runtime.Version(), vmm.Build())
}

// version falls back on what Go stamps into a build from a clone.
func version() string {
	stamped := "0.0.0-dev"
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		stamped = info.Main.Version[1:]
	}
	return cmp.Or(release, stamped)
}
