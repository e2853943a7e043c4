// Package jail is the back end for hosts where no microVM boots. A sandbox is
// the agent as PID 1 of new user, mount, PID, network, IPC and UTS namespaces,
// with the host's toolchains as its read-only root. It shares the host's kernel.
// Which toolchains to show is left to the caller.
package jail

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/cgroup"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/wire"
)

const (
	cgroupPrefix = "sparkler-jail-"
	// footprint is the agent's memory and the kernel's for its namespaces.
	footprint = 6 * vmm.MB
)

// agentCapabilities hold only within the sandbox's own user namespace.
var agentCapabilities = []uintptr{
	unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETUID, unix.CAP_SETGID, unix.CAP_SETPCAP,
	unix.CAP_DAC_OVERRIDE, unix.CAP_SYS_PTRACE, unix.CAP_SYS_CHROOT, unix.CAP_SYS_NICE,
}

// Config says what a jail's programs see of the host.
type Config struct {
	// Paths are shown read-only, beside /usr and what the dynamic linker needs.
	Paths []string
	// Hide lists folders that appear empty even where they lie within those.
	Hide []string
	// Roots holds the templates. It may be nil.
	Roots *rootfs.Store
	// Agent is the path of sparkler-agent. The default is vmm.AgentPath.
	Agent string
	// NoCgroups limits programs the way a host without cgroups does.
	NoCgroups bool
}

// Backend starts jails. It implements vmm.Backend.
type Backend struct {
	agent    string
	root     wire.Jail
	config   Config
	users    hostUsers
	cgroups  *cgroup.Claim
	noCgroup error // why cgroups is nil
	started  atomic.Uint64
}

// New removes what crashed servers left behind and proves, by running a program
// in one, that this host can make jails. If it cannot, the error says what to change.
func New(c Config) (*Backend, error) {
	b := &Backend{agent: c.Agent, config: c, users: findHostUsers(), noCgroup: errors.New("they are turned off")}
	var err error
	if b.agent == "" {
		if b.agent, err = vmm.AgentPath(); err != nil {
			return nil, err
		}
	}
	if b.root, err = planRoot(c.Paths, c.Hide); err != nil {
		return nil, err
	}
	if !c.NoCgroups {
		b.cgroups, b.noCgroup = cgroup.NewClaim(cgroupPrefix)
	}
	err = b.prove()
	if err != nil && b.cgroups != nil { // a host can let us make groups and yet not use them
		b.cgroups, b.noCgroup = nil, errors.Join(err, b.cgroups.Release())
		err = b.prove()
	}
	if errors.Is(err, vmm.ErrWrongAgent) {
		return nil, err
	} else if err != nil {
		return nil, &Refusal{Cause: err, Fix: diagnose(os.DirFS("/"))}
	}
	return b, nil
}

func (b *Backend) prove() error {
	ctx := context.Background() // every wait on a sandbox has a deadline of its own
	sandbox, err := b.Start(ctx, vmm.Spec{})
	if err != nil {
		return err
	}
	exit, err := sandbox.Run(ctx, vmm.Command{Args: []string{"true"}, Isolated: true}, nil)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf(`"true" exited with status %d`, exit.Code)
	}
	return errors.Join(err, sandbox.Close())
}

// Fit keeps the template alone: a jail serves any limits, which are set for each process.
func (b *Backend) Fit(spec vmm.Spec) vmm.Spec { return vmm.Spec{Template: spec.Template} }

// Start starts a jail.
func (b *Backend) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	j := &jail{root: b.root, user: wire.UID}
	conn, err := b.launchFrom(ctx, j, spec)
	if err != nil {
		if err = errors.Join(err, j.destroy()); len(j.said) > 0 {
			err = errors.New(strings.TrimSpace(string(j.said)))
		}
		return nil, err
	}
	sandbox, err := vmm.Connect(ctx, vmm.Machine{Conn: conn, Destroy: j.destroy, Memory: j.memory, Yield: j.yield})
	if said := strings.TrimSpace(string(j.said)); err != nil && said != "" {
		return nil, errors.New(said)
	}
	return sandbox, err
}

func (b *Backend) launch(j *jail, number uint64) (*os.File, error) {
	uid, gid := b.users.pick(number)
	attributes := &syscall.SysProcAttr{
		// Package syscall would copy the server's page tables so as to map the ids
		// before the exec. Mapping them afterwards allows a vfork, whose cost does
		// not grow with the server.
		Cloneflags: unix.CLONE_VM | unix.CLONE_VFORK | unix.CLONE_NEWUSER | unix.CLONE_NEWNS |
			unix.CLONE_NEWPID | unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS,
		AmbientCaps: agentCapabilities,
		Setsid:      true, // away from the server's terminal and its Ctrl-C
	}
	root := j.root
	var cgroupDirs []*os.File
	if b.cgroups != nil {
		if err := j.makeCgroup(b.cgroups.Group, strconv.FormatUint(number, 10), uid); err != nil {
			return nil, err
		}
		cgroupDirs, root.Cgroups, root.Layout = j.group.Dirs, len(j.group.Dirs), j.group.Layout
		if j.agentGroup != nil {
			attributes.UseCgroupFD, attributes.CgroupFD = true, int(j.agentGroup.Dirs[0].Fd())
		}
	}
	config, err := json.Marshal(root)
	if err != nil {
		return nil, err
	}
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	ours, theirs := os.NewFile(uintptr(ends[0]), "agent"), os.NewFile(uintptr(ends[1]), "host")
	defer func() { _ = theirs.Close() }()
	j.agent = &exec.Cmd{
		Path: b.agent, Args: []string{"sparkler-agent", "jail", string(config)}, Dir: "/",
		Env:    []string{"GOMAXPROCS=1"}, // a thread for each of the host's cores would be wasted
		Stderr: &j.said, ExtraFiles: append([]*os.File{theirs}, cgroupDirs...), SysProcAttr: attributes,
	}
	if err := j.agent.Start(); err != nil {
		return nil, errors.Join(fmt.Errorf("make namespaces: %w", err), ours.Close())
	}
	if err := b.users.mapInto(j.agent.Process.Pid, j.user, uid, gid); err != nil {
		return nil, errors.Join(fmt.Errorf("map the sandbox's user: %w", err), ours.Close())
	}
	return ours, nil
}

// Close removes the back end's cgroup.
func (b *Backend) Close() error {
	if b.cgroups == nil {
		return nil
	}
	return b.cgroups.Release()
}
