package exercises

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"testing"
)

// FuzzZip holds that an archive which is opened has plain entries within itself, and that its exercises survive a round trip.
// The name of one entry is fuzzed apart, since a change of bytes seldom keeps an archive whole.
func FuzzZip(f *testing.F) {
	f.Add([]byte(nil), `a\data\caf`+"\x82")
	f.Add([]byte(nil), "a/../../b")
	var seed bytes.Buffer
	archive := zip.NewWriter(&seed)
	if w, err := archive.CreateHeader(&zip.FileHeader{Name: "a/exercise.yaml"}); err == nil {
		_, _ = w.Write([]byte(smallManifest))
	}
	_ = archive.Close()
	f.Add(seed.Bytes(), "")
	f.Fuzz(func(t *testing.T, data []byte, name string) {
		if name != "" {
			data = namedZip(t, "a/exercise.yaml", name[:min(len(name), 1000)])
		}
		archive, err := OpenZip(data)
		if err != nil {
			return
		}
		for _, file := range archive.File {
			if !filepath.IsLocal(file.Name) || !file.Mode().IsRegular() && !file.Mode().IsDir() {
				t.Errorf("got the entry %q with the mode %v", file.Name, file.Mode())
			}
		}
		found, _ := Unpack("upload.zip", data)
		for _, one := range found {
			if one.Exercise != nil {
				roundTrip(t, one.Exercise)
			}
		}
	})
}
