package importer

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"
	"unicode"

	"sparkler/exercises"
)

const (
	maxConfigBytes = 1 * mb
	maxTestBytes   = 16 * mb
	maxImageBytes  = 8 * mb
	// maxDraftBytes and maxDraftEntries count what links lead to each time.
	maxDraftBytes   = 512 * mb
	maxDraftEntries = 20_000
	maxOmissions    = 500
	maxLabel        = 190
	maxReason       = 1000
)

// draft is an exercise while it is being read.
type draft struct {
	Imported
	options Options
	e       *exercises.Exercise
	fsys    fs.FS
	// dir is where the names of files start.
	dir            string
	entries, bytes int
	testNames      map[string]bool
	// dotted are the names with a leading dot that list has passed over, and pictured the files that the description shows.
	dotted, pictured []string
}

func newDraft(it Item, options Options) *draft {
	e := &exercises.Exercise{ID: it.ID, Title: it.ID, PassingScore: 100}
	return &draft{options: options, e: e, fsys: it.fsys, testNames: map[string]bool{}}
}

// Validate returns the exercise as it would load from its folder, or the reasons why it would not.
func Validate(e *exercises.Exercise) (*exercises.Exercise, error) {
	folder := fstest.MapFS{}
	for name, data := range e.Files() {
		if !fs.ValidPath(name) {
			return nil, fmt.Errorf("%.200q cannot be a file's name", name)
		}
		folder[name] = &fstest.MapFile{Data: data}
	}
	loaded, err := exercises.LoadFS(folder, ".")
	if err != nil {
		return nil, fmt.Errorf("it does not fit Sparkler's format: %s", strings.ReplaceAll(err.Error(), "\n", "; "))
	}
	return loaded, nil
}

func (d *draft) omit(name, reason string, args ...any) {
	o := Omission{Name: printable(name), Reason: printable(fmt.Sprintf(reason, args...))}
	if len(d.Omitted) == maxOmissions {
		o = Omission{Name: "more", Reason: fmt.Sprintf("only the first %d are listed", maxOmissions)}
	}
	if len(d.Omitted) <= maxOmissions && !slices.Contains(d.Omitted, o) {
		d.Omitted = append(d.Omitted, o)
	}
}

func (d *draft) remark(format string, args ...any) {
	if text := printable(fmt.Sprintf(format, args...)); !slices.Contains(d.Remarks, text) {
		d.Remarks = append(d.Remarks, text)
	}
}

// printable makes a source's text one bounded line that is safe in a terminal.
func printable(text string) string {
	return strings.Map(func(c rune) rune {
		// Persian and emoji need the joiners.
		if unicode.IsGraphic(c) || unicode.Is(unicode.Join_Control, c) {
			return c
		}
		return ' '
	}, fmt.Sprintf("%.*s", maxReason, text))
}

func label(text string) string {
	return strings.TrimSpace(fmt.Sprintf("%.*s", maxLabel, strings.Join(strings.Fields(printable(text)), " ")))
}

func (d *draft) setTitle(title string) { d.e.Title = cmp.Or(label(title), d.e.Title) }

// addTest numbers a test whose name is taken.
func (d *draft) addTest(t exercises.Test) string {
	name := cmp.Or(label(t.Name), fmt.Sprintf("Test %d", len(d.e.Tests)+1))
	t.Name = name
	for n := 2; d.testNames[t.Name]; n++ {
		t.Name = fmt.Sprintf("%s (%d)", name, n)
	}
	d.testNames[t.Name] = true
	d.e.Tests = append(d.e.Tests, t)
	return t.Name
}

// path keeps a name that a file of the source gave inside the exercise's folder.
func (d *draft) path(name string) string { return path.Join(d.dir, path.Join("/", name)[1:]) }

func (d *draft) stat(name string) fs.FileInfo {
	info, err := fs.Stat(d.fsys, d.path(name))
	if err != nil {
		return nil
	}
	return info
}

func (d *draft) exists(name string) bool { return d.stat(name) != nil }

func (d *draft) isDir(name string) bool {
	info := d.stat(name)
	return info != nil && info.IsDir()
}

func (d *draft) readBytes(name string, limit int) ([]byte, error) {
	if d.bytes > maxDraftBytes {
		return nil, fmt.Errorf("its files come to more than %d MB", maxDraftBytes/mb)
	}
	data, err := readFile(d.fsys, d.path(name), limit)
	if d.bytes += len(data); err != nil {
		return nil, fmt.Errorf("%s %w", name, err)
	}
	return data, nil
}

func (d *draft) readText(name string, limit int) (string, error) {
	data, err := d.readBytes(name, limit)
	if err != nil {
		return "", err
	}
	text, err := exercises.DecodeText(data)
	if err != nil {
		return "", fmt.Errorf("%s %w", name, err)
	}
	return text, nil
}

// list returns the names in a folder, in order. A missing folder has none.
func (d *draft) list(dir string) ([]string, error) {
	if _, err := fs.Lstat(d.fsys, d.path(dir)); err != nil {
		return nil, nil
	}
	if info := d.stat(dir); info != nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	entries, err := fs.ReadDir(d.fsys, d.path(dir))
	if err != nil {
		return nil, fmt.Errorf("%s %s", dir, describe(err))
	}
	if d.entries += len(entries); d.entries > maxDraftEntries || strings.Count(dir, "/") > maxDepth {
		return nil, fmt.Errorf("it has more than %d files or %d levels of folders; do its links form a loop?", maxDraftEntries, maxDepth)
	}
	var names []string
	for _, entry := range entries {
		if !ignored(entry.Name()) {
			names = append(names, entry.Name())
		} else if strings.HasPrefix(entry.Name(), ".") {
			d.dotted = append(d.dotted, path.Join(dir, entry.Name()))
		}
	}
	return names, nil
}

// walk returns the names, from dir, of all that lies under it but folders.
func (d *draft) walk(dir string) ([]string, error) {
	names, err := d.list(dir)
	var files []string
	for _, name := range names {
		if !d.isDir(path.Join(dir, name)) {
			files = append(files, name)
			continue
		}
		inner, err := d.walk(path.Join(dir, name))
		if err != nil {
			return nil, err
		}
		for _, file := range inner {
			files = append(files, name+"/"+file)
		}
	}
	return files, err
}

// fileSet is a program's files by name.
type fileSet map[string]string

func (s fileSet) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s fileSet) files() []exercises.File {
	var files []exercises.File
	for _, name := range s.names() {
		files = append(files, exercises.File{Name: name, Content: s[name]})
	}
	return files
}

// readProgram reads a file or a folder, and lists as omitted what no program can hold.
func (d *draft) readProgram(name string) (fileSet, error) {
	dir, names := path.Dir(name), []string{path.Base(name)}
	if d.isDir(name) {
		var err error
		if names, err = d.walk(name); err != nil {
			return nil, err
		}
		dir = name
	}
	files := fileSet{}
	for _, name := range names {
		d.readInto(files, name, path.Join(dir, name))
	}
	return files, nil
}

func (d *draft) readInto(files fileSet, name, from string) {
	text, err := d.readText(from, exercises.MaxFileBytes)
	if err == nil {
		err = exercises.CheckFiles([]exercises.File{{Name: name}})
	}
	switch {
	case err == nil:
		files[name] = text
	case strings.Contains(err.Error(), "zero bytes"):
		d.omit(from, "it is not text")
	default:
		d.omit(from, "%s", err)
	}
}

var notInFileName = regexp.MustCompile(`[^A-Za-z0-9_.]+`)

// fileName makes a name that any folder can hold.
func fileName(name string) string {
	name = strings.Trim(notInFileName.ReplaceAllString(name, "-"), "-.")
	return cmp.Or(strings.TrimLeft(name[max(len(name)-100, 0):], "-."), "file")
}

// addImage returns the address by which the description shows a picture.
func (d *draft) addImage(name string, data []byte) string {
	name = fileName(path.Base(name))
	for stem, n := stem(name), 2; ; n++ {
		i := slices.IndexFunc(d.e.Images, func(f exercises.DataFile) bool { return strings.EqualFold(f.Name, name) })
		if i < 0 {
			d.e.Images = append(d.e.Images, exercises.DataFile{Name: name, Content: data})
			return "images/" + name
		}
		if slices.Equal(d.e.Images[i].Content, data) {
			return "images/" + d.e.Images[i].Name
		}
		name = fmt.Sprintf("%s-%d%s", stem, n, path.Ext(name))
	}
}
