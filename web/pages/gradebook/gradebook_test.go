package gradebook_test

import (
	"archive/zip"
	"encoding/csv"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"sparkler/classroom/assignment"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/web/webtest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wants(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	if got.Status != status {
		t.Fatalf("got %d %s, want %d", got.Status, got.Body, status)
	}
	for _, text := range texts {
		if !strings.Contains(got.Body, text) {
			t.Errorf("got %s, want it to hold %q", got.Body, text)
		}
	}
}

func submit(t *testing.T, student *webtest.Client, code string) {
	t.Helper()
	var receipt struct{ ID int64 }
	student.Post("/api/exercises/echo/submissions", webtest.Message{"key": code, "code": code}).Decode(&receipt)
	wants(t, student.Get(fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID)), http.StatusOK, `"graded"`)
}

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	// The reader refuses a row whose number of columns differs from the first's.
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\uFEFF"))).ReadAll()
	must(t, err)
	return rows
}

func column(rows [][]string, n int) (cells []string) {
	for _, row := range rows {
		cells = append(cells, row[n])
	}
	return cells
}

// TestGradesThroughThePages has one student on time, one who fails and then is a day late, and one who hands in nothing.
func TestGradesThroughThePages(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	ctx, staff := t.Context(), s.Operator()
	wants(t, staff.Get("/gradebook"), http.StatusOK, "no students yet")
	formula, okafor, li := s.Student("=2+3"), s.Student("Okafor, Jr."), s.Student(`Li "Sam"`)
	wants(t, staff.Get("/gradebook"), http.StatusOK, "Practice shows each best score", "Li &#34;Sam&#34;")

	echo, err := s.Courses.Exercise(ctx, staff.Person, 0, "echo")
	must(t, err)
	_, err = assignment.New(s.DB, s.Courses).Create(ctx, staff.Person, assignment.Assignment{
		CourseID: s.Course.ID, Title: "=Lab, <one>", Published: true, Exercises: []assignment.Item{{Entry: echo.Entry, Points: 10}},
		Rules: assignment.Rules{
			Dates: assignment.Dates{Due: s.DB.Now().Add(time.Hour)}, LatePenalty: 10,
			Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never,
		},
	})
	must(t, err)
	submit(t, formula, "print(input())")
	submit(t, okafor, "print('no')")
	wants(t, staff.Get("/gradebook/exercises/echo?test="+url.QueryEscape(webtest.Echo(t).Tests[0].Name)), http.StatusOK,
		"<title>100%: 1 student<", "<title>0–9%: 1 student<", "1 of 2", "wrong answer: 1", "Okafor, Jr.",
		`href="/library/echo"`, `href="/regrades/new?exercise=echo"`)
	s.DB.Clock().Advance(2 * time.Hour)
	submit(t, okafor, "print(input())")

	t.Run("late and missing work is marked in words", func(t *testing.T) {
		wants(t, staff.Get("/gradebook?sort=-total"), http.StatusOK, "=Lab, &lt;one&gt;", "<small>late</small>", "<small>missing</small>")
		wants(t, staff.Get(fmt.Sprint("/gradebook/students/", okafor.Person.ID)), http.StatusOK,
			"Attempt 1", "Attempt 2", "1 day late", "100% before the penalty", "9 of 10", ">Counts<")
		wants(t, staff.Get("/gradebook/exercises/echo?scores=none"), http.StatusOK, "Li &#34;Sam&#34;")
	})

	t.Run("an exercise's page leads to everybody's code, and that to their override", func(t *testing.T) {
		got := staff.Get("/gradebook/exercises/echo")
		override := fmt.Sprintf("/gradebook/students/%d/overrides/echo", okafor.Person.ID)
		wants(t, got, http.StatusOK, override)
		if late, full := strings.Index(got.Body, "Okafor, Jr."), strings.Index(got.Body, "=2+3"); late < 0 || full < late {
			t.Errorf("got %s, want the late student listed before the one with full marks", got.Body)
		}
		_, code, _ := strings.Cut(got.Body, `href="/submissions/`)
		code, _, _ = strings.Cut(code, `"`)
		wants(t, staff.Get("/submissions/"+code), http.StatusOK, "attempt 2", override)
	})

	t.Run("names in exports keep their column and run no formula", func(t *testing.T) {
		const address = "/gradebook/export/grades?missing=zero&format="
		want := []string{"'=2+3", `Li "Sam"`, "Okafor, Jr."}
		for format, top := range map[string]int{"csv": 1, "canvas": 2} {
			rows := readCSV(t, staff.Get(address+format).Body)
			if !slices.Equal(column(rows[top:], 0), want) || slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
				t.Errorf("%s: got %q, want the names %q and no formula", format, rows, want)
			}
		}

		book, err := excelize.OpenReader(strings.NewReader(staff.Get(address + "xlsx").Body))
		must(t, err)
		defer book.Close()
		rows, err := book.GetRows("Grades")
		must(t, err)
		runs, err := book.GetCellFormula("Grades", "A2")
		must(t, err)
		if rows[1][0] != "=2+3" || runs != "" || !slices.Equal(column(rows[1:], 7), []string{"10", "0", "9"}) {
			t.Errorf("xlsx: got %q and the formula %q, want the name as text, and 10, 0 and 9 points", rows, runs)
		}

		packed := staff.Get("/gradebook/export/submissions?attempts=all").Body
		archive, err := zip.NewReader(strings.NewReader(packed), int64(len(packed)))
		must(t, err)
		index, err := fs.ReadFile(archive, "index.csv")
		must(t, err)
		rows = readCSV(t, string(index))[1:]
		if want := []string{"'=2+3", "Okafor, Jr.", "Okafor, Jr."}; !slices.Equal(column(rows, 1), want) {
			t.Errorf("index: got %q, want the names %q", rows, want)
		}
		for _, folder := range column(rows, 0) {
			_, err := fs.Stat(archive, folder+"/main.py")
			must(t, err)
		}
		wants(t, staff.Get("/gradebook/export"), http.StatusOK, "3 students with no id that Canvas knows", "3 students left out")
	})

	t.Run("an override needs its reason, and is logged", func(t *testing.T) {
		address := fmt.Sprintf("/gradebook/students/%d/overrides/echo", li.Person.ID)
		wants(t, staff.Get(address), http.StatusOK, "The student sees this grade and your reason.")
		wants(t, staff.Post(address, url.Values{"grade": {"7.5"}}), http.StatusBadRequest, "Give a reason", `value="7.5"`)
		wants(t, staff.Post(address, url.Values{"grade": {"11"}, "reason": {"On paper"}}), http.StatusBadRequest, "from 0 to 10", `value="On paper"`)
		wants(t, staff.Post(address, url.Values{"grade": {"7.5"}, "reason": {"On <paper>"}}), http.StatusSeeOther)
		wants(t, staff.Get("/gradebook"), http.StatusOK, "7.5", "<small>override</small>")
		wants(t, li.Get("/exercises/echo"), http.StatusOK, "On &lt;paper&gt;")
		wants(t, staff.Post(address+"/remove", url.Values{"why": {"Mix-up"}}), http.StatusSeeOther)
		wants(t, staff.Post(address+"/remove", url.Values{"why": {"Again"}}), http.StatusConflict, "has no override")
		wants(t, staff.Get(fmt.Sprint("/audit?student=", li.Person.ID)), http.StatusOK, "Reason: On &lt;paper&gt;", "Reason: Mix-up")
	})

	t.Run("the audit log is paged", func(t *testing.T) {
		must(t, s.DB.Write(ctx, func(tx *db.Tx) (err error) {
			for n := 0; n <= audit.MaxListed && err == nil; n++ {
				err = audit.Record(ctx, tx, audit.Event{CourseID: s.Course.ID, SubjectID: okafor.Person.ID, Detail: fmt.Sprintf("Entry %d.", n)})
			}
			return err
		}))
		first := staff.Get(fmt.Sprint("/audit?student=", okafor.Person.ID))
		_, next, _ := strings.Cut(first.Body, `rel="next" href="`)
		next, _, _ = strings.Cut(strings.ReplaceAll(next, "&amp;", "&"), `"`)
		wants(t, first, http.StatusOK, "Entry 1.")
		second := staff.Get(next)
		if wants(t, second, http.StatusOK, "Entry 0."); strings.Contains(second.Body, "Entry 1.") || strings.Contains(second.Body, "Mix-up") {
			t.Errorf("got %s, want only this student's oldest entry", second.Body)
		}
	})

	t.Run("an archive that cannot be finished fails as a download", func(t *testing.T) {
		must(t, s.DB.Write(ctx, func(tx *db.Tx) error {
			_, err := tx.ExecContext(ctx, "UPDATE submission SET files = 'damaged' WHERE person_id = ?", okafor.Person.ID)
			return err
		}))
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL+"/gradebook/export/submissions", nil)
		must(t, err)
		request.Header = staff.Header
		response, err := new(http.Transport).RoundTrip(request)
		if err == nil {
			defer response.Body.Close()
			_, err = io.ReadAll(response.Body)
		}
		if err == nil {
			t.Error("got a whole answer, want a broken connection")
		}
	})

	t.Run("a bad address names what is wrong", func(t *testing.T) {
		for address, want := range map[string]string{
			"?sort=height": "cannot be sorted", "?section=x": "must be numbers", "?by=week": "exercise or assignment",
			"/exercises/echo?scores=101": "from 0 to 100", "/export/grades?format=pdf": "csv, xlsx", "/export/submissions?attempts=some": "counted or all",
		} {
			wants(t, staff.Get("/gradebook"+address), http.StatusBadRequest, want)
		}
	})
}
