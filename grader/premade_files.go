package grader

import (
	"archive/tar"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	manifestName = "manifest.json"
	stagingName  = ".making"
	// premadeLife is how long a folder stays unused before it is removed.
	premadeLife   = 14 * 24 * time.Hour
	maxInputsText = 1 << 20
)

// manifest says what a premade folder on the host holds, and what that was made from.
type manifest struct {
	// Inputs are by path, and Files by their names in the folder.
	Inputs, Files map[string]stamp
	Sums          map[string]uint32
	used          time.Time
}

// stamp changes when a file does.
type stamp struct{ Size, Time int64 }

// stampOf returns the zero stamp for a missing file.
func stampOf(name string) stamp {
	info, err := os.Stat(name)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano()}
}

// current reports whether the toolchain and the folder are as they were, and notes that the folder is in use.
// A compiler would notice neither a newer system header nor damage.
func (m *manifest) current(folder string) bool {
	for name, was := range m.Inputs {
		if stampOf(name) != was {
			return false
		}
	}
	for name, was := range m.Files {
		if stampOf(filepath.Join(folder, name)) != was {
			return false
		}
	}
	if now := time.Now(); now.Sub(m.used) > time.Hour {
		m.used = now
		_ = os.Chtimes(folder, now, now) // at worst it is pruned, and made again
	}
	return true
}

// checkPremade reads a folder through, and returns nil unless it is whole and current.
func checkPremade(folder string) *manifest {
	m := &manifest{}
	text, err := os.ReadFile(filepath.Join(folder, manifestName))
	if err != nil || json.Unmarshal(text, m) != nil || len(m.Files) == 0 || !m.current(folder) {
		return nil
	}
	for name := range m.Files {
		file, err := os.Open(filepath.Join(folder, name))
		if err != nil {
			return nil
		}
		sum := crc32.NewIEEE()
		_, err = io.Copy(sum, file)
		if _ = file.Close(); err != nil || sum.Sum32() != m.Sums[name] {
			// So that nobody reads it through again.
			_ = os.Remove(filepath.Join(folder, manifestName))
			return nil
		}
	}
	return m
}

// stagePremade unpacks what a premade's script left.
func stagePremade(staging string, archive io.Reader) (*manifest, error) {
	m := &manifest{Inputs: map[string]stamp{}, Files: map[string]stamp{}, Sums: map[string]uint32{}}
	for entries := tar.NewReader(archive); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return m, nil
		} else if err != nil {
			return nil, err
		}
		name, isProduct := strings.CutPrefix(header.Name, "out/")
		switch {
		case header.Typeflag != tar.TypeReg:
		case !isProduct:
			text, err := io.ReadAll(io.LimitReader(entries, maxInputsText))
			if err != nil {
				return nil, err
			}
			for line := range strings.Lines(string(text)) {
				if line = strings.TrimSpace(line); filepath.IsAbs(line) {
					m.Inputs[line] = stampOf(line)
				}
			}
		case !filepath.IsLocal(name) || header.Size > maxPremadeBytes:
			return nil, fmt.Errorf("%.80q cannot be stored", name)
		default:
			sum := crc32.NewIEEE()
			if err := writePublic(filepath.Join(staging, name), io.TeeReader(entries, sum)); err != nil {
				return nil, err
			}
			m.Files[name], m.Sums[name] = stampOf(filepath.Join(staging, name)), sum.Sum32()
		}
	}
}

// publish moves the files into folder, each in one step, so that a command which was promised one finds one.
func (m *manifest) publish(staging, folder string) error {
	text, err := json.Marshal(m)
	if err == nil {
		err = writePublic(filepath.Join(staging, manifestName), strings.NewReader(string(text)))
	}
	move := func(name string) {
		target := filepath.Join(folder, name)
		if err == nil {
			err = mkdirPublic(filepath.Dir(target))
		}
		if err == nil {
			err = os.Rename(filepath.Join(staging, name), target)
		}
	}
	for name := range m.Files {
		move(name)
	}
	move(manifestName)
	return err
}

// writePublic and mkdirPublic ignore the umask, as programs may run as other users.
func writePublic(name string, content io.Reader) error {
	if err := mkdirPublic(filepath.Dir(name)); err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Chmod(0o644), file.Close())
}

func mkdirPublic(dir string) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return errors.Join(mkdirPublic(filepath.Dir(dir)), os.Mkdir(dir, 0o755), os.Chmod(dir, 0o755))
}

// pruneShelf removes what a crash left, and the folders of toolchains and versions of Sparkler
// that nobody uses any more. The caller holds the lock.
func pruneShelf(dir string, now time.Time) {
	entries, _ := os.ReadDir(dir) // what cannot be pruned costs only room
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && (entry.Name() == stagingName || now.Sub(info.ModTime()) > premadeLife) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
