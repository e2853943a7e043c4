package exercises

import (
	"io/fs"
	"path"
	"strings"
)

// The parts of an exercise's folder.
const (
	manifestFile = "exercise.yaml"
	readmeFile   = "README.md"
	starterDir   = "starter"
	solutionDir  = "solution"
	testsDir     = "tests"
	dataDir      = "data"
	imagesDir    = "images"

	checkerDir    = "checker"
	interactorDir = "interactor"
	supportDir    = "support"
	wrongDir      = "wrong"
)

// folder holds the path of each part that an exercise has. A single file is a
// folder with nothing but its manifest.
type folder struct {
	manifest, readme, starter, solution, tests, data, images string
	checker, interactor, support, wrong                      string
	// others are the folders that are no part.
	others []string
}

// folder finds the parts whatever their case, as Windows and macOS would.
func (r *reader) folder(dir string) folder {
	var f folder
	before := len(r.problems)
	dirs := map[string]*string{starterDir: &f.starter, solutionDir: &f.solution, testsDir: &f.tests, dataDir: &f.data, imagesDir: &f.images}
	dirs[checkerDir], dirs[interactorDir], dirs[supportDir], dirs[wrongDir] = &f.checker, &f.interactor, &f.support, &f.wrong
	entries := r.list(dir, maxExerciseEntries)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		part, wantDir := dirs[strings.ToLower(entry.Name())]
		switch {
		case wantDir:
		case isManifestName(name):
			part = &f.manifest
		case strings.EqualFold(entry.Name(), readmeFile):
			part = &f.readme
		default:
			if entry.IsDir() {
				f.others = append(f.others, name)
			}
			continue
		}
		switch {
		case *part != "":
			r.report(name, 0, "does the same job as %s; keep one of them", path.Base(*part))
		case wantDir && entry.Type().IsRegular():
			r.report(name, 0, "is a file, and should be a folder")
		case wantDir && entry.IsDir(), r.regular(name, entry.Type()):
			*part = name
		}
	}
	if f.manifest == "" && len(r.problems) == before {
		r.reportNoManifest(dir, entries)
	}
	return f
}

func (r *reader) reportNoManifest(dir string, entries []fs.DirEntry) {
	for _, entry := range entries {
		if name := entry.Name(); !entry.IsDir() && (hasManifestExtension(name) || isManifestName(stem(name))) {
			r.report(dir, 0, "has no %s; if %s is meant to be it, rename that", manifestFile, quote(name))
			return
		}
	}
	r.report(dir, 0, "has no %s", manifestFile)
}

// reportMisspelt is for a part that the exercise lacks: a folder one letter away
// from its name was meant to be it.
func (r *reader) reportMisspelt(f folder, part string) {
	for _, other := range f.others {
		if editDistance(strings.ToLower(path.Base(other)), part) == 1 {
			r.report(other, 0, "would be ignored; did you mean %s/?", part)
		}
	}
}

func (r *reader) readProgram(dir string) []File {
	var files []File
	for _, name := range r.walk(dir) {
		if isBuildProduct(name) {
			continue
		}
		// A file that cannot be read stays listed, so that its one problem
		// does not cause others.
		files = append(files, File{Name: name, Content: r.readProgramFile(path.Join(dir, name))})
	}
	return files
}

func (r *reader) readData(dir string) []DataFile {
	var files []DataFile
	for _, name := range r.walk(dir) {
		if data, ok := r.readBytes(path.Join(dir, name), maxDataFileBytes); ok {
			files = append(files, DataFile{Name: name, Content: data})
		}
	}
	return files
}
