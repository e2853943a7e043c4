package exercises

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"time"
)

const smallManifest = "language: python\ntest_cases: [{expected_output: x}]\n"

// zipOf gives each entry smallManifest as its content.
func zipOf(t *testing.T, headers ...zip.FileHeader) []byte {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, header := range headers {
		create := archive.CreateHeader
		if header.UncompressedSize64 > 0 {
			create, header.CompressedSize64 = archive.CreateRaw, uint64(len(smallManifest))
		}
		w, err := create(&header)
		if err == nil && !strings.HasSuffix(header.Name, "/") && !strings.HasSuffix(header.Name, `\`) {
			_, err = w.Write([]byte(smallManifest))
		}
		equal(t, "error", err, nil)
	}
	equal(t, "error", archive.Close(), nil)
	return data.Bytes()
}

func namedZip(t *testing.T, names ...string) []byte {
	t.Helper()
	headers := make([]zip.FileHeader, len(names))
	for i, name := range names {
		headers[i].Name = name
	}
	return zipOf(t, headers...)
}

func TestUploadsAreReadAsPeopleMakeThem(t *testing.T) {
	for _, c := range []struct {
		name string
		data []byte
		want string
	}{
		{`C:\Users\me\My Sum.zip`, namedZip(t, "exercise.yaml", "data/a"), "my-sum a"},
		{"x.zip", namedZip(t, "./", "./sum/", "./sum/exercise.yaml"), "sum"},
		{"windows.zip", namedZip(t, `all\`, `all\w10\exercise.yaml`, `all\w2\exercise.yaml`, "all\\w2\\data\\caf\x82", `all\Thumbs.db`), "w2 café w10"},
		{"mac.zip", namedZip(t, "sum/exercise.yaml", "sum/data/cafe\u0301", "sum/.DS_Store", "__MACOSX/sum/._exercise.yaml"), "sum café"},
		{"one.YAML", []byte(smallManifest), "one"},
		{"mixed.zip", namedZip(t, "a.yaml", "b/exercise.yaml", "b/tests/1.in", "c.yaml"), "a refused:b c"},
		{"none.zip", namedZip(t, "notes.txt"), "refused:none.zip"},
		{"lying.zip", zipOf(t, zip.FileHeader{Name: "a/exercise.yaml", UncompressedSize64: 5}), "refused:a"},
	} {
		found, err := Unpack(c.name, c.data)
		equal(t, c.name, err, nil)
		var got []string
		for _, f := range found {
			if f.Exercise == nil {
				got = append(got, "refused:"+f.Path)
				continue
			}
			got = append(got, f.Exercise.ID)
			for _, file := range f.Exercise.Data {
				got = append(got, file.Name)
			}
		}
		equal(t, c.name, strings.Join(got, " "), c.want)
	}
}

func TestAFaultyArchiveIsRefusedWhole(t *testing.T) {
	link := zip.FileHeader{Name: "a/data/link"}
	link.SetMode(fs.ModeSymlink | 0o777)
	sound := zip.FileHeader{Name: "a/exercise.yaml"}
	for cause, archives := range map[string][][]byte{
		"leads outside":   {namedZip(t, sound.Name, "a/../../b"), namedZip(t, `..\b`), namedZip(t, "/b"), namedZip(t, `C:\b`)},
		"symbolic link":   {zipOf(t, sound, link)},
		"limit of 256 MB": {zipOf(t, sound, zip.FileHeader{Name: "a/big", UncompressedSize64: maxZipBytes})},
		"has a password":  {zipOf(t, zip.FileHeader{Name: sound.Name, Flags: 1})},
		"twice":           {namedZip(t, sound.Name, `a\exercise.yaml`)},
		"not a whole zip": {zipOf(t, sound)[:40], []byte("Rar!")},
		"is empty":        {nil},
	} {
		for _, data := range archives {
			if found, err := Unpack("a.zip", data); err == nil || !strings.Contains(err.Error(), cause) || found != nil {
				t.Errorf("got %v, %v; want an error that says %q", found, err, cause)
			}
		}
	}
}

func TestAPackedExerciseComesBackWithItsImages(t *testing.T) {
	found, err := Unpack("a.zip", namedZip(t, "exercise.yaml", "images/plots/a.PNG", "images/a.drawio"))
	equal(t, "error", err, nil)
	e := found[0].Exercise
	equal(t, "images", len(e.Images), 1)
	e.Images[0].Content = []byte("\x89PNG\r\n\x00")

	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	equal(t, "error", e.Pack(archive, "elsewhere", time.Now()), nil)
	equal(t, "error", archive.Close(), nil)
	found, err = Unpack("b.zip", data.Bytes())
	equal(t, "error", err, nil)
	equal(t, "digest", found[0].Exercise.Digest(), e.Digest())
}

func TestAZipWithNoExerciseIsNamed(t *testing.T) {
	found, err := Unpack("notes.zip", namedZip(t, "week1/notes.txt"))
	equal(t, "error", err, nil)
	wantProblems(t, found[0].Problems, "notes.zip: holds no exercise")
}
