package gradebook

import (
	"io/fs"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"
)

func TestOrdinaryFileNamesAreKept(t *testing.T) {
	given := []string{"Main.java", "week1/Greeter.java", "week1/util/io.h", ".env", "console.py", "données.txt"}
	if got := filePaths(given); !slices.Equal(got, given) {
		t.Errorf("got %q, want %q", got, given)
	}
}

func TestAnyNamesUnpackOnWindows(t *testing.T) {
	pieces := []string{
		"a", "A", "-2", "/", "/", "\\", ".", "..", " ", "con", "NUL", "com1", "LPT²", ".py", ":", "*", "?", `"`, "<", "|", "\x00", "\n",
		"é", "e\u0301", "É", "\u202e", "\xff", strings.Repeat("長", 30),
	}
	random := rand.New(rand.NewPCG(1, 2))
	name := func() (text string) {
		for range random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 500 {
		given := []string{name(), name(), name(), name(), name(), name()}
		student := Student{ID: 1}
		student.Name = name()
		files, folders := map[string]bool{}, map[string]bool{}
		for _, file := range filePaths(given) {
			whole := strings.ToUpper(studentFolder(student) + "/" + file)
			if !fs.ValidPath(whole) || len(whole) > 130 || files[whole] || strings.ContainsAny(whole, "<>:\"\\|?*\x00\n\u202e") {
				t.Fatalf("%q of %q gave %q, want a short, valid path of its own", given, student.Name, whole)
			}
			for segment := range strings.SplitSeq(whole, "/") {
				stem, _, _ := strings.Cut(segment, ".")
				if strings.TrimRight(segment, ". ") != segment || slices.Contains([]string{"CON", "NUL", "COM1", "LPT²"}, strings.TrimSpace(stem)) {
					t.Fatalf("%q of %q gave %q, which Windows refuses", given, student.Name, whole)
				}
			}
			files[whole] = true
			for folder := path.Dir(whole); folder != "."; folder = path.Dir(folder) {
				folders[folder] = true
			}
		}
		for file := range files {
			if folders[file] {
				t.Fatalf("%q gave %q as a file and as a folder", given, file)
			}
		}
	}
}
