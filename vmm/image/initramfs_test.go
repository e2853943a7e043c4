package image

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// programWith writes an ELF file that has one segment.
func programWith(t *testing.T, segment elf.ProgType) string {
	t.Helper()
	header := elf.Header64{
		Ident:   [16]byte{0x7f, 'E', 'L', 'F', byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT)},
		Version: uint32(elf.EV_CURRENT), Phoff: 64, Phentsize: 56, Phnum: 1,
	}
	var program bytes.Buffer
	must(t, binary.Write(&program, binary.LittleEndian, header))
	must(t, binary.Write(&program, binary.LittleEndian, elf.Prog64{Type: uint32(segment)}))
	path := filepath.Join(t.TempDir(), "program")
	must(t, os.WriteFile(path, append(program.Bytes(), "odd"...), 0o755))
	return path
}

func TestCpioReadsTheInitramfs(t *testing.T) {
	if _, err := exec.LookPath("cpio"); err != nil {
		t.Skip("SKIPPED: needs cpio")
	}
	img, init := smallImage(t, t.TempDir(), "root"), programWith(t, elf.PT_LOAD)
	archive, err := img.Initramfs(init)
	must(t, err)
	cpio := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "cpio", args...)
		cmd.Stdin = bytes.NewReader(archive)
		output, err := cmd.Output()
		must(t, err)
		return string(output)
	}
	if want, _ := os.ReadFile(init); cpio("-i", "--to-stdout", "init") != string(want) {
		t.Error("got another init than was put in")
	}
	if got, want := cpio("-i", "--to-stdout", "modules/*"), strings.Join(guestModules, ""); got != want {
		t.Errorf("got modules %q, want %q", got, want)
	}
	if got := strings.Fields(cpio("-t", "modules/*")); !slices.IsSorted(got) {
		t.Errorf("got modules %q, want names that sort in loading order", got)
	}
	if again, _ := img.Initramfs(init); !bytes.Equal(again, archive) {
		t.Error("got other bytes the second time, which would make every snapshot stale")
	}
}

func TestAnInitramfsThatCannotBootIsRefused(t *testing.T) {
	img := smallImage(t, t.TempDir(), "root")
	_, err := img.Initramfs(programWith(t, elf.PT_INTERP))
	wantError(t, err, "linked dynamically")
	_, err = img.Initramfs(img.Root())
	wantError(t, err, "not an ELF")
	_, err = img.Initramfs(programWith(t, elf.PT_LOAD), "floppy")
	wantError(t, err, "lacks kernel module floppy")
}
