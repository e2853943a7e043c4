package db

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const maxManifest = 64 << 10

// Restore makes the empty or missing folder dir a data folder with a backup's
// content. The database appears only once it is verified.
func Restore(ctx context.Context, file, dir string) (Manifest, error) {
	archive, m, err := openBackup(file)
	if err != nil {
		return Manifest{}, err
	}
	defer archive.Close()
	if err := checkEmpty(dir); err != nil {
		return Manifest{}, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return Manifest{}, fmt.Errorf("make the data folder: %w", err)
	}
	// A server that starts meanwhile waits, and one that was quicker is noticed.
	opening, err := lockOpening(ctx, dir)
	if err != nil {
		return Manifest{}, err
	}
	defer opening.Close()
	if err := checkEmpty(dir); err != nil {
		return Manifest{}, err
	}
	scratch, err := os.MkdirTemp(dir, ScratchPrefix)
	if err != nil {
		return Manifest{}, err
	}
	defer os.RemoveAll(scratch)
	unpacked, err := filepath.Abs(filepath.Join(scratch, fileName))
	if err == nil {
		err = m.unpack(archive, unpacked)
	}
	if err == nil {
		err = m.verify(ctx, unpacked)
	}
	if _, ours := errors.AsType[*fs.PathError](err); ours {
		return Manifest{}, fmt.Errorf("nothing was restored: %w", err)
	} else if err != nil {
		return Manifest{}, fmt.Errorf("%s is damaged, so nothing was restored: %w", file, err)
	}
	if _, _, err := needsMigration(ctx, unpacked); err != nil {
		return Manifest{}, errors.New(strings.ReplaceAll(err.Error(), unpacked, file))
	}
	return m, moveDurably(unpacked, filepath.Join(dir, fileName))
}

func openBackup(file string) (*zip.ReadCloser, Manifest, error) {
	var m Manifest
	archive, err := zip.OpenReader(file)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return nil, m, err
	} else if err != nil {
		return nil, m, fmt.Errorf("%s is no Sparkler backup, or only a part of one: %w", file, err)
	}
	entry, err := archive.Open(manifestName)
	if err == nil {
		err = errors.Join(json.NewDecoder(io.LimitReader(entry, maxManifest)).Decode(&m), entry.Close())
	}
	switch {
	case err != nil:
		err = fmt.Errorf("%s is no Sparkler backup, or is damaged: %w", file, err)
	case m.Format != backupFormat:
		err = fmt.Errorf("%s comes from a newer Sparkler (backup format %d): upgrade Sparkler", file, m.Format)
	default:
		return archive, m, nil
	}
	return nil, m, errors.Join(err, archive.Close())
}

func checkEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		if name := entry.Name(); name != openingLock && name != "lost+found" && !strings.HasPrefix(name, ScratchPrefix) {
			return fmt.Errorf("%s is not empty, so nothing was restored: move it aside, or name a new folder with --data", dir)
		}
	}
	return nil
}

func (m *Manifest) unpack(archive fs.FS, path string) error {
	entry, err := archive.Open(fileName)
	if err != nil {
		return errors.New("it holds no database")
	}
	defer entry.Close()
	return writeDurably(path, func(out io.Writer) error {
		sum := sha256.New()
		_, err := io.Copy(io.MultiWriter(out, sum), io.LimitReader(entry, m.Size+1))
		if err == nil && hex.EncodeToString(sum.Sum(nil)) != m.SHA256 {
			err = errors.New("the database's checksum is wrong")
		}
		return err
	})
}
