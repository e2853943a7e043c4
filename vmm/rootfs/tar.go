package rootfs

import (
	"archive/tar"
	"errors"
	"io"
	"path"
	"strings"

	"sparkler/vmm/wire"
)

// The names by which an OCI layer deletes a file, and all in a folder.
const (
	whiteout = ".wh."
	opaque   = ".wh..wh..opq"
)

// Tar returns the source of a tar stream. Owners, extended attributes, devices
// and every bit of a mode but "executable" are left behind. In an OCI layer,
// whiteouts delete. At the end r is read to its own, so that it can verify itself.
func Tar(r io.Reader, oci bool) Source {
	// What is skipped counts too, or a small archive could keep the host busy for hours.
	bounded := &io.LimitedReader{R: r, N: MaxSize + maxItems*2048}
	archive := tar.NewReader(bounded)
	return func() (wire.Item, io.Reader, error) {
		for {
			header, err := archive.Next()
			if errors.Is(err, io.EOF) {
				if _, err = io.Copy(io.Discard, bounded); err == nil && bounded.N > 0 {
					return wire.Item{Kind: wire.End}, nil, nil
				}
			}
			if bounded.N <= 0 {
				return wire.Item{}, nil, Refusal("the archive is too large")
			} else if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
				return wire.Item{}, nil, refusef("the archive is damaged: %.200v", err)
			}
			if item, ok := tarItem(header, oci); ok {
				return item, damageReader{archive}, nil
			}
		}
	}
}

// damageReader lays the blame for a failed read on the archive.
type damageReader struct{ io.Reader }

func (r damageReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = refusef("the archive is damaged: %.200v", err)
	}
	return n, err
}

func tarItem(header *tar.Header, oci bool) (item wire.Item, ok bool) {
	item = wire.Item{Path: header.Name, Target: header.Linkname}
	dir, name := path.Split(path.Clean("/" + header.Name))
	switch deleted, isWhiteout := strings.CutPrefix(name, whiteout); {
	case oci && name == opaque:
		item.Kind, item.Path = wire.Emptied, dir
	case oci && isWhiteout:
		item.Kind, item.Path = wire.Deleted, dir+deleted
		return item, strings.Trim(deleted, ".") != ""
	case header.Typeflag == tar.TypeDir:
		item.Kind = wire.Folder
	case header.Typeflag == tar.TypeSymlink:
		item.Kind = wire.Symlink
	case header.Typeflag == tar.TypeLink:
		item.Kind = wire.HardLink
	case header.Typeflag == tar.TypeReg || header.Typeflag == tar.TypeGNUSparse:
		item.Kind, item.Size, item.Executable, item.Modified = wire.Regular, header.Size, header.Mode&0o111 != 0, header.ModTime.Unix()
	default:
		return item, false
	}
	return item, true
}
