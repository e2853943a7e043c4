package importer

import (
	"archive/tar"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOneMoreThanEachLimitIsNamed(t *testing.T) {
	var entry bytes.Buffer
	if err := tar.NewWriter(&entry).WriteHeader(&tar.Header{Name: "a/", Typeflag: tar.TypeDir}); err != nil {
		t.Fatal(err)
	}
	_, entries := tarAsZip(bytes.NewReader(bytes.Repeat(entry.Bytes(), 20_001)))

	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "quiz.xml"), nil, 0o600); err != nil {
		t.Fatal(err)
	} else if err := os.Truncate(filepath.Join(dir, "quiz.xml"), 64*mb+1); err != nil {
		t.Fatal(err)
	}
	_, moodle := readFile(os.DirFS(dir), "quiz.xml", maxMoodleBytes)

	var crowded search
	crowded.items = slices.Grow(crowded.items, 2001)[:2001]
	for want, err := range map[string]error{
		"20000 files": entries, "64 MB": moodle, "2000 exercises": crowded.withinLimits(), "200000 files": (&search{entries: 200_001}).withinLimits(),
	} {
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
