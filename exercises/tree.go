package exercises

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

// LoadAll reads every exercise under dir, which may also be one exercise. They
// come in the order of their paths, with week2 before week10. Files that do not
// look like exercises are passed over, but finding none is an error.
//
// The error is a Problems, and comes with the exercises that did load.
func LoadAll(dir string) ([]*Exercise, error) {
	root, name, err := openRoot(dir)
	if err != nil {
		return nil, Problems{{File: dir, Message: describe(err)}}
	}
	defer func() { _ = root.Close() }()
	return loadTree(root.FS(), root.Name(), name)
}

func loadTree(fsys fs.FS, base, name string) ([]*Exercise, error) {
	var loaded []*Exercise
	var problems Problems
	for _, found := range search(fsys, base, name) {
		if found.Exercise != nil {
			loaded = append(loaded, found.Exercise)
		}
		problems = append(problems, found.Problems...)
	}
	if len(problems) > 0 {
		return loaded, problems.tidy()
	}
	return loaded, nil
}

// Found is a place among many that holds an exercise, or the problems that keep it from being one.
type Found struct {
	Path     string
	Exercise *Exercise
	Problems Problems
}

// search ends with the problems of the tree itself, if it has any.
func search(fsys fs.FS, base, name string) []Found {
	t := &tree{reader: reader{fsys: fsys, base: base}, ids: map[string]string{}}
	if name == "." {
		t.visit(name, 0)
	} else {
		t.add(name)
	}
	if len(t.found) == 0 && len(t.problems) == 0 {
		t.report(name, 0, "holds no exercise: no folder with an %s, and no YAML or JSON file with test_cases", manifestFile)
	}
	if len(t.problems) > 0 {
		t.found = append(t.found, Found{Path: t.shown(name), Problems: t.problems.tidy()})
	}
	return t.found
}

// tree is a search for exercises. Each one that it finds gets its own reader,
// and so its own limits.
type tree struct {
	reader
	found []Found
	// ids maps each id, in lower case, to the file that has it.
	ids map[string]string
}

func (t *tree) visit(dir string, depth int) {
	if depth > maxTreeDepth {
		t.report(dir, 0, "is more than %d folders deep", maxTreeDepth)
		return
	}
	entries := t.list(dir, maxTreeEntries)
	if isExerciseFolder(entries) {
		t.add(dir)
		return
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case t.bytes > maxTreeBytes:
			t.report(".", 0, "holds more than %s of exercises", formatSize(maxTreeBytes))
			return
		case entry.IsDir():
			t.visit(name, depth+1)
		case !entry.Type().IsRegular():
			if hasManifestExtension(name) || t.linksToExercise(name) {
				t.regular(name, entry.Type())
			}
		case hasManifestExtension(name) && t.looksLikeExercise(name):
			t.add(name)
		}
	}
}

func (t *tree) add(name string) {
	r := &reader{fsys: t.fsys, base: t.base}
	e := r.exercise(name)
	t.bytes += r.bytes
	if e != nil && validID.MatchString(e.ID) {
		id := strings.ToLower(e.ID)
		if other, taken := t.ids[id]; taken {
			r.report(r.manifest, r.idLine, "the id %q is also that of %s; give each exercise its own", e.ID, other)
		} else {
			t.ids[id] = r.shown(r.manifest)
		}
	}
	if len(r.problems) > 0 {
		e = nil
	}
	t.found = append(t.found, Found{Path: t.shown(name), Exercise: e, Problems: r.problems.tidy()})
}

// isExerciseFolder also says yes to a folder whose manifest is missing or
// misnamed, so that its author hears of it.
func isExerciseFolder(entries []fs.DirEntry) bool {
	has := func(dir string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.IsDir() && strings.EqualFold(e.Name(), dir) })
	}
	return has(starterDir) && has(solutionDir) || slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return isManifestName(e.Name()) || extension(e.Name()) == ".txt" && isManifestName(stem(e.Name()))
	})
}

// linksToExercise asks only whether a name exists, and only to explain why the
// link is not followed.
func (t *tree) linksToExercise(name string) bool {
	if t.base == "" {
		return false
	}
	_, err := os.Lstat(t.shown(path.Join(name, manifestFile)))
	return err == nil
}

var telltaleKey = regexp.MustCompile(`\b(test_cases|starter_code|passing_score|language|solution|expected_output)["']?\s*:`)

// looksLikeExercise goes by the text, not by parsing it, so that an exercise with
// broken syntax is reported while a broken file of another kind is not.
func (t *tree) looksLikeExercise(name string) bool {
	data, err := readStart(t.fsys, name, maxManifestBytes)
	if err != nil {
		return true
	}
	t.bytes += len(data)
	seen := map[string]bool{}
	// Without its zero bytes, UTF-16 shows the same keys.
	for _, match := range telltaleKey.FindAllSubmatch(bytes.ReplaceAll(data, []byte{0}, nil), -1) {
		seen[string(match[1])] = true
	}
	return seen["test_cases"] || seen["starter_code"] ||
		seen["language"] && (seen["solution"] || seen["passing_score"] || seen["expected_output"])
}
