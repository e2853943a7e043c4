package importer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"sparkler/exercises"
)

const (
	maxSearchEntries = 200_000
	maxSearchBytes   = 1024 * mb
	maxDepth         = 16
	maxItems         = 2000
	// maxIDStem leaves room in an id for a number after it.
	maxIDStem = 56
)

// search is one walk through a source.
type search struct {
	*Source
	// prefix is the path of the archive that is being walked, if it lies in a folder.
	prefix         string
	items          []Item
	ids            map[string]bool
	entries, bytes int
	// tracks and prototypes are what one part of a source says about others.
	tracks     map[string]trackEntry
	prototypes map[string]*question
}

// Find lists the source's exercises in order of path. It does not fail for
// finding none. Its error is safe to show.
func (s *Source) Find() ([]Item, error) {
	walk := &search{Source: s, ids: map[string]bool{}, tracks: map[string]trackEntry{}, prototypes: map[string]*question{}}
	if err := walk.visit(".", 0); err != nil {
		return nil, err
	}
	return walk.items, walk.withinLimits()
}

func (s *search) withinLimits() error {
	switch {
	case s.entries > maxSearchEntries:
		return fmt.Errorf("it holds more than %d files and folders; import a part at a time", maxSearchEntries)
	case s.bytes > maxSearchBytes:
		return fmt.Errorf("it holds more than %d MB of archives and questions; import a part at a time", maxSearchBytes/mb)
	case len(s.items) > maxItems:
		return fmt.Errorf("it holds more than %d exercises; import a part at a time", maxItems)
	}
	return nil
}

func (s *search) visit(dir string, depth int) error {
	entries, err := fs.ReadDir(s.fsys, dir)
	s.entries += len(entries)
	switch {
	case s.withinLimits() != nil:
		return s.withinLimits()
	case err != nil:
		s.refuse(dir, "", errors.New("the folder "+describe(err)))
		return nil
	case depth > maxDepth:
		s.refuse(dir, "", fmt.Errorf("it is more than %d folders deep, and was not searched", maxDepth))
		return nil
	}
	for _, find := range formats {
		if find(s, dir, entries) {
			return nil
		}
	}
	for _, entry := range entries {
		switch name := path.Join(dir, entry.Name()); {
		case ignored(entry.Name()):
		case entry.IsDir():
			err = s.visit(name, depth+1)
		case archiveName.MatchString(name):
			err = s.visitArchive(name)
		case entry.Type()&fs.ModeSymlink != 0:
			// One that stays inside leads to what the walk finds anyway.
			if _, err := fs.Stat(s.fsys, name); err != nil && path.Ext(name) == "" {
				s.refuse(name, "", errors.New("it "+describe(err)))
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) visitArchive(name string) error {
	if s.root == nil {
		s.refuse(name, "", errors.New("it is an archive inside an archive; import it by itself"))
		return nil
	}
	data, err := readFile(s.fsys, name, maxArchiveBytes)
	var inner *Source
	if err == nil {
		inner, err = Unpack(name, data)
	}
	if err != nil {
		s.refuse(name, "", err)
		return nil
	}
	outer, before := s.Source, len(s.items)
	s.Source, s.prefix = inner, name
	err = s.visit(".", 0)
	s.Source, s.prefix = outer, ""
	if len(s.items) > before {
		s.bytes += inner.held
	}
	return err
}

// text reads a file that the search itself must understand.
func (s *search) text(name string, limit int) (string, error) {
	if err := s.withinLimits(); err != nil {
		return "", err
	}
	data, err := readFile(s.fsys, name, limit)
	if s.bytes += len(data); err != nil {
		return "", err
	}
	return exercises.DecodeText(data)
}

// add lists an exercise whose files are named from dir, with an id made from name.
func (s *search) add(format, dir, shown, name string, read func(*draft) error) {
	stem := slug(name)
	id := stem
	for n := 2; s.ids[id]; n++ {
		id = fmt.Sprintf("%s-%d", stem, n)
	}
	s.ids[id] = true
	fsys := s.fsys
	s.items = append(s.items, Item{Path: s.shown(shown), Format: format, ID: id, fsys: fsys, read: func(d *draft) error {
		d.dir = dir
		return read(d)
	}})
}

func (s *search) refuse(name, format string, reason error) {
	s.items = append(s.items, Item{Path: s.shown(name), Format: format, read: func(*draft) error { return reason }})
}

func (s *search) shown(name string) string {
	switch {
	case name == ".":
		name = cmp.Or(s.prefix, s.name)
	case s.prefix != "":
		name = s.prefix + "/" + name
	}
	return printable(name)
}

func (s *search) folderName(dir string) string {
	if dir == "." {
		return s.name
	}
	return path.Base(dir)
}

func (s *search) exists(name string) bool {
	_, err := fs.Stat(s.fsys, name)
	return err == nil
}

// ignored recognises what version control, editors and archivers leave behind.
func ignored(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{"__macosx", "__pycache__", "node_modules", "thumbs.db", "desktop.ini"}, strings.ToLower(name))
}

func has(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(names, e.Name()) })
}

var (
	accents   = regexp.MustCompile(`\pM`)
	notInSlug = regexp.MustCompile(`[^a-z0-9_]+`)
)

func slug(name string) string {
	plain := notInSlug.ReplaceAllString(accents.ReplaceAllString(norm.NFD.String(strings.ToLower(name)), ""), "-")
	return cmp.Or(strings.Trim(fmt.Sprintf("%.*s", maxIDStem, plain), "-_"), "exercise")
}
