package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"sparkler/vmm/image"
)

// emulatedCPU can run guests of its own. The features taken away are those that QEMU would warn of.
const emulatedCPU = "EPYC,+svm,+npt,-rdseed,-sha-ni,-fxsr-opt,-misalignsse,-3dnowprefetch,-osvw,-topoext,-nrip-save,-xsavec"

// hostModules give the emulated machine a /dev/kvm.
var hostModules = []string{"irqbypass", "kvm", "kvm-amd"}

// runEmulated boots the guests' own kernel and root as a host, with the bundle as its second disk.
func runEmulated(ctx context.Context, work string, img *image.Image, o options) error {
	qemu, err := exec.LookPath("qemu-system-x86_64")
	mkfs, mkfsErr := exec.LookPath("mke2fs")
	if mkfsErr != nil {
		mkfs, mkfsErr = exec.LookPath("/sbin/mke2fs")
	}
	if err != nil || mkfsErr != nil {
		return errors.New("the emulated host needs QEMU and mke2fs; install with: sudo apt-get install qemu-system-x86 e2fsprogs")
	}
	b := bundleIn(work)
	initramfs, err := img.Initramfs(b.program("lab"), hostModules...)
	if err = errors.Join(err, os.WriteFile(filepath.Join(work, "initramfs"), initramfs, 0o644)); err != nil {
		return err
	}
	// The file is sparse, with room for snapshots.
	if err := command(ctx, mkfs, "-q", "-t", "ext4", "-O", "^has_journal", "-d", string(b), filepath.Join(work, "disk"), "24G").Run(); err != nil {
		return fmt.Errorf("make the emulated host's disk: %w", err)
	}
	say("booting the emulated host, with time stretched %d times", o.scale)
	cmd := command(ctx, qemu,
		// With a second CPU, QEMU can run stale code while the kernel patches itself, which ends in a panic.
		"-M", "q35", "-accel", "tcg", "-cpu", emulatedCPU, "-smp", "1", "-m", "6G",
		"-nodefaults", "-display", "none", "-no-reboot", "-serial", "stdio", "-serial", "file:verdict",
		"-kernel", img.Kernel(), "-initrd", "initramfs",
		"-append", fmt.Sprint("console=ttyS0 loglevel=3 panic=-1 mitigations=off cryptomgr.notests SPARKLER_TIME_SCALE=", o.scale),
		"-drive", "if=virtio,format=raw,readonly=on,file="+strings.ReplaceAll(img.Root(), ",", ",,"),
		"-drive", "if=virtio,format=raw,cache=unsafe,file=disk")
	cmd.Dir, cmd.Stdin = work, nudges{}
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("run QEMU: %w", err)
	}
	if verdict, _ := os.ReadFile(filepath.Join(work, "verdict")); !strings.Contains(string(verdict), passVerdict) {
		return errors.New("the run on the emulated host did not pass")
	}
	return nil
}

// nudges types an XON on the console each second, which the terminal swallows. The emulated CPU
// can halt with its timer's interrupt lost, and would then sleep until another one comes.
type nudges struct{}

func (nudges) Read(p []byte) (int, error) {
	time.Sleep(time.Second)
	return copy(p, "\x11"), nil
}
