package launcher

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"

	sdk "github.com/firecracker-microvm/firecracker-go-sdk"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	// overhead is host memory for Firecracker itself, page tables and cached reads.
	overhead = 192 * vmm.MB
	maxFiles = 128
	// anyNode keeps the SDK from pinning every machine to the first NUMA node.
	anyNode = -1
)

// bounds are a machine's limits on the host, in bytes.
type bounds struct{ memory, fileSize int64 }

func jailBase(dir vmdir.Dir) string { return filepath.Join(dir.Run(), "jails") }

// jailerCommand returns the command that becomes the machine's Firecracker.
// That installs its seccomp filter unless an argument says otherwise, and none does.
func (m *machine) jailerCommand(ctx context.Context, b bounds) *exec.Cmd {
	cmd := sdk.NewJailerCommandBuilder().
		WithBin(m.dir.Program(vmdir.Jailer)).
		WithExecFile(filepath.Join(m.dir.Run(), vmdir.Firecracker)).
		WithChrootBaseDir(jailBase(m.dir)).
		WithID(m.id).WithUID(m.uid).WithGID(m.uid).
		WithNumaNode(anyNode).
		WithCgroupVersion(fmt.Sprint(m.cgroups.version)).
		WithParentCgroup(m.cgroups.parent).
		WithCgroupArgs(m.cgroups.settings(b.memory+b.memory/128+overhead)...).
		WithFirecrackerArgs("--api-sock", "/"+apiSocket, "--level", "Warning").
		Build(context.WithoutCancel(ctx))
	// The SDK has no way to say these.
	cmd.Args = slices.Insert(cmd.Args, 1,
		"--resource-limit", fmt.Sprint("fsize=", b.fileSize),
		"--resource-limit", fmt.Sprint("no-file=", maxFiles))
	cmd.Env = []string{}
	return cmd
}
