package setup

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sparkler/vmm/firecracker/internal/vmdir"
)

const (
	firecrackerMember = "release-v1.16.1-x86_64/firecracker-v1.16.1-x86_64"
	jailerMember      = "release-v1.16.1-x86_64/jailer-v1.16.1-x86_64"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type entry struct{ name, text, link string }

func archiveOf(t *testing.T, entries ...entry) []byte {
	t.Helper()
	var archive bytes.Buffer
	zipped, err := gzip.NewWriterLevel(&archive, gzip.BestSpeed)
	must(t, err)
	out := tar.NewWriter(zipped)
	for _, e := range entries {
		header := &tar.Header{Name: e.name, Size: int64(len(e.text)), Mode: 0o4777}
		if e.link != "" {
			header.Typeflag, header.Linkname = tar.TypeSymlink, e.link
		}
		must(t, out.WriteHeader(header))
		_, err := io.WriteString(out, e.text)
		must(t, err)
	}
	must(t, out.Close())
	must(t, zipped.Close())
	return archive.Bytes()
}

func sumOf(archive []byte) string { return fmt.Sprintf("%x", sha256.Sum256(archive)) }

func sending(archive []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) }
}

// newSetup downloads from handler, into a folder that is alone in the one returned.
func newSetup(t *testing.T, handler http.HandlerFunc) (s *setup, outer string) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	outer = t.TempDir()
	must(t, os.MkdirAll(filepath.Join(outer, "vm", "bin"), 0o755))
	return &setup{Config{ReleaseURL: server.URL, Out: io.Discard}, vmdir.Dir(filepath.Join(outer, "vm"))}, outer
}

func filesIn(t *testing.T, dir string) (files []string) {
	t.Helper()
	must(t, filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			text, _ := os.ReadFile(path)
			files = append(files, fmt.Sprintf("%s %v %s", strings.TrimPrefix(path, dir), info.Mode(), text))
		}
		return err
	}))
	return files
}

func TestAReleaseGivesItsTwoProgramsAndNothingElse(t *testing.T) {
	archive := archiveOf(t,
		entry{name: "../escaped", text: "x"}, entry{name: "bin", link: ".."}, entry{name: "bin/escaped", text: "x"},
		entry{name: firecrackerMember, text: "monitor"}, entry{name: firecrackerMember + ".debug", text: "symbols"},
		entry{name: jailerMember, text: "jailer"})
	s, outer := newSetup(t, sending(archive))
	must(t, s.installRelease(t.Context(), s.ReleaseURL, sumOf(archive)))
	got, want := fmt.Sprint(filesIn(t, outer)), "[/vm/bin/firecracker -rwxr-xr-x monitor /vm/bin/jailer -rwxr-xr-x jailer]"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestABadReleaseInstallsNothing(t *testing.T) {
	good := archiveOf(t, entry{name: firecrackerMember, text: "monitor"}, entry{name: jailerMember, text: "jailer"})
	corrupt := bytes.Clone(good)
	corrupt[len(corrupt)/2]++
	linked := archiveOf(t, entry{name: firecrackerMember, text: "monitor"}, entry{name: jailerMember, link: "../other"})
	bomb := archiveOf(t, entry{name: "padding", text: strings.Repeat("0", maxUnpacked)})
	for _, c := range []struct {
		name    string
		handler http.HandlerFunc
		sum     string
		want    string
	}{
		{"corrupt", sending(corrupt), sumOf(good), "checksum"},
		{"short", sending(good[:40]), sumOf(good), "checksum"},
		{"broken off", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", fmt.Sprint(len(good)))
			sending(good[:40])(w, r)
		}, sumOf(good), "broke off"},
		{"absent", http.NotFound, sumOf(good), "status 404"},
		{"too large", sending(make([]byte, maxArchive+1)), sumOf(good), "larger than"},
		{"no archive", sending([]byte("<html>a login page")), sumOf([]byte("<html>a login page")), "gzip"},
		{"a link for a program", sending(linked), sumOf(linked), "lacks " + jailerMember},
		{"too large unpacked", sending(bomb), sumOf(bomb), "holds more than"},
	} {
		t.Run(c.name, func(t *testing.T) {
			s, outer := newSetup(t, c.handler)
			if err := s.installRelease(t.Context(), s.ReleaseURL, c.sum); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
			if got := filesIn(t, outer); got != nil {
				t.Errorf("got %q, want no files", got)
			}
		})
	}
}

func TestAnotherAddressMustStillServeTheOfficialArchive(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	s, _ := newSetup(t, sending(archiveOf(t, entry{name: firecrackerMember, text: "x"}, entry{name: jailerMember, text: "x"})))
	if err := s.installFirecracker(t.Context()); err == nil || !strings.Contains(err.Error(), "not "+releaseSum) {
		t.Errorf("got %v, want a refusal that names the pinned checksum", err)
	}
}

func TestProgramsOnPathOrInstalledAreNotDownloaded(t *testing.T) {
	path := t.TempDir()
	t.Setenv("PATH", path)
	s, _ := newSetup(t, func(http.ResponseWriter, *http.Request) { t.Error("got a download, want none") })
	provide := func(name, version string) {
		must(t, os.WriteFile(filepath.Join(path, name), []byte("#!/bin/sh\necho Program "+version+"\n"), 0o755))
	}
	refused := func(want string) {
		t.Helper()
		if err := s.installFirecracker(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	provide("firecracker", version)
	refused("without its jailer")
	provide("jailer", "v1.0.0")
	refused("of one version")
	provide("jailer", version)
	must(t, s.installFirecracker(t.Context()))
	t.Setenv("PATH", t.TempDir())
	must(t, s.installFirecracker(t.Context()))
}
