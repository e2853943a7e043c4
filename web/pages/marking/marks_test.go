package marking_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/gradebook"
	"sparkler/classroom/term"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

const (
	essayPile = "/marking/exercises/essay"
	echoPile  = "/marking/exercises/echo"
)

// newExam is a class with an assignment of echo and of essay, which has no tests. Each is worth 20 points.
func newExam(t *testing.T) *class {
	c := newClass(t)
	text := `{id: essay, title: Essay, language: python, description: Explain., test_cases: none}`
	c.own = append(c.own, must(exercises.LoadFS(fstest.MapFS{"e.yaml": {Data: []byte(text)}}, "e.yaml")))
	c.publish("x")
	must(assignment.New(c.DB, c.Courses).Create(t.Context(), c.teacher.Person, assignment.Assignment{
		CourseID: c.Course.ID, Title: "Exam", Published: true,
		Rules:     assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: "essay"}, Points: 20}, {Entry: course.Entry{Slug: "echo"}, Points: 20}},
	}))
	return c
}

// form reads "a=1&b=2", where + and spaces stand for themselves.
func form(text string) url.Values { return must(url.ParseQuery(strings.ReplaceAll(text, "+", "%2B"))) }

func desk(id int64) string { return fmt.Sprintf("/marking/work/%d", id) }

// do sends a form that must work, and returns where it leads.
func (c *class) do(who *webtest.Client, path, fields string) string {
	c.t.Helper()
	got := who.Post(path, form(fields))
	wantPage(c.t, got, http.StatusSeeOther)
	return got.Header.Get("Location")
}

func (c *class) handIn(who *webtest.Client, code string) int64 {
	var receipt struct{ ID int64 }
	who.Post("/api/exercises/essay/submissions", webtest.Message{"key": rand.Text(), "code": code}).Decode(&receipt)
	c.score(receipt.ID)
	return receipt.ID
}

var revisionField = regexp.MustCompile(`name="revision" value="(\w*)"`)

// mark opens a submission and saves a mark.
func (c *class) mark(who *webtest.Client, id int64, fields string) string {
	c.t.Helper()
	return c.do(who, desk(id), fields+"&revision="+revisionField.FindStringSubmatch(who.Get(desk(id)).Body)[1])
}

func (c *class) wantCell(who *webtest.Client, slug string, want gradebook.Tally) {
	c.t.Helper()
	_, got, err := gradebook.New(c.DB, c.Courses).Standing(c.t.Context(), c.teacher.Person, gradebook.Place{StudentID: who.Person.ID, Slug: slug})
	if got.SoFar = 0; err != nil || got.Tally != want {
		c.t.Errorf("%s in %s: got %+v and %v, want %+v", who.Person.Name, slug, got.Tally, err, want)
	}
}

func TestAnExerciseWithNoTestsIsMarkedHeldReleasedAndLookedAtAgain(t *testing.T) {
	c := newExam(t)
	const ok = http.StatusOK
	ada, tutor := c.Student("Ada"), c.Member(c.Course, "Tutor", course.Assistant)
	wantPage(t, ada.Get("/exercises/essay"), ok, "This exercise has no tests", "!Submit runs")
	wantPage(t, ada.Post("/api/exercises/essay/check", webtest.Message{"code": "pass"}), http.StatusBadRequest, "no tests to try")
	id := c.handIn(ada, "# Because.")
	c.wantCell(ada, "essay", gradebook.Tally{Unmarked: true})
	wantPage(t, tutor.Get(desk(id)), http.StatusConflict, "no rubric")

	const items = "&title-1=Names are unclear&points-1=-2&title-2=No example&points-2=−1,5&title-3=&points-3="
	c.do(c.teacher, essayPile+"/rubric", "out_of=10&start=full&second_looks=on"+items)
	c.do(tutor, desk(id)+"/comments", "file=main.py&line=1&body=Say <b>more</b>&keep=on")
	wantPage(t, tutor.Post(desk(id), form("item=1&adjustment=1")), http.StatusBadRequest, "Say in the note why")
	wantPage(t, tutor.Post(desk(id), form("item=9&note=Typed")), http.StatusBadRequest, "removed from the rubric", "Typed")
	c.mark(tutor, id, "item=1&item=2&adjustment=+0.5&note=Good start&keep=on")
	c.wantCell(ada, "essay", gradebook.Tally{Points: 14, Graded: true, Unreleased: true})
	wantPage(t, tutor.Get(essayPile), ok, "2 saved comments", "Say <b>more</b>", "Good start", "Ada 7 of 10 Tutor")
	wantPage(t, tutor.Get("/gradebook/export"), ok, "The marks in Exam are not released")

	held := func() {
		t.Helper()
		for _, path := range []string{"/", "/progress", "/exercises/essay", work(id), "/api" + work(id)} {
			wantPage(t, ada.Get(path), ok, "!70%", "!7 of 10", "!counted_score", "!Marked", "!unclear", "!Good start", "!Say", "!1 comment", "!Not passed")
		}
	}
	held()
	wantPage(t, ada.Post(work(id)+"/second-look", form("reason=Early")), http.StatusConflict, "no released mark", "Early")

	c.do(c.teacher, essayPile+"/release", "released=yes")
	wantPage(t, ada.Get(work(id)), ok, "7 of 10", "−2 Names are unclear Applies", "+0.5 Adjustment", "Good start", "Say <b>more</b>")
	wantPage(t, ada.Get("/"), ok, "Essay Marked 70% See the mark", "14 of 40 points", "1 comment")
	wantPage(t, ada.Get("/api"+work(id)), ok, `"counted_score":70`, `"untested":true`, `!"result"`)

	// Every mark follows a changed item, a removed one, and a new full mark.
	c.do(c.teacher, essayPile+"/rubric", "out_of=20&start=full&second_looks=on&id-1=1&title-1=Vague names&points-1=-4.5&id-2=2&title-2=x&points-2=1&remove-2=on")
	c.wantCell(ada, "essay", gradebook.Tally{Points: 16, Graded: true})
	wantPage(t, ada.Get(work(id)), ok, "16 of 20", "Vague names", "!No example")

	for range 2 {
		c.do(ada, work(id)+"/second-look", "reason=My names are clear")
	}
	wantPage(t, ada.Post(work(id)+"/second-look", form("reason=Hurry")), http.StatusConflict, "waiting for its answer")
	wantPage(t, tutor.Get(essayPile), ok, "Answer Ada", "My names are clear")
	c.mark(c.teacher, id, "answer=So they are")
	wantPage(t, ada.Get("/"), ok, "second look has an answer", "100%")
	wantPage(t, ada.Get(work(id)), ok, "Answer from Teacher", "So they are", "went from 16 to 20")
	for i := range 2 {
		c.do(ada, work(id)+"/second-look", "reason=Again")
		c.mark(tutor, id, fmt.Sprint("answer=No ", i))
	}
	wantPage(t, ada.Post(work(id)+"/second-look", form("reason=Again")), http.StatusConflict, "at most 3")

	wantPage(t, c.teacher.Get("/audit"), ok,
		"Marked submission #1 to “Essay”: 7 of 10, for “Names are unclear” (−2), “No example” (−1.5), an adjustment of +0.5, the note “Good start”",
		"Released the marks of “Essay”", "removed “No example” (−1.5). Marks that changed with it: 1", "from 7 of 10 to 16 of 20",
		"from 16 to 20 of 20", "whose mark was 16 and is 20. Answer: So they are")
	wantPage(t, c.teacher.Post(essayPile+"/rubric/delete", form("")), http.StatusConflict, "so it stays")
	c.do(c.teacher, essayPile+"/release", "released=no")
	held()
	wantPage(t, ada.Get(work(id)), ok, "!So they are")

	next := term.Next{Settings: term.Settings{Title: "Next", TimeZone: "UTC"}}
	copied := must(term.New(c.DB, c.Accounts, c.Courses).Copy(t.Context(), c.teacher.Person, c.Course.ID, next))
	wantPage(t, c.teacher.Get(fmt.Sprint(essayPile, "?course=", copied)), ok, "Not released", "Vague names −4.5 0", "2 saved comments", "100% of the score")
}

func TestAMarkLastsThroughNewAttemptsRegradesAndOverrides(t *testing.T) {
	c := newExam(t)
	ada, ben := c.Student("Ada"), c.Student("Ben")
	first, unmarked := c.submit(ada, stays), c.submit(ben, gains)
	for fields, problem := range map[string]string{
		"out_of=0&share=50":                                    "The full mark must be",
		"out_of=1,000&share=5":                                 "two decimals at most",
		"out_of=4&share=NaN":                                   "share must be",
		"out_of=4&share=50&title-1=&points-1=1":                "description of item 1 is empty",
		"out_of=4&share=50&start=full&title-1=Slip&points-1=1": "Put a minus",
	} {
		wantPage(t, c.teacher.Post(echoPile+"/rubric", form(fields)), http.StatusBadRequest, problem)
	}
	c.wantCell(ada, "echo", gradebook.Tally{Points: 10, Graded: true})
	c.do(c.teacher, echoPile+"/rubric", "out_of=4&share=40&title-1=Tidy&points-1=3&title-2=Brief&points-2=3")
	wantPage(t, ada.Get("/api"+work(first)), http.StatusOK, `"score":50`, `"awaits_mark":true`, "!counted_score")
	c.mark(c.teacher, first, "item=1&item=2")
	c.do(c.teacher, echoPile+"/release", "released=yes&whole=on")
	c.wantCell(ada, "echo", gradebook.Tally{Points: 14, Graded: true})

	// A worse attempt asks for no second marking, and a better one does.
	c.submit(ada, "print(0)")
	c.wantCell(ada, "echo", gradebook.Tally{Points: 14, Graded: true})
	better := c.submit(ada, loses)
	c.wantCell(ada, "echo", gradebook.Tally{Points: 14, Graded: true, Unmarked: true})
	wantPage(t, ada.Get("/"), http.StatusOK, "70%", "a newer one is not marked yet")
	wantPage(t, c.teacher.Get(desk(better)), http.StatusOK, "Filled in from another attempt, which has 4")
	c.mark(c.teacher, better, "item=1")
	c.wantCell(ada, "echo", gradebook.Tally{Points: 18, Graded: true})

	c.publish("b")
	address := c.begin()
	wantPage(t, c.apply(address, c.preview(address), "all"), http.StatusSeeOther)
	c.wantCell(ada, "echo", gradebook.Tally{Points: 14, Graded: true})
	c.wantCell(ben, "echo", gradebook.Tally{Unmarked: true})
	wantPage(t, c.teacher.Get("/audit"), http.StatusOK, "earned 90% and now earn 70%")

	place := gradebook.Place{StudentID: ben.Person.ID, Slug: "echo"}
	if err := gradebook.New(c.DB, c.Courses).SetOverride(t.Context(), c.teacher.Person, place, "5", "Oral"); err != nil {
		t.Fatal(err)
	}
	c.mark(c.teacher, unmarked, "item=1")
	c.wantCell(ben, "echo", gradebook.Tally{Points: 5, Graded: true, Overridden: true})
	wantPage(t, c.teacher.Get("/gradebook/export/grades?format=csv&by=exercise"), http.StatusOK, ",14,14", ",5,5")
}

func TestMarkersShareFourHundredStudentsWithoutNamesOrCollisions(t *testing.T) {
	c := newExam(t)
	first := c.handIn(c.Student("Pupil 0"), "# An answer")
	err := c.DB.Write(t.Context(), func(tx *db.Tx) error {
		_, err := tx.ExecContext(t.Context(), `
			WITH RECURSIVE n(i) AS (SELECT 1001 UNION ALL SELECT i + 1 FROM n WHERE i < 1399)
			INSERT INTO person (id, name, created_at) SELECT i, 'Pupil ' || i, 0 FROM n;
			INSERT INTO member (course_id, person_id, role, joined_at) SELECT course.id, person.id, 'student', 0 FROM person, course WHERE person.id > 1000;
			INSERT INTO submission (id, person_id, exercise_id, version_id, client_key, submitted_at, status, files)
			SELECT person.id, person.id, exercise_id, version_id, 'k', submitted_at, status, files FROM person, submission WHERE person.id > 1000;
			INSERT INTO result SELECT submission.id, result.version_id, score, passed, graded_at, report FROM submission, result WHERE submission.id > 1000`)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	uma, vic := c.Member(c.Course, "Uma", course.Assistant), c.Member(c.Course, "Vic", course.Assistant)
	c.do(c.teacher, essayPile+"/rubric", "out_of=10&anonymous=on&title-1=Right&points-1=10")
	next := func(who *webtest.Client, query string) string {
		return who.Get(essayPile + "/next" + query).Header.Get("Location")
	}

	// Undivided, each is led to work that nobody else has open.
	umas, vics := next(uma, ""), next(vic, "")
	if umas == vics || !strings.HasPrefix(vics, "/marking/work/") {
		t.Fatalf("got %q and %q, want two different submissions", umas, vics)
	}
	for _, path := range []string{"/marking", essayPile, umas, desk(first)} {
		if got := vic.Get(path); got.Status != http.StatusOK || strings.Contains(got.Body, "Pupil") {
			t.Errorf("%s: got status %d, want a page with no student's name: %.300s", path, got.Status, words(got))
		}
	}
	vic.Get(umas)
	wantPage(t, uma.Post("/api"+umas+"/stay", nil), http.StatusOK, `"others":["Vic"]`)
	c.DB.Clock().Advance(2 * time.Minute)
	wantPage(t, uma.Post("/api"+umas+"/stay", nil), http.StatusOK, `"others":[]`)

	// The second to save is told, keeps what they typed, and may then insist.
	for range 2 {
		c.do(uma, umas, "item=1")
	}
	refused := vic.Post(umas, form("note=Wrong"))
	wantPage(t, refused, http.StatusConflict, "Uma marked this while you had it open, with 10 of 10", "Wrong")
	c.do(vic, umas, "note=Wrong&revision="+revisionField.FindStringSubmatch(refused.Body)[1])
	if got := c.logged("mark"); len(got) != 2 || !strings.Contains(got[1], "from 10 to 0 of 10") {
		t.Errorf("the log has %q, want one mark and one change", got)
	}

	divide := func(u, v string) string {
		return fmt.Sprintf("parts-%d=%s&parts-%d=%s", uma.Person.ID, u, vic.Person.ID, v)
	}
	wantPage(t, c.teacher.Post(essayPile+"/divide", form(divide("half", "1"))), http.StatusBadRequest, "The parts of Uma must be")
	c.do(c.teacher, essayPile+"/divide", divide("2", "1"))
	wantPage(t, c.teacher.Get(essayPile), http.StatusOK, "Uma 266 0", "Vic 133 1", "1 of 400")

	c.do(c.teacher, essayPile+"/divide", divide("397", "2"))
	at := next(vic, "")
	for range 2 {
		wantPage(t, uma.Get(at), http.StatusOK, "given to Vic")
		at = c.do(vic, at, "item=1")
	}
	if helped := next(vic, "?helping=yes"); !strings.HasPrefix(at, essayPile) || !strings.HasPrefix(helped, "/marking/work/") {
		t.Errorf("after their part Vic got %q, and then %q to help with; want the pile, and then work", at, helped)
	}
	if err := c.Courses.SetRole(t.Context(), c.teacher.Person, c.Course.ID, uma.Person.ID, course.Student); err != nil {
		t.Fatal(err)
	}
	wantPage(t, vic.Get("/marking"), http.StatusOK, "3 of 400 marked 397 for you")
}
