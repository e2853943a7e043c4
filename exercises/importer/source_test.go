package importer_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"sparkler/exercises/importer"
)

// tarball ends with the odd entry, whose content is left out.
func (files tree) tarball(odd *tar.Header) []byte {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	archive := tar.NewWriter(packed)
	for name, content := range files {
		_ = archive.WriteHeader(&tar.Header{Name: "./" + name, Size: int64(len(content))})
		_, _ = archive.Write([]byte(content))
	}
	if odd != nil {
		_ = archive.WriteHeader(odd)
	}
	_ = archive.Close()
	_ = packed.Close()
	return out.Bytes()
}

func (files tree) folder(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(content), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func open(t *testing.T, name string) []importer.Imported {
	t.Helper()
	source, err := importer.Open(name)
	if err != nil {
		t.Fatal(err)
	}
	defer source.Close()
	return readSource(t, source, importer.Options{})
}

func TestAFolderAFileAndAnArchiveGiveTheSameExercise(t *testing.T) {
	want := legacy.read(t).Exercise.Digest()
	dir := legacy.folder(t)
	packed := tree{"a.tar.gz": string(legacy.tarball(nil)), "b/twice.kpp": string(legacy.zip(t))}.folder(t)
	for _, name := range []string{dir, dir + "/twice", dir + "/twice/problem.yaml", packed + "/a.tar.gz", packed + "/b/twice.kpp", packed + "/b"} {
		equal(t, name, open(t, name)[0].Exercise.Digest(), want)
	}
	both := open(t, packed)
	equal(t, "ids", []string{both[0].Exercise.ID, both[1].Exercise.ID}, []string{"twice", "twice-2"})
}

func TestUnsafeArchivesAreRefusedWhole(t *testing.T) {
	for phrase, data := range map[string][]byte{
		`"../x" leads outside`: legacy.with("../x", "").zip(t),
		`"/x" leads outside`:   legacy.tarball(&tar.Header{Name: "/x"}),
		"symbolic link":        legacy.tarball(&tar.Header{Name: "x", Typeflag: tar.TypeSymlink, Linkname: "twice"}),
		"hard link":            legacy.tarball(&tar.Header{Name: "x", Typeflag: tar.TypeLink, Linkname: "twice/problem.yaml"}),
		"pipe":                 legacy.tarball(&tar.Header{Name: "x", Typeflag: tar.TypeFifo}),
		"limit of 256 MB":      legacy.tarball(&tar.Header{Name: "x", Size: 1 << 30}),
		"not a whole tar":      legacy.tarball(nil)[:200],
		"not a whole zip":      legacy.zip(t)[:200],
		"empty":                nil,
	} {
		_, err := importer.Unpack("sent.zip", data)
		contains(t, fmt.Sprint(err), phrase)
	}
	tree{"inner.zip": string(legacy.zip(t))}.wantRefusal(t, "inside an archive")
}

func TestAValidatorThatLacksALinkedFileIsRefused(t *testing.T) {
	dir := legacy.with("twice/problem.yaml", "validation: custom", "twice/output_validators/v/v.cpp", `#include "shared.h"`, "shared.h", "").folder(t)
	if err := os.Symlink("../../../shared.h", dir+"/twice/output_validators/v/shared.h"); err != nil {
		t.Fatal(err)
	}
	contains(t, open(t, dir+"/twice")[0].Refusal, "v/shared.h is a link that leads out", "import a folder that holds both")
	equal(t, "files of the checker", len(open(t, dir)[0].Exercise.Checker.Files), 2)
}

func TestAFoldersLinksAreFollowedOnlyInsideIt(t *testing.T) {
	outside := tree{"private": "private"}.folder(t)
	for target, refusal := range map[string]string{
		"../sample/1.in": "", outside + "/private": "leads out of the source", "../../../../" + filepath.Base(outside) + "/private": "leads out of the source",
		"nothing": "does not exist", ".": "too many levels", "../pipe": "not an ordinary file",
	} {
		dir := legacy.with("twice/data/secret/b.ans", "2\n").folder(t)
		if err := errors.Join(os.Symlink(target, dir+"/twice/data/secret/b.in"), syscall.Mkfifo(dir+"/twice/data/pipe", 0o600)); err != nil {
			t.Fatal(err)
		}
		if im := open(t, dir)[0]; refusal == "" {
			equal(t, "the linked input", im.Exercise.Tests[2].Input, "1\n")
		} else {
			contains(t, im.Refusal, refusal)
		}
	}
}
