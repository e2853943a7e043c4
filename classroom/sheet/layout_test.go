package sheet_test

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"sparkler/classroom"
	"sparkler/classroom/sheet"
)

// layouts has an invented export for each system.
var layouts = []struct {
	name, csv, students, items string
	skipped                    []int
}{
	{
		name: "Canvas",
		csv: `Student,ID,SIS User ID,SIS Login ID,Section,Notes,Total recall (71),"Sets; maps (72)",Quizzes Current Score,Final Points
,,,,,,Muted,,,
    Points Possible,,,,,,5.00,8.00,(read only),(read only)
"Roy, Renée",31,00417,rroy@school.test,Lab 1 and Lab 2,12,4.50,EX,90.00,4.50
"van Dijk, Bo",32,00418,bdijk,Lab 2,13,0.00,,0.00,0.00
"Student, Test",39,,abababababababababababababababababababab,Lab 1 and Lab 2,,,,,
`,
		students: "Renée Roy last=Roy login=rroy@school.test email=rroy@school.test number=00417 canvas=31 in=Lab 1+Lab 2 | " +
			"Bo van Dijk last=van Dijk login=bdijk number=00418 canvas=32 in=Lab 2",
		items: "Total recall/5/71: 4.5 0 | Sets; maps/8/72: [EX] []", skipped: []int{2, 3, 6},
	},
	{
		name: "Moodle",
		csv: `First name,Surname,ID number,Institution,Department,Email address,Suspended,Quiz: Total recall (Real),Quiz: Total recall (Percentage),Course total (Real),Last downloaded from this course
Renée,Roy,00417,,,rroy@school.test,,4.50,90.00 %,4.50,1800000000
Bo,van Dijk,,,,bdijk@school.test,Yes,-,-,-,1800000000
`,
		students: "Renée Roy last=Roy email=rroy@school.test number=00417 | Bo van Dijk last=van Dijk email=bdijk@school.test inactive",
		items:    "Total recall/0/: 4.5 []",
	},
	{
		name: "Blackboard",
		csv: `Last Name,First Name,Username,Student ID,Last Access,Availability,Weighted [Total Pts: up to 5 Percentage] |80,"Recall [Total Pts: 1,500] |81"
Roy,Renée,rroy,00417,2027-01-05 08:00:00,Yes,4.50,"1,200.50"
van Dijk,Bo,bdijk,00418,,No,,In Progress
`,
		students: "Renée Roy last=Roy login=rroy number=00417 | Bo van Dijk last=van Dijk login=bdijk number=00418 inactive",
		items:    "Recall/1500/81: 1200.5 [In Progress]",
	},
	{
		name: "Brightspace",
		csv: `OrgDefinedId,Username,Last Name,First Name,Recall Points Grade <Numeric MaxPoints:5 Weight:20 Category:Quizzes>,Calculated Final Grade Numerator,End-of-Line Indicator
#00417,#rroy,Roy,Renée,4.5,4.5,#
#,#bdijk,van Dijk,Bo,0,0,#
`,
		students: "Renée Roy last=Roy login=rroy number=00417 | Bo van Dijk last=van Dijk login=bdijk",
		items:    "Recall/5/: 4.5 0",
	},
	{
		name: "Google Classroom",
		csv: `Last Name,First Name,Email Address,Recall,Unmarked
Date,,,5 Jan 2027,12 Jan 2027
Points,,,5,8
Roy,Renée,rroy@school.test,4.5,
van Dijk,Bo,bdijk@school.test,,
`,
		students: "Renée Roy last=Roy email=rroy@school.test | Bo van Dijk last=van Dijk email=bdijk@school.test",
		items:    "Recall/5/: 4.5 [] | Unmarked/8/: [] []", skipped: []int{2, 3},
	},
}

func TestEachSystemsExportIsRead(t *testing.T) {
	for _, l := range layouts {
		r := mustRead(t, l.csv)
		if r.Layout != l.name || students(r) != l.students || items(r) != l.items || !slices.Equal(skipped(r), l.skipped) || r.Warnings != nil {
			t.Errorf("got  %s\n%s\n%s\n%v %q\nwant %s\n%s\n%s\n%v", r.Layout, students(r), items(r), r.Skipped, r.Warnings, l.name, l.students, l.items, l.skipped)
		}
	}
}

func workbook(sheets ...[][]string) *excelize.File {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		must(book.NewSheet(name))
		for y, row := range rows {
			must(0, book.SetSheetRow(name, fmt.Sprint("A", y+1), &row))
		}
	}
	return book
}

func saved(book *excelize.File) string { return must(book.WriteToBuffer()).String() }

// resave changes a table in ways that keep its meaning, as a spreadsheet and its user might.
func resave(random *rand.Rand, rows [][]string) string {
	sometimes := func() bool { return random.IntN(3) == 0 }
	separator := []rune{',', ';', '\t'}[random.IntN(3)]
	emptyColumn, wrapIDs, pad := sometimes(), sometimes(), sometimes()
	for i, row := range rows {
		for j, cell := range row {
			switch {
			case wrapIDs && strings.HasPrefix(cell, "00"):
				row[j] = `="` + cell + `"`
			case separator == ';' && strings.Trim(cell, "0123456789") == ".":
				row[j] = strings.Replace(cell, ".", ",", 1)
			case pad:
				row[j] = cell + "\u00A0"
			}
		}
		if emptyColumn {
			rows[i] = append([]string{""}, row...)
		}
	}
	blank := make([]string, len(rows[0]))
	if sometimes() {
		rows = slices.Insert(rows, random.IntN(len(rows)+1), blank)
	}
	if sometimes() {
		rows = slices.Insert(rows, 0, []string{"Students, spring term"}, []string{"Section", "Lab 2"}, blank)
	}
	if random.IntN(12) == 0 {
		return saved(workbook([][]string{{"Read me first"}}, rows))
	}
	var text strings.Builder
	if sometimes() {
		text.WriteString("sep=" + string(separator) + "\n")
	}
	out := csv.NewWriter(&text)
	out.Comma = separator
	must(0, out.WriteAll(rows))
	data := strings.ReplaceAll(text.String(), "\n", []string{"\n", "\r\n", "\r"}[random.IntN(3)])
	switch random.IntN(6) {
	case 0:
		return "\uFEFF" + data
	case 1:
		return must(charmap.Windows1252.NewEncoder().String(data))
	case 2:
		return must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(data))
	case 3:
		return must(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(data))
	}
	return data
}

func TestAnExportReadsTheSameHoweverItIsSavedAgain(t *testing.T) {
	for seed := range uint64(200) {
		l := layouts[seed%uint64(len(layouts))]
		data := resave(rand.New(rand.NewPCG(seed, 0)), must(csv.NewReader(strings.NewReader(l.csv)).ReadAll()))
		if r := mustRead(t, data); r.Layout != l.name || students(r) != l.students || items(r) != l.items {
			t.Fatalf("seed %d, %.900q:\ngot  %s\n%s\nwant %s\n%s", seed, data, students(r), items(r), l.students, l.items)
		}
	}
}

func TestAWorkbooksNumbersAreReadAsStored(t *testing.T) {
	book := workbook([][]string{{"Name", "Student ID"}, {"Ada"}, {"Bo"}, {"Cy"}}, [][]string{{"Name"}, {"Other"}})
	for cell, c := range map[string]struct {
		value  int64
		format string
	}{"B2": {417, "00000"}, "B3": {123456789012, "0.00E+00"}, "B4": {1234567, "#,##0"}} {
		must(0, book.SetCellValue("Sheet1", cell, c.value))
		must(0, book.SetCellStyle("Sheet1", cell, cell, must(book.NewStyle(&excelize.Style{CustomNumFmt: &c.format}))))
	}
	must(0, book.SetRowVisible("Sheet1", 3, false))
	r := mustRead(t, saved(book))
	if got, want := students(r), "Ada number=00417 | Bo number=123456789012 | Cy number=1234567"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := strings.Join(r.Warnings, " "); !strings.Contains(got, "only “Sheet1” was read") || !strings.Contains(got, "hidden") {
		t.Errorf("got the warnings %q, want those of the other sheet and the hidden row", got)
	}
}

func TestAWorkbookIsBounded(t *testing.T) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(archive.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", Method: zip.Deflate, UncompressedSize64: 1 << 30}))
	must(0, archive.Close())
	far := workbook([][]string{{"Name"}})
	must(0, far.SetCellValue("Sheet1", "XFD2", "Ada"))
	for want, data := range map[string]string{"unpacks": packed.String(), "columns": saved(far), "50 sheets": saved(workbook(make([][][]string, 51)...))} {
		if _, err := read("big.xlsx", data); classroom.CodeOf(err) != classroom.TooLarge || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

// FuzzRead holds that any bytes give a refusal that can be shown, or a reading that accounts for every row.
func FuzzRead(f *testing.F) {
	for _, l := range layouts {
		f.Add(l.csv, uint8(0))
	}
	f.Add("Roy, Renée <r@school.test>; Bo <b@school.test>\n\"Li\" Sam", uint8(1))
	f.Add("sep=;\nName;ID\n=\"a;b\";1E+07", uint8(2))
	f.Add(saved(workbook([][]string{{"Name"}, {"Ada"}})), uint8(0))
	f.Fuzz(func(t *testing.T, data string, header uint8) {
		var r sheet.Reading
		var m sheet.Mapping
		table, err := sheet.Read("", []byte(data))
		if err == nil {
			if m = sheet.Detect(table); header > 0 {
				m.Header = int(header) - 1
			}
			r, err = sheet.Roster(table, m)
		}
		if classroom.CodeOf(err) == classroom.Internal {
			t.Fatal(err)
		} else if err != nil {
			return
		}
		lines := skipped(r)
		for _, s := range r.Students {
			if lines = append(lines, s.Line); s.Name == "" || s.Name != strings.ToValidUTF8(s.Name, "") {
				t.Errorf("row %d has the name %q", s.Line, s.Name)
			}
		}
		for i, row := range table.Rows {
			if want := strings.Join(row, "") != "" && i+1 != m.Header; slices.Contains(lines, i+1) != want {
				t.Errorf("row %d, %q: got accounted for = %v, want %v", i+1, row, !want, want)
			}
		}
	})
}
