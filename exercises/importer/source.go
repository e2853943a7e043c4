package importer

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing/fstest"

	"sparkler/exercises"
)

const (
	mb = 1 << 20
	// maxArchiveBytes and maxArchiveEntries are those of exercises.OpenZip.
	maxArchiveBytes   = 256 * mb
	maxArchiveEntries = 20_000
)

var archiveName = regexp.MustCompile(`(?i)\.(zip|kpp|tar|tgz|tar\.gz)$`)

// Source is a tree of files that may hold exercises.
type Source struct {
	fsys fs.FS
	// name stands in for that of the tree's top.
	name string
	// root is set for a folder on the host.
	root *os.Root
	// held is what an archive takes in memory, which for a tar is its unpacked size.
	held int
}

// Open opens a folder, a file or an archive. In a folder, links are followed as
// far as they stay inside it. A file that only describes its folder stands for that.
func Open(name string) (*Source, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(name)
	if err != nil {
		return nil, errors.New(describe(err))
	}
	if !info.IsDir() {
		dir := describedFolder(name)
		if dir == "" {
			data, err := readFile(os.DirFS(filepath.Dir(name)), filepath.Base(name), maxArchiveBytes)
			if err != nil {
				return nil, err
			}
			return Unpack(name, data)
		}
		name = dir
	}
	root, err := os.OpenRoot(name)
	if err != nil {
		return nil, errors.New(describe(err))
	}
	return &Source{fsys: root.FS(), name: filepath.Base(name), root: root}, nil
}

func describedFolder(file string) string {
	for _, name := range []string{problemFile, exercismFile, autogradingFile, classroomWorkflow} {
		if dir, ok := strings.CutSuffix(file, "/"+name); ok {
			return dir + "/"
		}
	}
	return ""
}

// Unpack opens a file that somebody sent. Nothing is written to disk. An error
// refuses the file as a whole, and is safe to show.
func Unpack(name string, data []byte) (*Source, error) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	const tarMagicAt = 257
	var err error
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		var packed io.Reader
		if packed, err = gzip.NewReader(bytes.NewReader(data)); err != nil {
			return nil, errNotTar
		}
		data, err = tarAsZip(packed)
	case bytes.HasPrefix(data[min(tarMagicAt, len(data)):], []byte("ustar")):
		data, err = tarAsZip(bytes.NewReader(data))
	case !archiveName.MatchString(name) && !bytes.HasPrefix(data, []byte("PK\x03\x04")):
		if !fs.ValidPath(name) || name == "." {
			name = "upload"
		}
		return &Source{fsys: fstest.MapFS{name: {Data: data}}, name: stem(name)}, nil
	}
	if err != nil {
		return nil, err
	}
	archive, err := exercises.OpenZip(data)
	if err != nil {
		return nil, err
	}
	return &Source{fsys: archive, name: archiveName.ReplaceAllString(name, ""), held: len(data)}, nil
}

// Close ends the reading of the source's items.
func (s *Source) Close() error {
	if s.root == nil {
		return nil
	}
	return s.root.Close()
}

var errNotTar = errors.New("it is not a whole tar archive")

// tarAsZip repacks, so that one set of rules judges every archive.
func tarAsZip(r io.Reader) ([]byte, error) {
	tooLarge := fmt.Errorf("the archive unpacks to more than the limit of %d MB", maxArchiveBytes/mb)
	// Headers count too: they can be long, and compress to nothing.
	limited := &io.LimitedReader{R: r, N: maxArchiveBytes}
	var out bytes.Buffer
	from, to := tar.NewReader(limited), zip.NewWriter(&out)
	for entries, room := 0, int64(maxArchiveBytes); ; entries++ {
		entry, err := from.Next()
		switch {
		case limited.N == 0:
			return nil, tooLarge
		case errors.Is(err, io.EOF):
			err = to.Close()
			return out.Bytes(), err
		case err != nil && !errors.Is(err, tar.ErrInsecurePath):
			return nil, errNotTar
		case entries >= maxArchiveEntries:
			return nil, fmt.Errorf("the archive has more than %d files and folders", maxArchiveEntries)
		case entry.Typeflag == tar.TypeXGlobalHeader:
			continue
		case entry.Typeflag == tar.TypeLink:
			return nil, fmt.Errorf("%.200q is a hard link; put a copy in its place", entry.Name)
		case entry.Size > room:
			return nil, tooLarge
		}
		room -= entry.Size
		header := &zip.FileHeader{Name: entry.Name}
		header.SetMode(entry.FileInfo().Mode())
		if entry.Typeflag == tar.TypeDir {
			header.Name = strings.TrimSuffix(entry.Name, "/") + "/"
		}
		w, err := to.CreateHeader(header)
		if err == nil {
			_, err = io.Copy(w, from)
		}
		if err != nil && limited.N > 0 {
			return nil, errNotTar
		}
	}
}

// readFile looks before it opens, since opening a pipe waits for ever.
func readFile(fsys fs.FS, name string, limit int) ([]byte, error) {
	info, err := fs.Stat(fsys, name)
	switch {
	case err != nil:
		return nil, errors.New(describe(err))
	case !info.Mode().IsRegular():
		return nil, errors.New("is not an ordinary file")
	case info.Size() > int64(limit):
		return nil, fmt.Errorf("is larger than %g MB", float64(limit)/mb)
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, errors.New(describe(err))
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, int64(limit)))
	if err != nil {
		return nil, errors.New(describe(err))
	}
	return data, nil
}

// describe leaves out the path, which the caller names.
func describe(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "does not exist"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if strings.Contains(err.Error(), "escapes") {
		return "is a link that leads out of the source"
	}
	return "cannot be read: " + err.Error()
}

func stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }
