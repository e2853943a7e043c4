package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"sparkler/vmm/wire"
)

const setID = 0o6000

// emptyDirs are mount points: the root has each, with nothing in it.
var emptyDirs = []string{wire.WorkDir, wire.Workspace, wire.BuildDir, wire.DataDir, wire.InputDir, wire.OutputDir, "/tmp", "/proc", "/dev", "/sys"}

// unwanted folders hold nothing that a program needs.
var unwanted = []string{"/usr/share/doc", "/usr/share/man", "/usr/share/info", "/usr/share/locale", "/var/cache", "/var/log"}

// replaced files would otherwise describe the host that built the image.
var replaced = []struct{ name, text string }{
	{"/etc/hostname", "sandbox\n"},
	{"/etc/hosts", "127.0.0.1 localhost sandbox\n"},
	{"/etc/resolv.conf", ""},
}

// appended lines add the user that programs run as.
var appended = map[string]string{
	"/etc/passwd": fmt.Sprintf("student:x:%d:%[1]d:Student:/tmp:/bin/bash\n", wire.UID),
	"/etc/group":  fmt.Sprintf("student:x:%d:\n", wire.UID),
}

// shapeRoot copies the tar stream of an installed system, making it a guest's root on the way.
func shapeRoot(dst io.Writer, src io.Reader) error {
	in, out := tar.NewReader(src), tar.NewWriter(dst)
	for {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if name := path.Join("/", header.Name); keep(name, header.Typeflag) {
			if err := copyEntry(out, name, header, in); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	for _, dir := range emptyDirs {
		if err := copyEntry(out, dir, &tar.Header{Typeflag: tar.TypeDir, Mode: 0o755, ModTime: time.Unix(0, 0)}, strings.NewReader("")); err != nil {
			return err
		}
	}
	for _, file := range replaced {
		header := &tar.Header{Typeflag: tar.TypeReg, Mode: 0o644, Size: int64(len(file.text)), ModTime: time.Unix(0, 0)}
		if err := copyEntry(out, file.name, header, strings.NewReader(file.text)); err != nil {
			return err
		}
	}
	return out.Close()
}

func keep(name string, kind byte) bool {
	within := func(dir string) bool { return name == dir || strings.HasPrefix(name, dir+"/") }
	switch {
	case name == "/", slices.ContainsFunc(emptyDirs, within), slices.ContainsFunc(unwanted, within):
		return false
	case slices.ContainsFunc(replaced, func(file struct{ name, text string }) bool { return file.name == name }):
		return false
	}
	return kind == tar.TypeReg || kind == tar.TypeDir || kind == tar.TypeSymlink || kind == tar.TypeLink
}

func copyEntry(out *tar.Writer, name string, from *tar.Header, content io.Reader) error {
	extra := appended[name]
	// A new header leaves extended attributes behind, file capabilities among
	// them. Times stay, because Python checks its compiled files against them.
	header := &tar.Header{
		Format: tar.FormatGNU, Typeflag: from.Typeflag, Name: name[1:], Linkname: from.Linkname,
		Size: from.Size + int64(len(extra)), Mode: from.Mode &^ setID, Uid: from.Uid, Gid: from.Gid,
		ModTime: from.ModTime.Truncate(time.Second),
	}
	if header.Typeflag == tar.TypeLink {
		header.Linkname = path.Join("/", from.Linkname)[1:]
	}
	if err := out.WriteHeader(header); err != nil {
		return err
	}
	_, err := io.Copy(out, io.MultiReader(content, strings.NewReader(extra)))
	return err
}
