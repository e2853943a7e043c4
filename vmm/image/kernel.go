package image

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	moduleSuffix = ".ko.xz"
	// maxKernel bounds a kernel or module, packed or not.
	maxKernel = 256 << 20
)

// extractKernel takes the kernel and its modules from the tar stream of an
// unpacked kernel package, and returns the kernel's release.
func extractKernel(archive io.Reader, dir string) (release string, err error) {
	in := tar.NewReader(archive)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		name := path.Join("/", header.Name)
		found, isKernel := strings.CutPrefix(name, "/boot/vmlinuz-")
		if header.Typeflag != tar.TypeReg || !isKernel && !strings.HasSuffix(name, moduleSuffix) {
			continue
		}
		if header.Size > maxKernel {
			return "", fmt.Errorf("%s is larger than %d bytes", name, maxKernel)
		}
		content, err := io.ReadAll(in)
		if err != nil {
			return "", err
		}
		target := filepath.Join(dir, modulesName, path.Base(name))
		if isKernel {
			if release != "" {
				return "", fmt.Errorf("the package holds two kernels, %s and %s", release, found)
			}
			release, target = found, filepath.Join(dir, kernelName)
			if content, err = unpackKernel(content); err != nil {
				return "", fmt.Errorf("%s: %w", name, err)
			}
		}
		if err := os.WriteFile(target, content, 0o644); err != nil {
			return "", err
		}
	}
	if release == "" {
		return "", errors.New("the package holds no kernel")
	}
	return release, nil
}

// Offsets in a bzImage, from the x86 boot protocol.
const (
	setupSectorsAt  = 0x1f1
	signatureAt     = 0x202
	payloadOffsetAt = 0x248
	payloadLengthAt = 0x24c
	sectorSize      = 512
)

// unpackKernel returns the ELF file inside a bzImage, which is the form that Firecracker boots.
func unpackKernel(bzImage []byte) ([]byte, error) {
	if len(bzImage) < payloadLengthAt+4 || !bytes.HasPrefix(bzImage[signatureAt:], []byte("HdrS")) {
		return nil, errors.New("not an x86 kernel image")
	}
	start := (int64(bzImage[setupSectorsAt])+1)*sectorSize + int64(binary.LittleEndian.Uint32(bzImage[payloadOffsetAt:]))
	// The payload's last four bytes state its unpacked size.
	end := start + int64(binary.LittleEndian.Uint32(bzImage[payloadLengthAt:])) - 4
	if end <= start || end > int64(len(bzImage)) {
		return nil, errors.New("the kernel image is cut short")
	}
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(maxKernel), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	kernel, err := decoder.DecodeAll(bzImage[start:end], nil)
	if err != nil {
		return nil, fmt.Errorf("unpack the kernel as zstd: %w", err)
	}
	if !bytes.HasPrefix(kernel, []byte(elf.ELFMAG)) {
		return nil, errors.New("the unpacked kernel is not an ELF file")
	}
	return kernel, nil
}
