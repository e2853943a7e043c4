package records_test

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/submission"
	"sparkler/vmm"
	"sparkler/web/webtest"
)

// slow runs for long enough to be caught at it.
const slow = "import time\ntime.sleep(0.4)\nprint(input())"

func wantPage(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if got.Status != status || !strings.Contains(got.Body, text) {
			t.Fatalf("got %d %s, want %d with %q", got.Status, got.Body, status, text)
		}
	}
}

func address(c *webtest.Client, action string) string {
	return fmt.Sprintf("/people/%d/%s", c.Person.ID, action)
}

func TestAStudentIsMergedExportedAndErasedWhileBeingGraded(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, twin := s.Admin("Teacher"), s.Student("Ada <b>"), s.Student("Twin")
	until := func(what string, done func() bool) {
		t.Helper()
		for deadline := time.Now().Add(vmm.Scale(time.Minute)); !done(); time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("gave up waiting until %s", what)
			}
		}
	}
	// submit returns once grading has begun, or is even over.
	submit := func(who *webtest.Client, code string) int64 {
		t.Helper()
		until("no sandbox is in use", func() bool { return s.Pool.Stats().InUse == 0 })
		sent, err := s.Submissions.Submit(t.Context(), who.Person, 0, "echo", fmt.Sprint(len(code)), course.Source{Code: &code})
		if err != nil {
			t.Fatal(err)
		}
		until("grading begins", func() bool {
			now, _ := s.Submissions.Get(t.Context(), who.Person, sent.ID)
			return s.Pool.Stats().InUse > 0 || now.Status != submission.Queued
		})
		return sent.ID
	}
	wait := func(id int64) {
		t.Helper()
		wantPage(t, teacher.Get(fmt.Sprintf("/api/submissions/%d?wait=50", id)), http.StatusOK, `"graded"`)
	}

	into := fmt.Sprint(ada.Person.ID)
	wantPage(t, teacher.Get(address(twin, "merge")), http.StatusOK, "Ada &lt;b&gt; (0 submissions)")
	wantPage(t, teacher.Get(address(twin, "merge?into=x")), http.StatusBadRequest, "Choose the student")
	wantPage(t, teacher.Get(address(twin, "merge?into="+into)), http.StatusOK, "can sign in as either", "Merge students")
	wantPage(t, teacher.Post(address(twin, "merge"), url.Values{"into": {into}}), http.StatusBadRequest, "Tick the box")
	id := submit(twin, slow)
	wantPage(t, teacher.Post(address(twin, "merge"), url.Values{"into": {into}, "confirm": {"yes"}}), http.StatusSeeOther)
	wait(id)
	if class, err := s.Submissions.Class(t.Context(), teacher.Person, s.Course.ID); err != nil || len(class) != 1 || class[0].Submissions != 1 {
		t.Errorf("got %+v (%v), want one student with the submission that was graded meanwhile", class, err)
	}
	signIn := url.Values{"code": {s.Course.Code}, "name": {"Twin"}, "password": {webtest.Password}}
	wantPage(t, s.Stranger().Post("/signin", signIn), http.StatusSeeOther)

	wait(submit(ada, "raise ValueError(input())"))
	wantPage(t, teacher.Get(address(ada, "export")), http.StatusOK, "Download zip")
	got := teacher.Post(address(ada, "export"), url.Values{})
	archive, err := zip.NewReader(strings.NewReader(got.Body), int64(len(got.Body)))
	if err != nil || got.Header.Get("Content-Disposition") != "attachment; filename=Ada-b-data.zip" {
		t.Fatalf("got %d %v (%v), want a zip file to save", got.Status, got.Header, err)
	}
	if !slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == fmt.Sprintf("submissions/echo/%d/files/main.py", id) }) {
		t.Error("the archive lacks the merged submission")
	}
	for _, f := range archive.File {
		if text, err := fs.ReadFile(archive, f.Name); err != nil || strings.Contains(string(text), webtest.HiddenMarker) {
			t.Errorf("%s is unreadable (%v), or gives away a hidden test", f.Name, err)
		}
	}

	wantPage(t, teacher.Get(address(ada, "erase")), http.StatusOK, "account is deleted too", "Backups")
	wantPage(t, teacher.Post(address(ada, "erase"), url.Values{}), http.StatusBadRequest, "Tick the box")
	id = submit(ada, slow+"\n")
	wantPage(t, teacher.Post(address(ada, "erase"), url.Values{"confirm": {"yes"}}), http.StatusSeeOther)
	wait(submit(s.Student("Next"), "print(input())"))
	wantPage(t, teacher.Get(fmt.Sprintf("/api/submissions/%d", id)), http.StatusNotFound)
	wantPage(t, teacher.Get(address(ada, "erase")), http.StatusNotFound)
	wantPage(t, ada.Get("/api/languages"), http.StatusUnauthorized)
	wantPage(t, s.Stranger().Post("/signin", signIn), http.StatusBadRequest)
}
