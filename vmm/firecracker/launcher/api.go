package launcher

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	sdkclient "github.com/firecracker-microvm/firecracker-go-sdk/client"
	"github.com/firecracker-microvm/firecracker-go-sdk/client/models"
	"github.com/firecracker-microvm/firecracker-go-sdk/client/operations"
	openapi "github.com/go-openapi/runtime/client"
	"github.com/go-openapi/strfmt"

	"sparkler/vmm"
)

const (
	// guestCID is the lowest address that a guest can have on its own vsock device.
	guestCID = 3
	// maxAnswer bounds what Firecracker can make the launcher read.
	maxAnswer = 4096
)

// bootArgs make a guest that panics end at once. Huge pages would have each copy
// take 2 MB of the host for every page that it writes. The kernel hands the last
// argument to the agent as its environment.
func bootArgs() string {
	return "console=ttyS0 quiet reboot=k panic=-1 pci=off swiotlb=noforce audit=0 cryptomgr.notests " +
		"i8042.noaux i8042.nomux i8042.dumbkbd transparent_hugepage=never cgroup_favordynmods=true " +
		fmt.Sprint("SPARKLER_TIME_SCALE=", vmm.Scale(time.Second).Seconds())
}

// api drives one Firecracker. It uses the SDK's client and not its Machine,
// which would follow paths in the jail as root, and polls slowly.
type api struct{ ops operations.ClientIface }

func newAPI(dial func(context.Context) (net.Conn, error)) *api {
	transport := openapi.New(sdkclient.DefaultHost, sdkclient.DefaultBasePath, sdkclient.DefaultSchemes)
	transport.Transport = &http.Transport{
		DisableKeepAlives:  true,
		DisableCompression: true,
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			conn, err := dial(ctx)
			if err != nil {
				return nil, err
			}
			return &boundedConn{conn, io.LimitReader(conn, maxAnswer)}, nil
		},
	}
	return &api{sdkclient.New(transport, strfmt.Default).Operations}
}

type boundedConn struct {
	net.Conn
	rest io.Reader
}

func (c *boundedConn) Read(p []byte) (int, error) { return c.rest.Read(p) }

// boot starts a guest with one CPU, a read-only disk and vsock, and no other device.
func (a *api) boot(ctx context.Context, memoryMB int) error {
	_, err := a.ops.PutMachineConfiguration(operations.NewPutMachineConfigurationParamsWithContext(ctx).
		WithBody(&models.MachineConfiguration{VcpuCount: new(int64(1)), MemSizeMib: new(int64(memoryMB))}))
	if err != nil {
		return plain(err)
	}
	_, err = a.ops.PutGuestBootSource(operations.NewPutGuestBootSourceParamsWithContext(ctx).
		WithBody(&models.BootSource{KernelImagePath: new("/" + kernelFile), InitrdPath: "/" + initramfsFile, BootArgs: bootArgs()}))
	if err != nil {
		return plain(err)
	}
	_, err = a.ops.PutGuestDriveByID(operations.NewPutGuestDriveByIDParamsWithContext(ctx).WithDriveID("root").
		WithBody(&models.Drive{DriveID: new("root"), PathOnHost: new("/" + rootFile), IsReadOnly: new(true), IsRootDevice: new(false)}))
	if err != nil {
		return plain(err)
	}
	_, err = a.ops.PutGuestVsock(operations.NewPutGuestVsockParamsWithContext(ctx).
		WithBody(&models.Vsock{GuestCid: new(int64(guestCID)), UdsPath: new("/" + vsockSocket)}))
	if err != nil {
		return plain(err)
	}
	_, err = a.ops.CreateSyncAction(operations.NewCreateSyncActionParamsWithContext(ctx).
		WithInfo(&models.InstanceActionInfo{ActionType: new(models.InstanceActionInfoActionTypeInstanceStart)}))
	return plain(err)
}

// snapshot pauses the guest for good and writes it to the jail's files, whose names have the prefix.
func (a *api) snapshot(ctx context.Context, prefix string) error {
	_, err := a.ops.PatchVM(operations.NewPatchVMParamsWithContext(ctx).WithBody(&models.VM{State: new(models.VMStatePaused)}))
	if err != nil {
		return plain(err)
	}
	_, err = a.ops.CreateSnapshot(operations.NewCreateSnapshotParamsWithContext(ctx).
		WithBody(&models.SnapshotCreateParams{MemFilePath: new("/" + prefix + memoryFile), SnapshotPath: new("/" + prefix + stateFile)}))
	return plain(err)
}

// restore maps the snapshot's memory privately, so that copies share each page until they write it.
func (a *api) restore(ctx context.Context) error {
	_, err := a.ops.LoadSnapshot(operations.NewLoadSnapshotParamsWithContext(ctx).WithBody(&models.SnapshotLoadParams{
		SnapshotPath: new("/" + stateFile),
		MemBackend:   &models.MemoryBackend{BackendType: new(models.MemoryBackendBackendTypeFile), BackendPath: new("/" + memoryFile)},
		ResumeVM:     true,
	}))
	return plain(err)
}

// plain keeps an error's text alone, fit for a terminal.
func plain(err error) error {
	if err == nil {
		return nil
	}
	return errors.New(printable(err.Error()))
}
