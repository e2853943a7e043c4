package exercises

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Load reads the exercise at path: a folder, the exercise.yaml in one, or a
// single YAML or JSON file. Its error is a Problems.
func Load(path string) (*Exercise, error) {
	root, name, err := openRoot(path)
	if err != nil {
		return nil, Problems{{File: path, Message: describe(err)}}
	}
	defer func() { _ = root.Close() }()
	return (&reader{fsys: root.FS(), base: root.Name()}).load(name)
}

// LoadFS is Load for a name in fsys, which may be ".".
func LoadFS(fsys fs.FS, name string) (*Exercise, error) {
	return (&reader{fsys: fsys}).load(name)
}

// openRoot opens the folder that confines all reading of path, and returns
// path's name in it. Path itself is the caller's choice, so it may be a link.
func openRoot(path string) (*os.Root, string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, "", err
	}
	if info.IsDir() {
		root, err := os.OpenRoot(path)
		return root, ".", err
	}
	if !info.Mode().IsRegular() {
		return nil, "", errSpecial
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return nil, "", err
	}
	root, err := os.OpenRoot(filepath.Dir(path))
	return root, filepath.Base(path), err
}

func (r *reader) load(name string) (*Exercise, error) {
	e := r.exercise(name)
	if len(r.problems) > 0 {
		return nil, r.problems.tidy()
	}
	return e, nil
}

// exercise's result is whole only if no problem was reported.
func (r *reader) exercise(name string) *Exercise {
	info, err := fs.Lstat(r.fsys, name)
	if err != nil {
		r.report(name, 0, "%s", describe(err))
		return nil
	}
	var f folder
	id := stem(name)
	switch {
	case info.IsDir():
		f, id = r.folder(name), r.folderName(name)
	case !r.regular(name, info.Mode()):
		return nil
	case isManifestName(name):
		f, id = r.folder(path.Dir(name)), r.folderName(path.Dir(name))
	case hasManifestExtension(name):
		f.manifest = name
	default:
		r.report(name, 0, "is not an exercise: give a folder with an exercise.yaml, or a .yaml, .yml or .json file")
	}
	if f.manifest == "" {
		return nil
	}
	m := r.parseManifest(f.manifest)
	if m == nil {
		return nil
	}
	return m.build(f, id)
}

func (r *reader) folderName(dir string) string {
	if dir == "." && r.base != "" {
		if abs, err := filepath.Abs(r.base); err == nil {
			return filepath.Base(abs)
		}
	}
	return path.Base(dir)
}

func stem(name string) string {
	return strings.TrimSuffix(path.Base(name), path.Ext(name))
}

func extension(name string) string {
	return strings.ToLower(path.Ext(name))
}

func hasManifestExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, extension(name))
}

func isManifestName(name string) bool {
	return hasManifestExtension(name) && strings.EqualFold(stem(name), "exercise")
}
