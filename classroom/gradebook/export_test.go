package gradebook_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"sparkler/classroom/gradebook"
	"sparkler/classroom/sheet"
)

func TestExportsFollowTheirFilterAndLayout(t *testing.T) {
	book, _ := open(t, "term.sql")
	for _, c := range []struct {
		filter gradebook.Filter
		layout gradebook.Layout
		want   string
	}{
		{gradebook.Filter{SectionID: 1}, gradebook.Layout{Format: sheet.CSV}, "\uFEFF" +
			"Name,Last name,First name,Login,Email,Student number,Sections,Lab 1 (out of 30),Lab 2 (out of 5),Total (out of 35)\r\n" +
			"Émile Young,,,,emile@example.edu,0012,Monday,4.5,,4.5\r\nfay Xu,,,,,,Monday,,,\r\n"},
		{gradebook.Filter{AssignmentID: 1}, gradebook.Layout{Format: sheet.Moodle, PerExercise: true},
			"Email address,Lab 1: loops,Lab 1: lists\nana@example.edu,10.00,0.00\nemile@example.edu,4.50,-\n"},
		// What is held, waiting or not yet due is not missing.
		{gradebook.Filter{SectionID: 1}, gradebook.Layout{Format: sheet.Canvas, PerExercise: true, MissingAsZero: true},
			"Student,ID,SIS User ID,SIS Login ID,Section,Lab 1: loops,Lab 1: lists,Lab 2: maps\nPoints Possible,,,,,10.00,20.00,5.00\n" +
				"Émile Young,,0012,,Monday,4.50,0.00,\nfay Xu,,,,Monday,,,\n"},
		{gradebook.Filter{Slug: "loops", Search: "ana"}, gradebook.Layout{Format: sheet.Moodle}, "Email address,Lab 1: loops\nana@example.edu,10.00\n"},
	} {
		export, err := book.Export(t.Context(), assistant, c.filter)
		must(t, err)
		var got strings.Builder
		must(t, export.Write(&got, c.layout))
		equal(t, fmt.Sprintf("%+v %+v", c.filter, c.layout), got.String(), c.want)
	}
	export, err := book.Export(t.Context(), assistant, gradebook.Filter{})
	must(t, err)
	equal(t, "withheld", export.Withheld, []string{"Lab 2"})
}

func TestAnArchiveHoldsThePickedAttemptsAndTheirIndex(t *testing.T) {
	book, d := open(t, "term.sql")
	unpack := func(f gradebook.Filter, every bool) (files map[string]string, index [][]string) {
		t.Helper()
		archive, err := book.Archive(t.Context(), assistant, f, every)
		must(t, err)
		var packed bytes.Buffer
		must(t, archive.Write(t.Context(), &packed))
		r, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
		must(t, err)
		files = map[string]string{}
		for _, file := range r.File {
			content, err := fs.ReadFile(r, file.Name)
			must(t, err)
			files[file.Name] = string(content)
		}
		index, err = csv.NewReader(strings.NewReader(files["index.csv"])).ReadAll()
		must(t, err)
		delete(files, "index.csv")
		return files, index[1:]
	}

	files, index := unpack(gradebook.Filter{Slug: "loops"}, false)
	equal(t, "those that count", files, map[string]string{
		"Ana Zamora (11)/loops/main.py": "# 2", "Émile Young (12)/loops/main.py": "# 6",
		"fay Xu (13)/loops/main.py": "# 7", "Łukasz Wu (14)/loops/main.py": "# 9",
	})
	equal(t, "a late one in the index", strings.Join(index[1], "|"),
		"Émile Young (12)/loops|Émile Young||emile@example.edu|0012|Monday|Lab 1|loops|6|1|2026-11-01T19:30:00-05:00|graded|50|1|45|yes||")

	files, index = unpack(gradebook.Filter{Everything: true}, true)
	equal(t, "files and lines of the index", []int{len(files), len(index)}, []int{10, 10})
	for name, want := range map[string]string{
		"Ana Zamora (11)/loops/attempt-1/main.py": "# 1", "fay Xu (13)/loops/held-7/main.py": "# 7", "Émile Young (12)/warm-up/attempt-1/main.py": "# 10",
	} {
		equal(t, name, files[name], want)
	}

	exec(t, d, `UPDATE person SET name = '../=CON:<x>. ' WHERE id = 12;
		UPDATE submission SET files = '[{"name": "aux.py", "content": "a"}, {"name": "_AUX.py", "content": "b"}]' WHERE id = 6`)
	files, index = unpack(gradebook.Filter{AssignmentID: 1, Search: "0012"}, false)
	equal(t, "awkward names", files, map[string]string{"CON__x_ (12)/loops/_aux.py": "a", "CON__x_ (12)/loops/_AUX-2.py": "b"})
	equal(t, "renamed files", index[0][len(index[0])-1], "aux.py → _aux.py, _AUX.py → _AUX-2.py")
}
