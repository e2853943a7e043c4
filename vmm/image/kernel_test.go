package image

import (
	"archive/tar"
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"
	"pgregory.net/rapid"
)

const elfKernel = "\x7fELF and the rest of a kernel"

func bzImageOf(t *testing.T, kernel string) []byte {
	t.Helper()
	encoder, err := zstd.NewWriter(nil)
	must(t, err)
	payload := binary.LittleEndian.AppendUint32(encoder.EncodeAll([]byte(kernel), nil), uint32(len(kernel)))
	const setupSectors, offset = 3, 40
	head := make([]byte, (setupSectors+1)*512+offset)
	head[0x1f1] = setupSectors
	copy(head[0x202:], "HdrS")
	binary.LittleEndian.PutUint32(head[0x248:], offset)
	binary.LittleEndian.PutUint32(head[0x24c:], uint32(len(payload)))
	return append(append(head, payload...), "decompressor"...)
}

func TestTheKernelAndItsModulesAreTakenFromThePackage(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, modulesName), 0o755))
	release, err := extractKernel(tarOf(t,
		entry{Header: tar.Header{Name: "./boot/vmlinuz-6.12.1-cloud"}, text: string(bzImageOf(t, elfKernel))},
		entry{Header: tar.Header{Name: "./usr/lib/modules/6.12.1-cloud/../../../../../vsock.ko.xz"}, text: "module"},
	), dir)
	if err != nil || release != "6.12.1-cloud" {
		t.Fatalf("got %q, %v, want 6.12.1-cloud", release, err)
	}
	for name, want := range map[string]string{kernelName: elfKernel, "modules/vsock.ko.xz": "module"} {
		if got, err := os.ReadFile(filepath.Join(dir, name)); string(got) != want {
			t.Errorf("got %q, %v in %s, want %q", got, err, name, want)
		}
	}
	_, err = extractKernel(tarOf(t), dir)
	wantError(t, err, "no kernel")
}

func TestADamagedKernelIsRefused(t *testing.T) {
	good := bzImageOf(t, elfKernel)
	for want, bzImage := range map[string][]byte{"not an x86": []byte("MZ"), "cut short": good[:2100], "not an ELF": bzImageOf(t, "text")} {
		_, err := unpackKernel(bzImage)
		wantError(t, err, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		bzImage := append([]byte(nil), good...)
		at := rapid.OneOf(rapid.Just(setupSectorsAt), rapid.IntRange(payloadOffsetAt, payloadLengthAt+3), rapid.IntRange(2088, len(good)-1))
		bzImage[at.Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		if kernel, err := unpackKernel(bzImage); err == nil && string(kernel) != elfKernel {
			t.Fatalf("got kernel %q, want the true one or an error", kernel)
		}
	})
}
