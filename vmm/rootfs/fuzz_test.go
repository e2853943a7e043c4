package rootfs

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"sparkler/vmm/wire"
)

// checkLayer takes in a layer as AddLayer does, and lays it over itself. If that is allowed, the tree must be
// of plain paths, with no link on the way to any.
func checkLayer(t *testing.T, source Source) {
	var stored bytes.Buffer
	if copyChecked(&stored, source, room{1 << 20, Refusal("full")}) != nil {
		return
	}
	tr := &tree{top: newFolder()}
	for tr.layer = 1; tr.layer <= 2; tr.layer++ {
		for in := bytes.NewBuffer(stored.Bytes()); ; {
			item, err := wire.ReadItem(in)
			if must(t, err); item.Kind == wire.End {
				break
			}
			if in.Next(int(item.Size)); tr.apply(&content{item: item}) != nil {
				return
			}
		}
	}
	must(t, tr.top.each("", func(name string, n *node) error {
		if !fs.ValidPath(name) || strings.Contains(name, "\x00") || n.children != nil && (n.target != "" || n.file != nil) {
			return fmt.Errorf("got %+v at %q, want one kind of thing at a plain path", n, name)
		}
		return nil
	}))
}

func FuzzTar(f *testing.F) {
	f.Add(archive(f, "up->../..", "up/x=1", "d/.wh..wh..opq=", "same=>x", "null!", "../.wh.x="))
	f.Add(archive(f, strings.Repeat("a/", 60)+"b=1"))
	f.Fuzz(func(t *testing.T, data []byte) { checkLayer(t, Tar(bytes.NewReader(data), true)) })
}

// FuzzItems is for what a build's sandbox says that it has changed.
func FuzzItems(f *testing.F) {
	var seed bytes.Buffer
	for _, item := range []wire.Item{
		{Kind: wire.Symlink, Path: "a", Target: "/b/../c"}, {Kind: wire.Regular, Path: "a/../d", Size: 1},
		{Kind: wire.HardLink, Path: "a/e", Target: "d"}, {Kind: wire.Emptied, Path: "c"}, {Kind: wire.Deleted, Path: "d"}, {Kind: wire.End},
	} {
		must(f, wire.WriteItem(&seed, item, strings.NewReader("x")))
	}
	f.Add(seed.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) { checkLayer(t, Items(bytes.NewReader(data))) })
}

func TestEmptyingAFolderOverAndOverCountsAsWork(t *testing.T) {
	tr := &tree{top: newFolder(), layer: 1, work: maxWork - 10_000}
	for i := range 200 {
		must(t, tr.apply(&content{item: wire.Item{Kind: wire.Regular, Path: fmt.Sprint(i)}}))
	}
	for range 200 {
		if tr.apply(&content{item: wire.Item{Kind: wire.Emptied}}) != nil {
			return
		}
	}
	t.Error("got 40,000 visits within room for 10,000, want a refusal")
}
