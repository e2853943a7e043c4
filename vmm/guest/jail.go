package guest

import (
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"

	"golang.org/x/sys/unix"

	"sparkler/vmm/cgroup"
	"sparkler/vmm/wire"
)

// etc stands in for the host's user database and host names.
//
//go:embed etc
var etc embed.FS

const connectionFD = 3

// ServeJail is the agent of a jail. It builds the root that config describes and
// serves the host until that hangs up. The caller's exit then ends the sandbox.
func ServeJail(build, config string) error {
	if os.Getpid() != 1 {
		return errors.New("the agent runs only as the first process of a sandbox")
	}
	var jail wire.Jail
	if err := json.Unmarshal([]byte(config), &jail); err != nil {
		return err
	}
	var group *cgroup.Group
	if jail.Cgroups > 0 {
		group = &cgroup.Group{Layout: jail.Layout}
		for i := range jail.Cgroups {
			group.Dirs = append(group.Dirs, os.NewFile(uintptr(connectionFD+1+i), "cgroup"))
		}
	}
	// The host speaks once it has mapped the agent's user.
	if err := unix.SetNonblock(connectionFD, true); err != nil {
		return err
	}
	host := os.NewFile(connectionFD, "host")
	template, err := awaitLayer(host)
	if err != nil {
		return err
	}
	// When the host runs out of memory, a sandbox goes before the server.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	if err := enterRoot(jail, template); err != nil {
		return err
	}
	if err := template.apply(jail.Hide); err != nil {
		return err
	}
	calmMonitor()
	a, err := newAgent(build, group)
	if err != nil {
		return err
	}
	a.serve(host)
	return nil
}

// enterRoot replaces the host's file system with the sandbox's.
func enterRoot(jail wire.Jail, template *layer) error {
	if err := mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return err
	}
	// The host's paths are taken while the agent is still the server's user,
	// who may be the only one able to reach them.
	devices, err := cloneDevices()
	if err != nil {
		return err
	}
	var shown []tree
	for _, name := range jail.Show {
		t, err := cloneTree(name, unix.MOUNT_ATTR_RDONLY|unix.MOUNT_ATTR_NODEV)
		if err != nil {
			return err
		}
		shown = append(shown, t)
	}
	if err := errors.Join(template.hold(), becomeStudent(template.user())); err != nil {
		return err
	}
	const root = "/dev" // any folder that every host has will do
	if err := mountTmpfs(root, 1<<20); err != nil {
		return err
	}
	if err := errors.Join(fillRoot(root, shown, jail), fillDev(root, devices)); err != nil {
		return err
	}
	// The kernel mounts /proc only where one is already in full view.
	if err := mount("proc", root+"/proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return err
	}
	if err := unix.Chdir(root); err != nil {
		return err
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return fmt.Errorf("change root: %w", err)
	}
	return errors.Join(unix.Unmount(".", unix.MNT_DETACH), unix.Chdir("/"), readOnly("/"))
}

func fillRoot(root string, shown []tree, jail wire.Jail) error {
	err := os.CopyFS(root, etc)
	for _, dir := range []string{wire.WorkDir, wire.Workspace, wire.BuildDir, wire.DataDir, wire.InputDir, wire.OutputDir, tmpDir, "/proc"} {
		err = errors.Join(err, os.Mkdir(root+dir, 0o755))
	}
	for name, target := range jail.Links {
		err = errors.Join(err, os.MkdirAll(path.Dir(root+name), 0o755), os.Symlink(target, root+name))
	}
	for _, t := range shown {
		err = errors.Join(err, t.attach(root))
	}
	for _, dir := range jail.Hide {
		// What the agent cannot reach, no program can.
		if hideErr := mount("tmpfs", root+dir, "tmpfs", unix.MS_RDONLY, "size=4k,mode=555"); !errors.Is(hideErr, unix.EACCES) {
			err = errors.Join(err, hideErr)
		}
	}
	return err
}
