package rootfs

import (
	"io"
	"path"
	"slices"
	"strings"

	"sparkler/vmm/wire"
)

// merged are the folders that the back ends' own roots have as links into /usr.
var merged = []string{"bin", "sbin", "lib", "lib32", "lib64"}

// place returns where in root a layer can put what is meant for the path name.
func place(root Root, name string) (string, error) {
	clean, err := cleanPath(name)
	top, _, _ := strings.Cut(clean, "/")
	switch {
	case slices.Contains(wire.OwnDirs, "/"+top):
		return "", refusef("each sandbox has a /%s of its own, so a template can put nothing there: use %s or /opt", top, wire.Workspace)
	case !root.Whole && slices.Contains(merged, top):
		return "usr/" + clean, err
	}
	return clean, err
}

// AddFolder stores a layer that gives root a folder, unless it has one there.
func (s *Store) AddFolder(root Root, name string) (layer string, err error) {
	if name, err = place(root, name); err != nil {
		return "", err
	}
	t, err := s.combine(root)
	if err != nil {
		return "", err
	}
	var items []*content
	if t.walk(name, false) == nil {
		items = append(items, &content{item: wire.Item{Kind: wire.Folder, Path: name}})
	}
	return s.addContents(items)
}

// AddCopy stores a layer that puts some of the layer upload into root, as a
// Dockerfile's COPY does. from has paths or patterns within upload. What a folder
// holds goes into the folder to. A file becomes to, or goes into it if it is a
// folder, ends in a slash or must take several.
func (s *Store) AddCopy(root Root, upload string, from []string, to string) (layer string, err error) {
	dest, err := place(root, to)
	if err != nil {
		return "", err
	}
	t, err := s.combine(root)
	if err != nil {
		return "", err
	}
	given := &tree{top: newFolder(), layer: 1}
	if err := s.scan(upload, func(item wire.Item, offset int64) error {
		return given.apply(&content{item: item, layer: upload, offset: offset})
	}); err != nil {
		return "", err
	}
	var sources []named
	for _, pattern := range from {
		found := given.match(pattern)
		if len(found) == 0 {
			return "", refusef("the uploaded files hold nothing like %.200q", pattern)
		}
		sources = append(sources, found...)
	}
	intoFolder := strings.HasSuffix(to, "/") || len(sources) > 1 || t.walk(dest, false) != nil
	var items []*content
	add := func(name string, n *node) error {
		switch {
		case n.file != nil:
			c := *n.file
			c.item.Path = name
			items = append(items, &c)
		case n.children == nil:
			items = append(items, &content{item: wire.Item{Kind: wire.Symlink, Path: name, Target: n.target}})
		case t.walk(name, false) == nil: // naming a link to a folder would replace it
			items = append(items, &content{item: wire.Item{Kind: wire.Folder, Path: name}})
		}
		if len(items) > maxItems {
			return refusef("there are more than %d files", maxItems)
		}
		return nil
	}
	for _, source := range sources {
		name := dest
		if source.children == nil && intoFolder {
			name = path.Join(dest, source.name)
		}
		if err := add(name, source.node); err != nil {
			return "", err
		}
		if err := source.each(name+"/", add); err != nil {
			return "", err
		}
	}
	for _, c := range items {
		if c.item.Path, err = place(root, c.item.Path); err != nil {
			return "", err
		}
	}
	return s.addContents(items)
}

type named struct {
	name string
	*node
}

// match returns what a path or pattern names. Clients may leave the way to it
// out of their archives, so its shorter ends are tried too.
func (t *tree) match(pattern string) (found []named) {
	pattern = path.Clean("/" + pattern)[1:]
	for rest := pattern; rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		_ = t.top.each("", func(name string, n *node) error {
			if matches, _ := path.Match(rest, name); matches || name == rest {
				found = append(found, named{path.Base(name), n})
			}
			return nil
		})
		if len(found) > 0 {
			return found
		}
	}
	if pattern != "" {
		return nil
	}
	return []named{{"", t.top}}
}

func (s *Store) addContents(items []*content) (string, error) {
	files := openFiles{}
	defer files.close()
	return s.AddLayer(func() (wire.Item, io.Reader, error) {
		if len(items) == 0 {
			return wire.Item{Kind: wire.End}, nil, nil
		}
		c := items[0]
		items = items[1:]
		r, err := s.reader(c, files)
		return c.item, r, err
	})
}
