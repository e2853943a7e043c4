package exercises

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// Unpack reads the exercises in a file that somebody sent: a zip of one or many,
// with or without a top folder, or a single YAML or JSON file. Nothing is written
// to disk. An error refuses the file as a whole, and is safe to show.
func Unpack(name string, data []byte) ([]Found, error) {
	name = path.Base(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case len(data) == 0:
		return nil, errors.New("the file is empty")
	case hasManifestExtension(name) && !bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return search(fstest.MapFS{name: {Data: data}}, "", name), nil
	}
	archive, err := OpenZip(data)
	if errors.Is(err, ErrNotZip) {
		return nil, fmt.Errorf("%w, nor named .yaml, .yml or .json", err)
	} else if err != nil {
		return nil, err
	}
	// Without a top folder, the archive's own name stands in for the folder's.
	base := ""
	if top, err := fs.ReadDir(archive, "."); err == nil && isExerciseFolder(top) {
		base = stem(name)
	}
	found := search(archive, base, ".")
	// What is wrong with the archive's top is told under the archive's name.
	if last := &found[len(found)-1]; last.Path == "." {
		last.Path = name
		for i, problem := range last.Problems {
			if problem.File == "." {
				last.Problems[i].File = name
			}
		}
	}
	return found, nil
}

// ErrNotZip is OpenZip's error for other data.
var ErrNotZip = errors.New("it is not a whole zip archive")

// OpenZip refuses an archive that leads outside itself, holds links or unpacks
// past the limit. Its error is safe to show.
func OpenZip(data []byte) (*zip.Reader, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, ErrNotZip
	}
	return archive, checkZip(archive)
}

var driveLetter = regexp.MustCompile(`^[A-Za-z]:`)

// checkZip also gives each entry its usual name. It may go by the sizes that the
// entries declare, since package zip fails a read that passes them.
func checkZip(archive *zip.Reader) error {
	if len(archive.File) > maxZipEntries {
		return fmt.Errorf("the archive has %d files and folders; the limit is %d", len(archive.File), maxZipEntries)
	}
	const encrypted = 1
	room, seen := uint64(maxZipBytes), map[string]bool{}
	for _, f := range archive.File {
		f.Name = entryName(f.Name)
		switch mode := f.Mode(); {
		case path.IsAbs(f.Name) && f.Name != "/", driveLetter.MatchString(f.Name), slices.Contains(strings.Split(f.Name, "/"), ".."):
			return fmt.Errorf("%s leads outside the archive", quote(f.Name))
		case mode&fs.ModeSymlink != 0:
			return fmt.Errorf("%s is a symbolic link; put a copy in its place", quote(f.Name))
		case !mode.IsDir() && !mode.IsRegular():
			return fmt.Errorf("%s %w", quote(f.Name), errSpecial)
		case f.Flags&encrypted != 0:
			return errors.New("the archive has a password; make one without")
		case f.Method != zip.Store && f.Method != zip.Deflate:
			return fmt.Errorf("%s is packed by an unusual method; make the zip with Deflate", quote(f.Name))
		case f.UncompressedSize64 > room:
			return fmt.Errorf("the archive unpacks to more than the limit of %s", formatSize(maxZipBytes))
		case seen[path.Clean(f.Name)]:
			return fmt.Errorf("%s is in the archive twice", quote(f.Name))
		}
		room -= f.UncompressedSize64
		seen[path.Clean(f.Name)] = true
	}
	// Some tools add an entry for the top itself, which would be a folder inside itself.
	archive.File = slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.Name == "/" || path.Clean(f.Name) == "." })
	return nil
}

// entryName undoes the habits of Windows, which writes backslashes and an old
// code page, and of macOS, which writes accents apart from their letters.
func entryName(name string) string {
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage850.NewDecoder().String(name) // Every byte has a meaning there.
	}
	return norm.NFC.String(strings.ReplaceAll(name, `\`, "/"))
}

// Pack adds the exercise to an archive as the folder dir, with files dated at.
func (e *Exercise) Pack(archive *zip.Writer, dir string, at time.Time) error {
	files := e.Files()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		header := &zip.FileHeader{Name: path.Join(dir, name), Method: zip.Deflate, Modified: at}
		header.SetMode(0o644)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := w.Write(files[name]); err != nil {
			return err
		}
	}
	return nil
}
