package rootfs

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

const (
	maxLinks = 40
	// maxWork bounds the items of all a version's layers together, and the folders that they imply.
	maxWork = 3 * maxItems
)

// tree is what layers come to. Its links are followed in memory alone.
type tree struct {
	top   *node
	layer int // the one being applied
	work  int
}

type node struct {
	children map[string]*node // nil but for a folder
	target   string           // of a symbolic link
	file     *content
	layer    int // the last that named it, or something within it
}

// content is a regular file, which several nodes may share.
type content struct {
	item   wire.Item
	layer  string
	offset int64
	// extra follows the stored bytes.
	extra string
}

func newFolder() *node { return &node{children: map[string]*node{}} }

// combine applies a root's layers in order.
func (s *Store) combine(root Root) (*tree, error) {
	if len(root.Layers) > maxLayers {
		return nil, refusef("there are more than %d layers and steps", maxLayers)
	}
	t := &tree{top: newFolder()}
	for n, layer := range root.Layers {
		t.layer = n + 1
		if err := s.scan(layer, func(item wire.Item, offset int64) error {
			return t.apply(&content{item: item, layer: layer, offset: offset})
		}); err != nil {
			return nil, err
		}
	}
	for _, dir := range wire.OwnDirs {
		t.top.children[dir[1:]] = newFolder()
	}
	t.top.folder(wire.Workspace[1:])
	if root.Whole {
		return t, s.furnish(t.top.folder("etc"))
	}
	return t, nil
}

// folder returns the folder of that name within n, in place of anything else there.
func (n *node) folder(name string) *node {
	if child := n.children[name]; child == nil || child.children == nil {
		n.children[name] = newFolder()
	}
	return n.children[name]
}

func (t *tree) apply(c *content) error {
	item := c.item
	if t.work++; t.work > maxWork {
		return refusef("the layers name more than %d files", maxWork)
	}
	if item.Kind == wire.Emptied {
		if dir := t.walk(item.Path, false); dir != nil {
			t.dropEarlier(dir)
		}
		return nil
	} else if item.Path == "" {
		return nil
	}
	dir, name := t.walk(path.Dir(item.Path), item.Kind != wire.Deleted), path.Base(item.Path)
	switch {
	case item.Kind == wire.Deleted:
		if dir != nil && dir.children[name] != nil && dir.children[name].layer < t.layer {
			delete(dir.children, name)
		}
	case dir == nil:
		return refusef("the way to %.200q has too many links or folders", item.Path)
	case item.Kind == wire.Folder:
		dir.folder(name).layer = t.layer
	case item.Kind == wire.Symlink:
		dir.children[name] = &node{target: item.Target, layer: t.layer}
	case item.Kind == wire.Regular:
		dir.children[name] = &node{file: c, layer: t.layer}
	case item.Kind == wire.HardLink:
		// One that leads nowhere led to a device, or out of the archive.
		if from := t.walk(path.Dir(item.Target), false); from != nil {
			if same := from.children[path.Base(item.Target)]; same != nil && same.children == nil {
				dir.children[name] = &node{file: same.file, target: same.target, layer: t.layer}
			}
		}
	}
	return nil
}

// dropEarlier counts what it keeps as work, since a layer can have that visited again and again.
func (t *tree) dropEarlier(n *node) {
	maps.DeleteFunc(n.children, func(_ string, child *node) bool { return child.layer < t.layer })
	t.work += len(n.children)
	for _, child := range n.children {
		t.dropEarlier(child)
	}
}

// walk returns the folder at a path, or nil. With create, it makes what is missing.
func (t *tree) walk(dir string, create bool) *node {
	way, rest := []*node{t.top}, strings.Split(dir, "/")
	for links := 0; len(rest) > 0; {
		name, here := rest[0], way[len(way)-1]
		rest = rest[1:]
		switch child := here.children[name]; {
		case name == "" || name == ".":
		case name == "..":
			way = way[:max(len(way)-1, 1)]
		case child != nil && child.target != "":
			if links, t.work = links+1, t.work+len(child.target)/64; links > maxLinks {
				return nil
			} else if path.IsAbs(child.target) {
				way = way[:1]
			}
			rest = append(strings.Split(child.target, "/"), rest...)
		case child != nil && child.children != nil:
			way = append(way, child)
		case !create || len(way) > maxDepth || len(name) > maxName:
			return nil
		default:
			way, t.work = append(way, here.folder(name)), t.work+1
		}
	}
	for _, dir := range way {
		if create {
			dir.layer = t.layer
		}
	}
	return way[len(way)-1]
}

// each visits what lies within n, in order, and each folder before its children.
func (n *node) each(dir string, visit func(name string, n *node) error) error {
	for _, name := range slices.Sorted(maps.Keys(n.children)) {
		if err := visit(dir+name, n.children[name]); err != nil {
			return err
		}
		if err := n.children[name].each(dir+name+"/", visit); err != nil {
			return err
		}
	}
	return nil
}

// measure returns the memory that the tree takes, if it is within the limits.
func (t *tree) measure() (size int64, err error) {
	var items, copiedItems int
	var copied int64
	counted := map[*content]bool{}
	err = t.top.each("", func(name string, n *node) error {
		own := int64(itemCost + pageSize*(len(n.target)/128))
		if n.file != nil {
			own = cost(n.file.item)
		}
		if strings.HasPrefix(name, wire.Workspace[1:]+"/") {
			copiedItems, copied = copiedItems+1, copied+own
		}
		if n.file != nil && counted[n.file] {
			own = itemCost
		}
		items, size, counted[n.file] = items+1, size+own, true
		if len(name) > maxPath {
			return refusef("the path %.200q is too long", name)
		}
		return nil
	})
	switch {
	case size > MaxSize || items > maxItems:
		return 0, refusef("its %d files take %d MB, and the limits are %d and %d MB", items, size/vmm.MB, maxItems, MaxSize/vmm.MB)
	case copied > maxWorkspace || copiedItems > maxWorkspaceItems:
		return 0, refusef("each sandbox gets a copy of %s, so that holds at most %d files and %d MB: put the rest under /opt", wire.Workspace, maxWorkspaceItems, maxWorkspace/vmm.MB)
	}
	return size, err
}

// furnish gives the /etc of an image what a container's runtime would, and the programs' user.
func (s *Store) furnish(etc *node) error {
	etc.children["hosts"] = &node{file: &content{extra: "127.0.0.1 localhost sandbox\n"}}
	for name, line := range map[string]string{
		"passwd": fmt.Sprintf("student:x:%d:%[1]d:Student:/tmp:/bin/sh\n", wire.UID),
		"group":  fmt.Sprintf("student:x:%d:\n", wire.UID),
	} {
		n := etc.children[name]
		if n == nil {
			n = &node{file: &content{}}
		} else if n.file == nil || n.file.item.Size > vmm.MB {
			continue
		}
		text, err := s.read(n.file)
		if err != nil {
			return err
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			line = "\n" + line
		}
		if !strings.Contains(text, fmt.Sprintf(":x:%d:", wire.UID)) {
			longer := *n.file
			longer.extra = line
			etc.children[name] = &node{file: &longer}
		}
	}
	return nil
}
