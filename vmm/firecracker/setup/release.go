package setup

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path"
	"strings"
	"time"

	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	version    = "v1.16.1"
	releaseURL = "https://github.com/firecracker-microvm/firecracker/releases/download/" + version + "/firecracker-" + version + "-x86_64.tgz"
	releaseSum = "382a02a869e4d6d5cb14c40577f9545e8458021ea8b0b2d3fc10ec14d9c242e6"

	// These are several times the real archive, packed and unpacked.
	maxArchive   = 32 << 20
	maxUnpacked  = 128 << 20
	downloadTime = 10 * time.Minute
)

// programs are what a release must hold.
var programs = []string{vmdir.Firecracker, vmdir.Jailer}

func (s *setup) installFirecracker(ctx context.Context) error {
	if firecracker, err := exec.LookPath(vmdir.Firecracker); err == nil {
		return s.adoptFirecracker(ctx, firecracker)
	}
	if versionOf(ctx, s.dir.Program(vmdir.Firecracker)) == version && versionOf(ctx, s.dir.Program(vmdir.Jailer)) == version {
		s.say("Firecracker: %s is installed", version)
		return nil
	}
	url := cmp.Or(s.ReleaseURL, releaseURL)
	s.say("Firecracker: downloading %s", url)
	if err := s.installRelease(ctx, url, releaseSum); err != nil {
		return fmt.Errorf("install Firecracker %s (or put firecracker and jailer on PATH): %w", version, err)
	}
	s.say("Firecracker: %s, checksum verified", version)
	return nil
}

func (s *setup) adoptFirecracker(ctx context.Context, firecracker string) error {
	jailer, err := exec.LookPath(vmdir.Jailer)
	if err != nil {
		return fmt.Errorf("%s is on PATH without its jailer: add that, or take both off PATH to get the official release", firecracker)
	}
	found, other := versionOf(ctx, firecracker), versionOf(ctx, jailer)
	if found == "" || found != other {
		return fmt.Errorf("%s and %s must be of one version, and say %q and %q", firecracker, jailer, found, other)
	}
	s.say("Firecracker: %s from %s", found, firecracker)
	if found != version {
		s.say("Firecracker: Sparkler is tested with %s alone", version)
	}
	return errors.Join(s.copyProgram(vmdir.Firecracker, firecracker), s.copyProgram(vmdir.Jailer, jailer))
}

// versionOf returns the second word that a program prints about itself, or nothing.
func versionOf(ctx context.Context, program string) string {
	output, err := exec.CommandContext(ctx, program, "--version").Output()
	if words := strings.Fields(string(output)); err == nil && len(words) > 1 {
		return words[1]
	}
	return ""
}

// installRelease writes nothing unless the whole archive is right.
func (s *setup) installRelease(ctx context.Context, url, wantSum string) error {
	archive, err := download(ctx, url)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha256.Sum256(archive)); sum != wantSum {
		return fmt.Errorf("the download's SHA-256 checksum is %s, not %s", sum, wantSum)
	}
	found, err := unpack(archive)
	if err != nil {
		return fmt.Errorf("unpack the download: %w", err)
	}
	for _, name := range programs {
		if err := update(s.dir.Program(name), found[name], 0o755); err != nil {
			return err
		}
	}
	return nil
}

func download(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTime)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered with status %d", url, response.StatusCode)
	}
	archive, err := io.ReadAll(io.LimitReader(response.Body, maxArchive+1))
	if err != nil {
		return nil, fmt.Errorf("the download broke off: %w", err)
	}
	if len(archive) > maxArchive {
		return nil, fmt.Errorf("the download is larger than %d MB", maxArchive>>20)
	}
	return archive, nil
}

// unpack returns the programs by name. No name from the archive becomes a path.
func unpack(archive []byte) (map[string][]byte, error) {
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		return nil, err
	}
	bounded := &io.LimitedReader{R: unzipped, N: maxUnpacked}
	found := map[string][]byte{}
	for in := tar.NewReader(bounded); err == nil; {
		err = readProgram(in, found)
	}
	if bounded.N == 0 {
		return nil, fmt.Errorf("it holds more than %d MB", maxUnpacked>>20)
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	for _, name := range programs {
		if len(found[name]) == 0 {
			return nil, fmt.Errorf("it lacks %s", member(name))
		}
	}
	return found, nil
}

func readProgram(in *tar.Reader, found map[string][]byte) error {
	header, err := in.Next()
	if err != nil {
		return err
	}
	for _, name := range programs {
		if header.Typeflag == tar.TypeReg && path.Clean(header.Name) == member(name) {
			found[name], err = io.ReadAll(in)
		}
	}
	return err
}

func member(program string) string {
	return fmt.Sprintf("release-%[1]s-x86_64/%[2]s-%[1]s-x86_64", version, program)
}
