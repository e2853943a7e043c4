package library_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/web/webtest"
)

type desk struct {
	*webtest.Server
	teacher, colleague, student *webtest.Client
}

type opened struct {
	State    authoring.State
	Document authoring.Document
}

func open(c *webtest.Client, slug string) (o opened) {
	c.Get("/api/library/" + slug).Decode(&o)
	return o
}

func save(c *webtest.Client, slug string, d authoring.Document) (saved authoring.Saved) {
	c.Post("/api/library/"+slug+"/versions", d).Decode(&saved)
	return saved
}

func want(t *testing.T, r webtest.Response, status int, phrases ...string) {
	t.Helper()
	if r.Status != status {
		t.Fatalf("got %d %s, want %d", r.Status, r.Body, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(r.Body, phrase) {
			t.Errorf("got %s, want %q in it", r.Body, phrase)
		}
	}
}

// The parts share a server, and each has its own exercises.
func TestTheLibrary(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	d := desk{s, s.Admin("Teacher"), s.Member(s.Course, "Colleague", course.Instructor), s.Student("Student")}
	t.Run("a new exercise reaches students only when published and opened", d.writing)
	t.Run("unfinished and overtaken work is kept", d.keeping)
	t.Run("outputs come from the solution", d.outputs)
	t.Run("no version is made before its unit test cases are listed", d.cases)
	t.Run("publishing tells students and leaves their drafts", d.publishing)
	t.Run("a download uploads again, and each exercise is reported", d.uploading)
	t.Run("an import names what it leaves, and replaces no other exercise", d.importing)
}

func (d desk) writing(t *testing.T) {
	want(t, d.teacher.Post("/library", url.Values{"title": {"Kept title"}, "language": {"cobol"}}), 400, "unknown language", "Kept title")
	want(t, d.teacher.Post("/library", url.Values{"title": {"Carré d'un côté"}, "language": {"python"}}), 303)
	doc := open(d.teacher, "carre-d-un-cote").Document
	doc.ID = "ECHO"
	if got := save(d.teacher, "carre-d-un-cote", doc); !strings.Contains(fmt.Sprint(got.Problems), "another exercise") {
		t.Errorf("got %+v, want a taken id refused", got)
	}
	// An exercise may share its id with a route.
	doc.ID, doc.Description = "upload", "![Plot](images/plot.svg)"
	doc.Images = []authoring.Attachment{{Name: "plot.svg", Content: []byte("<svg/>")}}
	doc.Solution[0].Content, doc.Tests[0].ExpectedOutput = "print(2)", "1"
	save(d.teacher, "carre-d-un-cote", doc)
	want(t, d.teacher.Get("/library/upload"), 200, "Save and check")
	want(t, d.teacher.Get("/library/upload/student"), 200, "name=plot.svg&amp;version=2")
	want(t, d.teacher.Post("/api/library/upload/rehearsal", webtest.Message{"code": "print(1)"}), 200, `"score":100`)
	want(t, d.teacher.Post("/api/library/upload/check", nil), 200, "the solution scores 0, not 100")
	want(t, d.teacher.Post("/library/upload/practice", url.Values{"practice": {"true"}}), 409, "before you open it")
	want(t, d.teacher.Post("/api/library/upload/publish", webtest.Message{"version": 2}), 409, "has not passed")
	want(t, d.teacher.Post("/api/library/upload/publish", webtest.Message{"version": 1, "anyway": true}), 409, "not the newest")
	want(t, d.teacher.Post("/api/library/upload/publish", webtest.Message{"version": 2, "anyway": true}), 200)

	const image = "/library/upload/image?name=plot.svg"
	want(t, d.student.Get(image), 404)
	want(t, d.teacher.Post("/library/upload/practice", url.Values{"practice": {"true"}}), 303)
	want(t, d.student.Get(image+"&version=2"), 403)
	got := d.student.Get(image)
	if want(t, got, 200, "<svg/>"); !strings.HasSuffix(got.Header.Get("Content-Security-Policy"), "sandbox") {
		t.Errorf("got the headers %v, want a sandbox", got.Header)
	}
	want(t, d.teacher.Post("/library/upload/duplicate", nil), 303)
	want(t, d.teacher.Post("/library/upload/duplicate", nil), 303)
	want(t, d.teacher.Get("/library/upload-copy-2/image?name=plot.svg&version=1"), 200, "<svg/>")
	want(t, d.teacher.Post("/library/upload/archive", url.Values{"archived": {"true"}}), 303)
	want(t, d.student.Get("/exercises/upload"), 404)
	want(t, d.teacher.Post("/library/upload/archive", url.Values{"archived": {"false"}}), 303)
	want(t, d.student.Get("/exercises/upload"), 200, "name=plot.svg")
}

func (d desk) keeping(t *testing.T) {
	mine, theirs := open(d.teacher, "fibonacci").Document, open(d.colleague, "fibonacci").Document
	mine.Settings["time_limit"] = "soon"
	if got := save(d.teacher, "fibonacci", mine); len(got.Problems) != 1 || open(d.teacher, "fibonacci").Document.Settings["time_limit"] != "soon" {
		t.Errorf("got %+v, want one problem and the text kept", got)
	}
	theirs.Title = "Theirs"
	// The second is a retry whose first answer was lost.
	for range 2 {
		if got := save(d.colleague, "fibonacci", theirs); got.Version != 2 {
			t.Errorf("got %+v, want version 2", got)
		}
	}
	mine.Settings["time_limit"], mine.Title = "", "Mine"
	want(t, d.teacher.Post("/api/library/fibonacci/versions", mine), 409, "Colleague saved version 2")
	if got := open(d.teacher, "fibonacci"); got.Document.Title != "Mine" || got.State.Title != "Theirs" {
		t.Errorf("got %q over %q, want mine kept beside theirs", got.Document.Title, got.State.Title)
	}
	mine.Base = 2
	if got := save(d.teacher, "fibonacci", mine); got.Version != 3 || open(d.teacher, "fibonacci").State.Unsaved {
		t.Errorf("got %+v, want version 3 and nothing unsaved", got)
	}
}

func (d desk) outputs(t *testing.T) {
	const sum = "a = int(input(%q))\nb = int(input(%q))\nprint(a + b)"
	for _, c := range []struct{ prompts, code, want string }{
		{"optional", fmt.Sprintf(sum, "A? ", "B? "), "3\n"},
		{"optional", fmt.Sprintf(sum, "First ", "Second "), "3\n"},
		{"exact", fmt.Sprintf(sum, "A? ", "B? "), "A? B? 3\n"},
		{"optional", "for _ in range(2): print('n' * int(input()), end=' ')", "n nn "},
	} {
		doc := authoring.Document{
			Language: "python", Settings: map[string]string{"prompts": c.prompts}, Solution: []exercises.File{{Name: "main.py", Content: c.code}},
			Tests: []authoring.Test{{Input: "x", Hidden: true}, {Input: "1\n2"}},
		}
		var got struct{ Outputs []grader.Output }
		d.teacher.Post("/api/library/echo/outputs", doc).Decode(&got)
		if o := got.Outputs; len(o) != 2 || o[0].Text != "" || !strings.Contains(o[0].Detail, "ValueError") || o[1].Text != c.want {
			t.Errorf("%s: got %+v, want a failure and then %q", c.code, o, c.want)
		}
	}
}

func (d desk) cases(t *testing.T) {
	want(t, d.teacher.Post("/library", url.Values{"title": {"Cases"}, "language": {"python"}}), 303)
	doc := open(d.teacher, "cases").Document
	doc.UnitFiles = []exercises.File{{Name: "test_a.py", Content: "import unittest, main\nclass T(unittest.TestCase):\n  def test_a(self): pass"}}
	doc.Tests[0] = authoring.Test{Kind: "unit", Points: "2", Hidden: true, Keys: authoring.Keys{"unit": "test_a.py", "message": "Look."}}
	want(t, d.teacher.Post("/api/library/cases/versions", doc), 200, "press Find the cases")
	want(t, d.teacher.Post("/api/library/cases/cases", doc), 200, "write a solution first")
	doc.Solution[0].Content = "def ("
	want(t, d.teacher.Post("/api/library/cases/cases", doc), 200, "SyntaxError")
	doc.Solution[0].Content = "pass"
	want(t, d.teacher.Post("/api/library/cases/cases", doc), 200, `"name":"Case 1"`, `"points":"2"`, `"case":"T.test_a","message":"Look."`)
	want(t, d.teacher.Post("/api/library/cases/mutations", nil), 200, "has not passed the check")
}

func (d desk) publishing(t *testing.T) {
	draft := d.student.Get("/api/exercises/echo/draft").Body
	want(t, d.student.Post("/api/library/echo/news", webtest.Message{"seen": 1}), 200)
	want(t, d.student.Post("/api/exercises/echo/submissions", webtest.Message{"key": "k", "code": "pass"}), 200)
	doc := open(d.teacher, "echo").Document
	doc.Description, doc.Starter[0].Content = "Reworded.", "# another starter\n"
	save(d.teacher, "echo", doc)
	want(t, d.student.Get("/api/library/echo/news"), 200, `{"version":1,"seen":1}`)
	want(t, d.student.Post("/api/library/echo/news", webtest.Message{"seen": 2}), 400)
	want(t, d.teacher.Get("/library"), 200, "Unpublished changes")
	want(t, d.teacher.Post("/api/library/echo/check", nil), 200, `"check":{}`)
	want(t, d.teacher.Post("/api/library/echo/publish", webtest.Message{"version": 2}), 200, `"outdated":1`)
	want(t, d.student.Get("/api/library/echo/news"), 200, `{"version":2,"seen":1}`)
	want(t, d.student.Get("/exercises/echo"), 200, "Reworded.")
	want(t, d.student.Get("/api/exercises/echo/draft"), 200, draft)
}

func (d desk) uploading(t *testing.T) {
	all, err := exercises.Unpack("all.zip", []byte(d.teacher.Get("/library.zip").Body))
	if err != nil || len(all) < 16 || all[0].Exercise.ID != "echo" {
		t.Errorf("got %d exercises (%v), want the whole course in its order", len(all), err)
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, content := range map[string]string{
		"echo.zip":   d.teacher.Get("/library/echo/zip").Body,
		"good.yaml":  "language: python\nsolution: print(1)\ntest_cases: [{expected_output: 1}]",
		"wrong.yaml": "language: python\nsolution: print(2)\ntest_cases: [{expected_output: 1}]",
		"typo.yaml":  "langage: python",
		"notes.docx": "not a zip",
	} {
		part, err := form.CreateFormFile("files", name)
		if err != nil {
			t.Fatal(err)
		}
		_, _ = io.WriteString(part, content)
	}
	if err := cmp.Or(form.WriteField("publish", "true"), form.Close()); err != nil {
		t.Fatal(err)
	}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, d.URL+"/library/upload", &body)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = d.teacher.Header.Clone()
	request.Header.Set("Content-Type", form.FormDataContentType())
	response, err := new(http.Transport).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	report, _ := io.ReadAll(response.Body)
	want(t, webtest.Response{Status: response.StatusCode, Body: string(report)}, 200,
		", unchanged", "Version 1, created", "the solution scores 0", "typo.yaml:1: unknown key", "not a whole zip", "The upload is finished.")
	if good, wrong := open(d.teacher, "good").State, open(d.teacher, "wrong").State; good.Published != 1 || wrong.Published != 0 {
		t.Errorf("got versions %d and %d published, want only the one that passes", good.Published, wrong.Published)
	}
}
