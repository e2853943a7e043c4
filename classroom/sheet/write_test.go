package sheet_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"sparkler/classroom/sheet"
)

func write(format sheet.Format, items []sheet.Item, rows ...sheet.Row) string {
	var out bytes.Buffer
	must(0, sheet.WriteGrades(&out, format, sheet.Grades{Items: items, Rows: slices.Values(rows)}))
	return out.String()
}

var (
	twoItems = []sheet.Item{{Title: "Recall", Points: 5}, {Title: "Sets, maps", Points: 7.5}}
	renee    = sheet.Row{Cells: []*float64{new(10.0 / 3), nil}, Student: sheet.Student{
		Name: "Renée Roy", First: "Renée", Last: "Roy", Login: "rroy", Email: "rroy@school.test", Number: "00417", CanvasID: "31", Sections: []string{"Lab 1", "Lab 2"},
	}}
	unknown = sheet.Row{Student: sheet.Student{Name: "Bo"}, Cells: []*float64{new(0.0), new(7.5)}}
)

func TestEachFormatHasItsLayout(t *testing.T) {
	for format, want := range map[sheet.Format]string{
		sheet.CSV: "\uFEFFName,Last name,First name,Login,Email,Student number,Sections,Recall (out of 5),\"Sets, maps (out of 7.5)\"\r\n" +
			"Renée Roy,Roy,Renée,rroy,rroy@school.test,00417,Lab 1; Lab 2,3.33,\r\nBo,,,,,,,0,7.5\r\n",
		sheet.Canvas: "Student,ID,SIS User ID,SIS Login ID,Section,Recall,\"Sets, maps\"\nPoints Possible,,,,,5.00,7.50\n" +
			"\"Roy, Renée\",31,00417,rroy,Lab 1 and Lab 2,3.33,\nBo,,,,,0.00,7.50\n",
		sheet.Moodle: "Email address,Recall,\"Sets, maps\"\nrroy@school.test,3.33,-\n",
	} {
		if got := write(format, twoItems, renee, unknown); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestMissingKeyReportsWhomASystemCannotFind(t *testing.T) {
	for format, want := range map[sheet.Format]bool{sheet.CSV: false, sheet.XLSX: false, sheet.Canvas: true, sheet.Moodle: true} {
		if got := sheet.MissingKey(format, unknown.Student); (got != "") != want || sheet.MissingKey(format, renee.Student) != "" {
			t.Errorf("%s: got %q for a bare name, want a reason = %v, and none for a student with every key", format, got, want)
		}
	}
}

func TestCanvasKeepsEveryColumnApart(t *testing.T) {
	var items []sheet.Item
	for _, title := range []string{"The final score", "Quiz (2)", "Loops", "loops", "Section", ""} {
		items = append(items, sheet.Item{Title: title})
	}
	got, _, _ := strings.Cut(write(sheet.Canvas, append(items, sheet.Item{Title: "Known", ID: "71"})), "\n")
	if want := ",Section,The final-score,Quiz [2],Loops,loops #2,Section #2,Untitled,Known (71)"; !strings.HasSuffix(got, want) {
		t.Errorf("got %s, want it to end in %s", got, want)
	}
}

func TestAWorkbookHasIdsAsTextGradesAsNumbersAndNoFormula(t *testing.T) {
	formula := sheet.Row{Student: sheet.Student{Name: "=2+3"}, Cells: unknown.Cells}
	book := must(excelize.OpenReader(strings.NewReader(write(sheet.XLSX, twoItems, renee, formula))))
	defer book.Close()
	for cell, want := range map[string]string{"F2": "text 00417", "H2": "3.33", "I2": "", "A3": "text =2+3", "H3": "0"} {
		got := must(book.GetCellValue("Grades", cell)) + must(book.GetCellFormula("Grades", cell))
		if must(book.GetCellType("Grades", cell)) == excelize.CellTypeInlineString {
			got = "text " + got
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", cell, got, want)
		}
	}
}

func TestNoTextShiftsAColumnOrRunsAsAFormula(t *testing.T) {
	pieces := []string{"Okafor, Jr.", `Li "Sam"`, "=2+3", "+", "-", "@", ";", ",", `"`, "\n", "\r", "\t", " ", "\u200B", "é"}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		text := func() (s string) {
			for range 1 + random.IntN(3) {
				s += pieces[random.IntN(len(pieces))]
			}
			return s
		}
		s := sheet.Student{Name: text(), First: text(), Last: text(), Login: text(), Email: text(), Number: text(), Sections: []string{text(), text()}}
		for _, format := range []sheet.Format{sheet.CSV, sheet.Canvas, sheet.Moodle} {
			data := write(format, []sheet.Item{{Title: text()}}, sheet.Row{Student: s, Cells: []*float64{new(1.0)}})
			rows, err := csv.NewReader(strings.NewReader(data)).ReadAll()
			if err != nil {
				t.Fatalf("seed %d, %s: %v in %q", seed, format, err, data)
			}
			for _, cell := range slices.Concat(rows...) {
				for part := range strings.SplitSeq(cell, ";") {
					if strings.IndexAny(strings.TrimSpace(part), "=+-@") == 0 {
						t.Fatalf("seed %d, %s: %q would run", seed, format, cell)
					}
				}
			}
		}
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	rows := []sheet.Row{renee}
	for i, name := range []string{"Okafor, Jr.", `Li "Sam"`, "=2+3"} {
		rows = append(rows, sheet.Row{Student: sheet.Student{Name: name, Number: fmt.Sprint("0", i)}, Cells: unknown.Cells})
	}
	for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX, sheet.Canvas} {
		r := mustRead(t, write(format, twoItems, rows...))
		if got, want := students(r), `number=00417 in=Lab 1+Lab 2 | Okafor, Jr. number=00 | Li "Sam" number=01 | =2+3 number=02`; !strings.HasSuffix(strings.Replace(got, " canvas=31", "", 1), want) {
			t.Errorf("%s: got %s, want it to end in %s", format, got, want)
		}
		if got, want := items(r), "Recall/5/: 3.33 0 0 0 | Sets, maps/7.5/: [] 7.5 7.5 7.5"; got != want {
			t.Errorf("%s: got %s, want %s", format, got, want)
		}
	}
}

func TestARowThatDoesNotFitIsAnError(t *testing.T) {
	for _, cells := range [][]*float64{{nil}, {nil, new(math.NaN())}} {
		for _, format := range []sheet.Format{sheet.CSV, sheet.XLSX} {
			if sheet.WriteGrades(new(bytes.Buffer), format, sheet.Grades{Items: twoItems, Rows: slices.Values([]sheet.Row{{Cells: cells}})}) == nil {
				t.Errorf("%s took the cells %v", format, cells)
			}
		}
	}
}
