package importer

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestAFoldersTarballsCountAsWhatTheyUnpackTo(t *testing.T) {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	archive := tar.NewWriter(packed)
	headerErr := archive.WriteHeader(&tar.Header{Name: "a.ipynb", Size: mb})
	_, writeErr := archive.Write(make([]byte, mb))
	dir := t.TempDir()
	if err := errors.Join(headerErr, writeErr, archive.Close(), packed.Close(), os.WriteFile(filepath.Join(dir, "a.tgz"), out.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	source, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	walk := &search{Source: source, ids: map[string]bool{}}
	if err := walk.visitArchive("a.tgz"); err != nil || walk.bytes < mb {
		t.Errorf("got %d bytes counted and %v, want at least %d", walk.bytes, err, mb)
	}
}
