package exercises

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

var errSpecial = errors.New("is a device, pipe or socket, not an ordinary file")

// reader reads one exercise from an untrusted file system. It follows no link,
// bounds what it reads, and collects problems so that an author sees them all
// at once.
type reader struct {
	fsys fs.FS
	// base is where fsys is on the host, for messages.
	base     string
	problems Problems
	bytes    int
	entries  int
	// idLine is where the exercise names itself, for a clash with another.
	idLine   int
	manifest string
	// unitFiles are the files of the tests folder that belong to no pair.
	unitFiles []string
}

func (r *reader) report(name string, line int, format string, args ...any) {
	r.problems = append(r.problems, Problem{File: r.shown(name), Line: line, Message: fmt.Sprintf(format, args...)})
}

func (r *reader) shown(name string) string {
	return filepath.Join(r.base, name)
}

// describe leaves out the path, which a Problem has already.
func describe(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "no such file or folder"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "cannot be read: " + pathErr.Err.Error()
	}
	return err.Error()
}

// spend counts n bytes against the exercise's size, and says whether they fit.
func (r *reader) spend(name string, line, n int) bool {
	fitted := r.bytes <= maxExerciseBytes
	r.bytes += n
	if fitted && r.bytes > maxExerciseBytes {
		r.report(name, line, "takes the exercise past its limit of %s", formatSize(maxExerciseBytes))
	}
	return r.bytes <= maxExerciseBytes
}

func (r *reader) regular(name string, mode fs.FileMode) bool {
	switch {
	case mode&fs.ModeSymlink != 0:
		r.report(name, 0, "is a symbolic link, and those are not followed; put a copy in its place")
	case mode.IsDir():
		r.report(name, 0, "is a folder, and should be a file")
	case !mode.IsRegular():
		r.report(name, 0, "%s", errSpecial)
	}
	return mode.IsRegular()
}

// readStart returns up to limit bytes from the start of a file.
func readStart(fsys fs.FS, name string, limit int) ([]byte, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	return io.ReadAll(io.LimitReader(f, int64(limit)))
}

func (r *reader) readBytes(name string, limit int) ([]byte, bool) {
	if r.bytes > maxExerciseBytes {
		return nil, false
	}
	data, err := readStart(r.fsys, name, limit+1)
	switch {
	case err != nil:
		r.report(name, 0, "%s", describe(err))
	case !r.spend(name, 0, len(data)):
	case len(data) > limit:
		r.report(name, 0, "is too large: the limit is %s", formatSize(limit))
	default:
		return data, true
	}
	return nil, false
}

func (r *reader) readText(name string, limit int) (string, bool) {
	data, ok := r.readBytes(name, limit)
	if !ok {
		return "", false
	}
	text, err := DecodeText(data)
	switch {
	case err != nil:
		r.report(name, 0, "%s", err)
	case !r.spend(name, 0, max(len(text)-len(data), 0)):
	case len(text) > limit:
		r.report(name, 0, "is too large as UTF-8: the limit is %s", formatSize(limit))
	default:
		return text, true
	}
	return "", false
}

// list returns a folder's entries in natural order, without clutter. All the
// lists of one reader share the limit.
func (r *reader) list(dir string, limit int) []fs.DirEntry {
	if r.entries > limit {
		return nil
	}
	entries, err := readDir(r.fsys, dir, limit-r.entries+1)
	if err != nil {
		r.report(dir, 0, "%s", describe(err))
		return nil
	}
	if r.entries += len(entries); r.entries > limit {
		r.report(dir, 0, "too many files and folders: the limit is %d", limit)
		return nil
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return isClutter(e.Name()) })
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	return entries
}

func readDir(fsys fs.FS, name string, limit int) ([]fs.DirEntry, error) {
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	dir, ok := f.(fs.ReadDirFile)
	if !ok {
		return fs.ReadDir(fsys, name)
	}
	var entries []fs.DirEntry
	for len(entries) < limit {
		more, err := dir.ReadDir(limit - len(entries))
		entries = append(entries, more...)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, err
		}
	}
	return entries, nil
}

// walk returns the names, relative to root, of the ordinary files under it.
func (r *reader) walk(root string) []string {
	if root == "" {
		return nil
	}
	var names []string
	var visit func(dir string)
	visit = func(dir string) {
		for _, entry := range r.list(path.Join(root, dir), maxExerciseEntries) {
			name := path.Join(dir, entry.Name())
			switch err := checkName(name); {
			case err != nil:
				r.report(path.Join(root, name), 0, "%s", err)
			case entry.IsDir():
				visit(name)
			case r.regular(path.Join(root, name), entry.Type()):
				names = append(names, name)
			}
		}
	}
	visit(".")
	slices.SortFunc(names, strings.Compare)
	return names
}
