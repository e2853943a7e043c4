package rootfs

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sparkler/vmm/wire"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func must(t fataler, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newStore(t *testing.T) *Store {
	s, err := Open(filepath.Join(t.TempDir(), "store"))
	must(t, err)
	s.spare = 0 // so that no test depends on how full this disk is
	return s
}

// archive makes a tar of entries such as "dir/", "file=text", "link->target", "same=>file" and "device!".
func archive(t fataler, entries ...string) []byte {
	var buffer bytes.Buffer
	out := tar.NewWriter(&buffer)
	for _, entry := range entries {
		h, text := tar.Header{Name: entry, Typeflag: tar.TypeDir, Mode: 0o7777}, ""
		if name, target, ok := strings.Cut(entry, "->"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeSymlink
		} else if name, target, ok := strings.Cut(entry, "=>"); ok {
			h.Name, h.Linkname, h.Typeflag = name, target, tar.TypeLink
		} else if h.Name, text, ok = strings.Cut(entry, "="); ok {
			h.Typeflag, h.Size = tar.TypeReg, int64(len(text))
		} else if h.Name, ok = strings.CutSuffix(entry, "!"); ok {
			h.Typeflag = tar.TypeChar
		}
		must(t, out.WriteHeader(&h))
		_, err := io.WriteString(out, text)
		must(t, err)
	}
	must(t, out.Close())
	return buffer.Bytes()
}

func add(t fataler, s *Store, entries string) string {
	layer, err := s.AddLayer(Tar(bytes.NewReader(archive(t, strings.Fields(entries)...)), true))
	must(t, err)
	return layer
}

// listing unpacks layers, and returns their files and links in the notation of archive.
func listing(t *testing.T, s *Store, layers ...string) string {
	t.Helper()
	version, err := s.Save(Root{Layers: layers})
	must(t, err)
	dir, err := s.Unpack(t.Context(), version)
	must(t, err)
	defer func() { _ = dir.Close() }()
	var found []string
	must(t, fs.WalkDir(os.DirFS(dir.Name()), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		path := filepath.Join(dir.Name(), name)
		if target, err := os.Readlink(path); err == nil {
			found = append(found, name+"->"+target)
		} else if info, _ := entry.Info(); info.Mode()&^fs.ModeDir != 0o755 {
			t.Errorf("got mode %v for %s, want 755 and no more", info.Mode(), name)
		} else if text, err := os.ReadFile(path); err == nil {
			found = append(found, name+"="+string(text))
		}
		return nil
	}))
	return strings.Join(found, " ")
}

func TestLayersComeToOneTreeWithinItsFolder(t *testing.T) {
	s, outside := newStore(t), t.TempDir()
	must(t, os.WriteFile(outside+"/secret", []byte("host"), 0o600))
	for _, c := range []struct{ layers, want string }{
		{"a=1 b=1 | a=2 .wh.b=", "a=2"},
		{"d/a=1 d/e/b=1 | d/e/c=2 d/.wh..wh..opq=", "d/e/c=2"},
		{"usr/lib/ lib->usr/lib | lib/x=1", "lib->usr/lib usr/lib/x=1"},
		{"d/a=1 | d=2", "d=2"},
		{"a=1 b=>a | a=2", "a=2 b=1"},
		{"null! copy=>null a=1 .wh..= d/.wh...=", "a=1"},
		{"proc->/etc tmp/x=1 dev/y=1 workspace->/", ""},
		{"../../a=1 /b=2 c/../../d=3", "a=1 b=2 d=3"},
		{"up->../../.. | up/x=1", "up->../../.. x=1"},
		{"out->" + outside + " out/.wh.secret= mine=>" + outside + "/secret via=>out/secret", "out->" + outside},
		{"f->" + outside + "/secret | f=mine", "f=mine"},
	} {
		var layers []string
		for entries := range strings.SplitSeq(c.layers, "|") {
			layers = append(layers, add(t, s, entries))
		}
		if got := listing(t, s, layers...); got != c.want {
			t.Errorf("got %q from %q, want %q", got, c.layers, c.want)
		}
	}
	listing(t, s, add(t, s, "out->"+outside+" out/secret=mine out/new=mine"))
	entries, _ := os.ReadDir(outside)
	if text, _ := os.ReadFile(outside + "/secret"); len(entries) != 1 || string(text) != "host" {
		t.Errorf("got %v with %q outside the store, want it untouched", entries, text)
	}
}

func TestAnyLayersGiveATreeThatUnpacks(t *testing.T) {
	name := rapid.StringMatching(`/?(a|b|\.\.|tmp)(/(a|b|\.\.|\.wh\.a|\.wh\.\.wh\.\.opq)){0,2}`)
	entry := rapid.Custom(func(t *rapid.T) string {
		return name.Draw(t, "name") + rapid.SampledFrom([]string{"/", "=x", "->" + name.Draw(t, "target"), "=>" + name.Draw(t, "same")}).Draw(t, "kind")
	})
	rapid.Check(t, func(t *rapid.T) {
		tr := &tree{top: newFolder()}
		for _, entries := range rapid.SliceOfN(rapid.SliceOfN(entry, 1, 8), 1, 3).Draw(t, "layers") {
			tr.layer++
			for next := Tar(bytes.NewReader(archive(t, entries...)), true); ; {
				item, _, err := next()
				if must(t, err); item.Kind == wire.End {
					break
				}
				if item, err = checked(item); err == nil {
					_ = tr.apply(&content{item: item}) // a loop of links is refused
				}
			}
		}
		must(t, tr.top.each("", func(name string, n *node) error {
			kinds := slices.DeleteFunc([]bool{n.children != nil, n.file != nil, n.target != ""}, func(is bool) bool { return !is })
			if !fs.ValidPath(name) || len(kinds) != 1 {
				return fmt.Errorf("got %+v at %q, want one kind of thing at a plain path", n, name)
			}
			return nil
		}))
	})
}

func TestUnpackRefusesWhatNoTreeGives(t *testing.T) {
	for _, items := range [][]wire.Item{
		{{Kind: wire.Symlink, Path: "a", Target: "."}, {Kind: wire.Regular, Path: "a/b"}},
		{{Kind: wire.Symlink, Path: "a", Target: "b"}, {Kind: wire.Regular, Path: "a"}},
		{{Kind: wire.Symlink, Path: "a", Target: "b"}, {Kind: wire.HardLink, Path: "c", Target: "a"}},
		{{Kind: wire.Regular, Path: "../a"}},
	} {
		var stream bytes.Buffer
		for _, item := range items {
			must(t, wire.WriteItem(&stream, item, nil))
		}
		root, err := os.OpenRoot(t.TempDir())
		must(t, err)
		if err := errors.Join(wire.Unpack(root, &stream), root.Close()); !errors.Is(err, wire.ErrProtocol) {
			t.Errorf("got %v for %+v, want a breach", err, items)
		}
	}
}

func TestContentPastALimitIsRefused(t *testing.T) {
	s := newStore(t)
	s.Limit = 10_000
	var huge bytes.Buffer
	must(t, tar.NewWriter(&huge).WriteHeader(&tar.Header{Name: "huge", Size: 1 << 62}))
	for want, content := range map[string][]byte{
		"more than 4096 MB":     huge.Bytes(),
		"disk for templates":    archive(t, "big="+strings.Repeat("x", 10_000)),
		"too deep":              archive(t, strings.Repeat("a/", 65)),
		"not UTF-8":             archive(t, "\xff=1"),
		"too many links":        archive(t, "a->b", "b->a", "a/x=1"),
		"can only be a folder":  archive(t, ".->/"),
		"damaged":               []byte(strings.Repeat("junk", 200)),
		"damaged: unexpected E": archive(t, "cut="+strings.Repeat("x", 999))[:700],
	} {
		layer, err := s.AddLayer(Tar(bytes.NewReader(content), true))
		if err == nil {
			_, err = s.Save(Root{Layers: []string{layer}})
		}
		if refusal, _ := errors.AsType[Refusal](err); !strings.Contains(string(refusal), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
	if left, _ := os.ReadDir(s.path(scratchDir, "")); len(left) > 0 {
		t.Errorf("got %v left over, want nothing", left)
	}
}

func TestCopyPlacesFilesAsADockerfileDoes(t *testing.T) {
	s := newStore(t)
	base, upload := add(t, s, "opt/"), add(t, s, "src/a.py=A src/lib/b.py=B c.txt=C")
	for _, c := range []struct{ from, to, want string }{
		{"src", "/app", "app/a.py=A app/lib/b.py=B"},
		{"c.txt", "/app/d.txt", "app/d.txt=C"},
		{"c.txt", "/app/", "app/c.txt=C"},
		{"c.txt", "/opt", "opt/c.txt=C"},
		{"src/*.py c.txt", "/bin", "usr/bin/a.py=A usr/bin/c.txt=C"},
		{"/home/me/c.txt", "/x", "x=C"},
		{".", "/", "c.txt=C src/a.py=A src/lib/b.py=B"},
		{"absent", "/x", `the uploaded files hold nothing like "absent"`},
		{"c.txt", "/tmp/x", "each sandbox has a /tmp of its own, so a template can put nothing there: use /workspace or /opt"},
	} {
		layer, err := s.AddCopy(Root{Layers: []string{base}}, upload, strings.Fields(c.from), c.to)
		got := fmt.Sprint(err)
		if err == nil {
			got = listing(t, s, base, layer)
		}
		if got != c.want {
			t.Errorf("got %q from COPY %s %s, want %q", got, c.from, c.to, c.want)
		}
	}
}

func TestAVersionTravelsWholeOrNotAtAll(t *testing.T) {
	s, other := newStore(t), newStore(t)
	version, err := s.Save(Root{Whole: true, Env: []string{"A=1"}, Layers: []string{add(t, s, "a=first"), add(t, s, "b=>a")}})
	var exported bytes.Buffer
	must(t, errors.Join(err, s.Export(version, &exported)))
	for _, damaged := range []string{strings.Replace(exported.String(), "first", "other", 1), strings.Replace(exported.String(), "A=1", "A=2", 1), exported.String()[:exported.Len()-9]} {
		if err := other.Import(version, strings.NewReader(damaged)); err == nil || other.Has(version) {
			t.Errorf("got %v from a damaged copy, want it refused", err)
		}
	}
	if err := other.Import(version, &exported); err != nil || !other.Has(version) {
		t.Errorf("got %v, want the version stored", err)
	}
}

func TestSweepKeepsWhatIsNamedOrInUse(t *testing.T) {
	s := newStore(t)
	save := func(entries string) (version, layer string) {
		layer = add(t, s, entries)
		version, err := s.Save(Root{Layers: []string{layer}})
		must(t, errors.Join(err, s.Remember(entries, layer)))
		return version, layer
	}
	kept, _ := save("a=1")
	dropped, layer := save("a=2")
	dir, err := s.Unpack(t.Context(), dropped)
	must(t, errors.Join(err, s.Sweep(time.Now().Add(2*graceTime), []string{kept}, nil)))
	if _, err := os.Stat(dir.Name() + "/a"); err != nil || !s.Has(kept) || s.Has(dropped) || !s.HasLayer(layer) {
		t.Errorf("got %v, want the folder in use, the named version, and the other's layer as a cache", err)
	}
	must(t, errors.Join(dir.Close(), s.Sweep(time.Now().Add(2*cacheLife), []string{kept}, nil)))
	if _, cached := s.Recall("a=2"); cached || !s.Has(kept) {
		t.Error("got the old layer, or lost the named version")
	}
	if _, err := os.Stat(dir.Name()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v for the folder that nobody uses, want it gone", err)
	}
}
