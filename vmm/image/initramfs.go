package image

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// guestModules reach the root disk and the host. Each follows those that it needs.
var guestModules = []string{
	"virtio_mmio", "virtio_blk", "squashfs", "overlay",
	"vsock", "vmw_vsock_virtio_transport_common", "vmw_vsock_virtio_transport",
}

// Initramfs returns an archive that boots the image with the static program at
// path init as its first process, which must call boot.Machine. That loads the
// modules that every guest needs, then those named here, in order.
func (i *Image) Initramfs(init string, modules ...string) ([]byte, error) {
	program, err := os.ReadFile(init)
	if err != nil {
		return nil, err
	}
	if err := checkStatic(program); err != nil {
		return nil, fmt.Errorf("%s cannot be a guest's first process: %w", init, err)
	}
	var archive cpio
	for _, dir := range []string{"dev", "root", modulesName} {
		archive.add(dir, syscall.S_IFDIR|0o755, nil)
	}
	archive.addConsole("dev/console")
	archive.add("init", syscall.S_IFREG|0o755, program)
	for n, name := range slices.Concat(guestModules, modules) {
		module, err := os.ReadFile(filepath.Join(i.Dir, modulesName, name+moduleSuffix))
		if err != nil {
			return nil, fmt.Errorf("the image lacks kernel module %s: %w", name, err)
		}
		archive.add(fmt.Sprintf("%s/%02d-%s%s", modulesName, n, name, moduleSuffix), syscall.S_IFREG|0o644, module)
	}
	return archive.finish(), nil
}

func checkStatic(program []byte) error {
	file, err := elf.NewFile(bytes.NewReader(program))
	if err != nil {
		return fmt.Errorf("it is not an ELF program: %w", err)
	}
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		return errors.New("it is linked dynamically")
	}
	return nil
}
