package jail

import (
	"fmt"
	"io/fs"
	"os"
	"strings"

	"sparkler/vmm"
)

// CgroupFix says how an operator gets the jail a cgroup.
const CgroupFix = `Start Sparkler with "systemd-run --user --scope -p Delegate=yes sparkler serve", ` +
	`from a systemd service with Delegate=yes, or as root.`

// Refusal means that this host cannot isolate programs, so none will be run.
type Refusal struct {
	Cause error
	// Fix says what to change.
	Fix string
}

func (r *Refusal) Error() string {
	return fmt.Sprintf("this host cannot isolate programs, so Sparkler runs none: %v\n%s", r.Cause, r.Fix)
}

func (r *Refusal) Unwrap() error { return r.Cause }

// Isolation describes the jail as this host allows it.
func (b *Backend) Isolation() vmm.Isolation {
	isolation := vmm.Isolation{Name: "jail", Footprint: footprint}
	switch {
	case b.cgroups == nil:
		isolation.Detail = "namespaces and seccomp, without cgroups"
		isolation.Weaknesses = append(isolation.Weaknesses, fmt.Sprintf(
			"There are no cgroups (%v). Memory, CPU time and processes are sampled instead, so a program can "+
				"pass its limits for a moment, memory that it parks in the kernel is not counted, and one with "+
				"many threads gets more than its share of the CPU. %s", b.noCgroup, CgroupFix))
	case b.cgroups.Layout.V2:
		isolation.Detail = "namespaces, seccomp and cgroup v2"
	default:
		isolation.Detail = "namespaces, seccomp and cgroup v1"
	}
	if b.users.count == 0 {
		isolation.Weaknesses = append(isolation.Weaknesses,
			"Programs have the server's own user id on the host, so only the namespaces keep them from the data "+
				"folder. Under a root server, or in microVMs, they have ids of their own.")
	}
	if setting(os.DirFS("/"), "proc/sys/kernel/yama/ptrace_scope") == "3" {
		isolation.Weaknesses = append(isolation.Weaknesses,
			"kernel.yama.ptrace_scope is 3, so Sparkler cannot see that a program waits for input: prompts count as "+
				"output, and waiting counts against a Run. Set it to 2 or lower and restart the host.")
	}
	return isolation
}

// diagnose names the likeliest reason that a host refuses jails, with its cure.
func diagnose(host fs.FS) string {
	exists := func(name string) bool {
		_, err := fs.Stat(host, name)
		return err == nil
	}
	var major, minor int
	release := setting(host, "proc/sys/kernel/osrelease")
	_, _ = fmt.Sscanf(release, "%d.%d", &major, &minor)
	switch {
	case major > 0 && (major < 5 || major == 5 && minor < 14):
		return fmt.Sprintf("The jail needs Linux 5.14 or later, and this is %s. On Windows, use WSL 2 and run \"wsl --update\".", release)
	case exists(".dockerenv") || exists("run/.containerenv"):
		return "A container's defaults forbid the namespaces and mounts that the jail is made of. Start it with " +
			"--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined " +
			"(in Podman: unmask=ALL for the last), or run Sparkler outside it."
	case setting(host, "proc/sys/user/max_user_namespaces") == "0":
		return sysctlFix("User namespaces are turned off.", "user.max_user_namespaces=15000")
	case setting(host, "proc/sys/kernel/unprivileged_userns_clone") == "0":
		return sysctlFix("User namespaces are for root alone.", "kernel.unprivileged_userns_clone=1")
	case setting(host, "proc/sys/kernel/apparmor_restrict_unprivileged_userns") == "1":
		return sysctlFix("Ubuntu's AppArmor restricts user namespaces.", "kernel.apparmor_restrict_unprivileged_userns=0") +
			" To allow them for Sparkler alone, give its program an AppArmor profile as docs/isolation.md shows."
	}
	return "Allow this user to make user namespaces and to mount inside them. A systemd unit must not set " +
		"RestrictNamespaces, ProtectKernelTunables or ProtectProc, and Sparkler must not run in a chroot."
}

func sysctlFix(cause, assignment string) string {
	return fmt.Sprintf(`%s Run "sudo sysctl -w %s", and put that setting in /etc/sysctl.d/60-sparkler.conf to keep it.`, cause, assignment)
}

func setting(host fs.FS, name string) string {
	text, _ := fs.ReadFile(host, name)
	return strings.TrimSpace(string(text))
}
