package importer_test

import (
	"archive/zip"
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/exercises/importer"
)

// The properties run on the same cases every time, unless -rapid.seed is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "20240229"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// tester is a test or a property's run.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

type tree map[string]string

// with returns a copy with more files, given as names and contents in turn.
func (files tree) with(pairs ...string) tree {
	more := maps.Clone(files)
	for i := 0; i < len(pairs); i += 2 {
		more[pairs[i]] = pairs[i+1]
	}
	return more
}

func (files tree) zip(t tester) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = w.Write([]byte(files[name]))
		}
		if err != nil {
			t.Fatalf("%v", err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatalf("%v", err)
	}
	return out.Bytes()
}

func readSource(t tester, source *importer.Source, options importer.Options) (all []importer.Imported) {
	t.Helper()
	items, err := source.Find()
	if err != nil {
		t.Fatalf("%v", err)
	}
	for _, item := range items {
		im := item.Read(options)
		if (im.Exercise == nil) == (im.Refusal == "") {
			t.Fatalf("%s: got %+v, want an exercise or else a reason", item.Path, im)
		}
		if strings.ContainsAny(fmt.Sprint(item.Path, im.Refusal, im.Omitted, im.Remarks), "\x1b\n\r") {
			t.Fatalf("%q: got %+v, want no control characters in a report", item.Path, im)
		}
		all = append(all, im)
	}
	return all
}

func (files tree) readAll(t tester, options importer.Options) []importer.Imported {
	t.Helper()
	source, err := importer.Unpack("sample.zip", files.zip(t))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return readSource(t, source, options)
}

// read returns the last exercise, which must have been imported.
func (files tree) read(t tester) importer.Imported {
	t.Helper()
	all := files.readAll(t, importer.Options{})
	if len(all) == 0 || all[len(all)-1].Exercise == nil {
		t.Fatalf("got %+v, want an exercise", all)
	}
	return all[len(all)-1]
}

func (files tree) wantRefusal(t tester, phrase string) {
	t.Helper()
	if all := files.readAll(t, importer.Options{}); len(all) != 1 || !strings.Contains(all[0].Refusal, phrase) {
		t.Errorf("got %+v, want a refusal with %q", all, phrase)
	}
}

func equal[T any](t tester, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func contains(t tester, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("got %q, want %q in it", text, phrase)
		}
	}
}

func wantOmitted(t tester, im importer.Imported, names ...string) {
	t.Helper()
	var got []string
	for _, o := range im.Omitted {
		got = append(got, o.Name)
	}
	slices.Sort(got)
	equal(t, "omitted", got, slices.Sorted(slices.Values(names)))
}

func asTree(files []exercises.File) tree {
	all := tree{}
	for _, f := range files {
		all[f.Name] = f.Content
	}
	return all
}

// fuzz replaces one of the named files. Whatever comes of it must be a reason, or an exercise that survives being written.
func fuzz(f *testing.F, files tree, names ...string) {
	for i, name := range names {
		f.Add(uint8(i), files[name])
	}
	f.Fuzz(func(t *testing.T, which uint8, content string) {
		for _, im := range files.with(names[int(which)%len(names)], content).readAll(t, importer.Options{}) {
			if im.Exercise == nil {
				continue
			}
			if again, err := importer.Validate(im.Exercise); err != nil || again.Digest() != im.Exercise.Digest() {
				t.Fatalf("got %+v, %v, want %+v", again, err, im.Exercise)
			}
		}
	})
}
