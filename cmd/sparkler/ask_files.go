package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"sparkler/assistant"
)

// readInputs names each file or folder by its last part. Within a folder it leaves out links, and hidden files such as .env.
func readInputs(paths []string) (files []assistant.File, err error) {
	room := int64(assistant.MaxBytes)
	for _, given := range paths {
		named, err := filepath.Abs(given)
		if err != nil {
			return nil, err
		}
		top, err := filepath.EvalSymlinks(named)
		if err != nil {
			return nil, fmt.Errorf("cannot read --input %s: %w", given, err)
		}
		err = filepath.Walk(top, func(name string, info fs.FileInfo, err error) error {
			switch hidden := name != top && strings.HasPrefix(filepath.Base(name), "."); {
			case err != nil:
				return err
			case hidden && info.IsDir():
				return filepath.SkipDir
			case name == top && !info.IsDir() && !info.Mode().IsRegular():
				return errors.New("it is no regular file")
			case hidden || !info.Mode().IsRegular():
				return nil
			}
			if room -= info.Size(); room < 0 || len(files) == assistant.MaxFiles {
				return fmt.Errorf("the inputs are over the limit of %d files and %d MB", assistant.MaxFiles, assistant.MaxBytes>>20)
			}
			data, err := os.ReadFile(name)
			files = append(files, assistant.File{Name: filepath.Base(named) + strings.TrimPrefix(name, top), Data: data})
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("cannot read --input %s: %w", given, err)
		}
	}
	return files, assistant.Kit{Inputs: files}.Check()
}

// save writes the artefacts that are not as before, and returns their paths.
func (c *askCmd) save(artefacts, before []assistant.File) (saved []string, err error) {
	for _, f := range artefacts {
		if slices.ContainsFunc(before, func(old assistant.File) bool { return old.Name == f.Name && bytes.Equal(old.Data, f.Data) }) {
			continue
		}
		if err := c.saveOne(f); err != nil {
			return saved, fmt.Errorf("cannot save %s: %w", f.Name, err)
		}
		saved = append(saved, filepath.Join(c.Output, f.Name))
		aside("Saved "+harmless(saved[len(saved)-1]), "")
	}
	return saved, nil
}

func (c *askCmd) saveOne(f assistant.File) (err error) {
	if c.Output == "" {
		c.Output, err = os.MkdirTemp(".", "output-")
	} else {
		err = os.MkdirAll(c.Output, 0o755)
	}
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(c.Output)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(f.Name), 0o755); err != nil {
		return err
	}
	return root.WriteFile(f.Name, f.Data, 0o644)
}
