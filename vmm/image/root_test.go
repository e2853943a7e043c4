package image

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

type entry struct {
	tar.Header
	text string
}

func tarOf(t *testing.T, entries ...entry) *bytes.Buffer {
	t.Helper()
	var archive bytes.Buffer
	out := tar.NewWriter(&archive)
	for _, e := range entries {
		e.Size = int64(len(e.text))
		must(t, out.WriteHeader(&e.Header))
		_, err := out.Write([]byte(e.text))
		must(t, err)
	}
	must(t, out.Close())
	return &archive
}

func TestTheRootGivesNoPrivilegeAndTellsNothingOfItsBuilder(t *testing.T) {
	built := time.Unix(1_700_000_000, 0)
	var shaped bytes.Buffer
	must(t, shapeRoot(&shaped, tarOf(t,
		entry{Header: tar.Header{Name: "./usr/bin/su", Mode: 0o6755, ModTime: built}, text: "su"},
		entry{Header: tar.Header{Name: "./usr/bin/ping", Mode: 0o755, PAXRecords: map[string]string{"SCHILY.xattr.security.capability": "raw"}}},
		entry{Header: tar.Header{Name: "./usr/bin/su2", Typeflag: tar.TypeLink, Linkname: "./usr/bin/su", Mode: 0o4755}},
		entry{Header: tar.Header{Name: "./etc/disk", Typeflag: tar.TypeBlock}},
		entry{Header: tar.Header{Name: "./tmp/left"}},
		entry{Header: tar.Header{Name: "./usr/share/doc/README"}},
		entry{Header: tar.Header{Name: "./etc/resolv.conf"}, text: "search school.example\n"},
		entry{Header: tar.Header{Name: "./etc/passwd"}, text: "root:x:0:0::/root:/bin/sh\n"},
	)))
	got := map[string]entry{}
	for in := tar.NewReader(&shaped); ; {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		must(t, err)
		text, err := io.ReadAll(in)
		must(t, err)
		if header.Mode&setID != 0 || len(header.PAXRecords) > 0 || strings.Contains(string(text), "school") {
			t.Errorf("got %+v holding %q, want no privilege and nothing of the builder", header, text)
		}
		got[header.Name] = entry{*header, string(text)}
	}
	for _, name := range []string{"etc/disk", "tmp/left", "usr/share/doc/README"} {
		if _, found := got[name]; found {
			t.Errorf("got %s, want it left out", name)
		}
	}
	for _, name := range []string{"work", "build", "data", "tmp", "proc", "dev", "sys"} {
		if got[name].Typeflag != tar.TypeDir {
			t.Errorf("got %+v as %s, want a folder", got[name], name)
		}
	}
	if su := got["usr/bin/su"]; su.text != "su" || su.Mode != 0o755 || !su.ModTime.Equal(built) || got["usr/bin/su2"].Linkname != su.Name {
		t.Errorf("got %+v and its link %+v, want content, time and link kept", su, got["usr/bin/su2"])
	}
	if got, want := got["etc/passwd"].text, "root:x:0:0::/root:/bin/sh\nstudent:x:1000:1000:Student:/tmp:/bin/bash\n"; got != want {
		t.Errorf("got users %q, want %q", got, want)
	}
}
