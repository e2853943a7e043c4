package pages_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/audit"
	"sparkler/classroom/comment"
	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

func TestStaffCommentOnLinesAndTheStudentReadsThemInPlace(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	student, helper, teacher := s.Student("Student"), s.Member(s.Course, "Helper", course.Assistant), s.Operator()
	page := fmt.Sprintf("/submissions/%d", submit(student, "first", "line = input()\r\nprint(line)\r\n").ID)
	other := fmt.Sprintf("/submissions/%d", submit(student, "second", "print()").ID)
	on := func(file, line, body string) url.Values {
		return url.Values{"file": {file}, "line": {line}, "body": {body}}
	}

	wantPage(t, helper.Get(page+"?file=main.py&line=1"), http.StatusOK, "line = input() Your comment on line 1", "Attempt 2", "All their grades")
	for range 2 {
		wantRedirect(t, helper.Post(page+"/comments", on("main.py", "1", "Why <b>this</b>?")), page+"#comment-1")
	}
	wantPage(t, student.Get(page), http.StatusOK, "line = input() Helper", "Why <b>this</b>? print(line)")
	wantPage(t, student.Get("/progress"), http.StatusOK, "Passed, 100% 1 comment")
	wantPage(t, student.Get("/"), http.StatusOK, "commented on your code", "attempt 1 · 1 comment")
	if got := teacher.Get("/").Body; strings.Contains(got, "commented on your code") {
		t.Errorf("the teacher was told of comments on a student's code: %s", got)
	}
	if got := student.Get(page + "?file=main.py&line=1").Body; strings.Contains(got, "<textarea") || strings.Contains(got, "/gradebook") {
		t.Errorf("the student got the staff's controls: %s", got)
	}

	long := strings.Repeat("é", comment.MaxBody+1)
	wantPage(t, helper.Post(page+"/comments", on("main.py", "3", "Typed")), http.StatusBadRequest, "from 1 to 2. Typed")
	wantPage(t, helper.Post(page+"/comments", on("other.py", "1", "Typed")), http.StatusBadRequest, "has no file", "Typed")
	wantPage(t, helper.Post(page+"/comments", on("main.py", "2", " \r\n")), http.StatusBadRequest, "is empty")
	wantPage(t, helper.Post(page+"/comments/1", url.Values{"body": {long}}), http.StatusBadRequest, "at most 4000", long)
	wantPage(t, teacher.Post(page+"/comments/1", url.Values{"body": {"Mine now"}}), http.StatusForbidden, "Only its author")
	wantPage(t, teacher.Post(other+"/comments/1/delete", nil), http.StatusNotFound)

	wantRedirect(t, helper.Post(page+"/comments/1", url.Values{"body": {"Good name."}}), page+"#comment-1")
	wantPage(t, student.Get(page), http.StatusOK, "edited Good name.")
	wantRedirect(t, teacher.Post(page+"/comments/1/delete", nil), page+"#line-1-main.py")
	wantPage(t, student.Get(page), http.StatusOK, "line = input() print(line)")
	wantPage(t, helper.Post(page+"/comments/1", url.Values{"body": {"Too late"}}), http.StatusNotFound, "may have been deleted. Too late")

	entries, err := audit.List(t.Context(), s.DB, helper.Person, audit.Filter{CourseID: s.Course.ID, SubjectID: student.Person.ID})
	var got []string
	for _, e := range entries {
		got = append(got, e.Action)
	}
	if want := []string{"comment_delete", "comment_edit", "comment"}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got the log %q (%v), want %q", got, err, want)
	}
}
