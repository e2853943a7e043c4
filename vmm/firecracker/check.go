package firecracker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"sparkler/vmm"
	"sparkler/vmm/firecracker/internal/control"
)

// Check says whether microVMs work here, and stops at the first thing that keeps
// them from it. It boots a real guest, whatever the answer was last time.
func Check(ctx context.Context, config Config) []vmm.Finding {
	if runtime.GOARCH != "amd64" {
		return []vmm.Finding{{What: "microVMs need an x86-64 host, and this one is " + runtime.GOARCH, Fix: "Use the jail on this host."}}
	}
	if _, err := os.Stat("/dev/kvm"); err != nil {
		return []vmm.Finding{{
			What: "this host has no /dev/kvm",
			Fix:  "Turn on virtualisation in the firmware, or nested virtualisation for a rented server. Otherwise use the jail.",
		}}
	}
	status, err := describe(ctx, config.dir())
	if err != nil {
		return []vmm.Finding{{What: err.Error(), Fix: "Run: sudo sparkler setup"}}
	}
	findings := []vmm.Finding{{
		OK:   true,
		What: fmt.Sprintf("the launcher runs Firecracker %s with image %s on cgroup v%d", status.Firecracker, status.Image, status.Cgroups),
	}}
	began := time.Now()
	m, err := launch(ctx, config.dir(), control.Boot, control.Template{MemoryMB: control.Sizes[0]})
	if err != nil {
		return append(findings, vmm.Finding{
			What: err.Error(),
			Fix:  "Many virtual machines offer a /dev/kvm that cannot run a guest. Use bare metal or nested virtualisation, or else the jail.",
		})
	}
	if err := m.prove(ctx); err != nil {
		return append(findings, vmm.Finding{What: err.Error(), Fix: "Run sudo sparkler setup from this build, and restart the launcher."})
	}
	findings = append(findings, vmm.Finding{OK: true, What: fmt.Sprintf("a microVM booted and ran a program in %.1f s", time.Since(began).Seconds())})
	if m.unfiltered {
		// Guests work, so this is a remark and no failure.
		findings = append(findings, vmm.Finding{OK: true, What: weakFilter})
	}
	return findings
}

// prove runs a program in the machine and stops it.
func (m *machine) prove(ctx context.Context) error {
	sandbox, err := m.connect(ctx, m.stop)
	if err != nil {
		return err
	}
	exit, err := sandbox.Run(ctx, vmm.Command{Args: []string{"true"}, Isolated: true}, nil)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("the guest's true ended with status %d", exit.Code)
	}
	return errors.Join(err, sandbox.Close())
}
