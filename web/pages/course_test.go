package pages_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/webtest"
)

func TestAMissingLanguageIsMarkedWithItsInstallCommand(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	s.Grader = grader.New(grader.Config{Pool: s.Pool, Sessions: s.Sessions})
	s.Restart()
	python := s.Grader.Languages()[0]
	if python.Available || python.Install == "" {
		t.Fatalf("got %+v, want a language with a command that installs it", python)
	}
	student := s.Student("Student")
	wantPage(t, student.Get("/"), http.StatusOK, "Python Unavailable", python.Install)
	workspace := student.Get("/exercises/echo")
	wantPage(t, workspace, http.StatusOK, "Python is unavailable", python.Install)
	if strings.Contains(workspace.Body, "data-runnable") {
		t.Error("the workspace offers to run a language that is missing")
	}
	wantPage(t, s.Admin("Teacher").Get("/admin"), http.StatusOK, s.Isolation.Name, s.Isolation.Detail, python.Install)
}

func TestLinksStayInASecondCourse(t *testing.T) {
	s := webtest.Start(t)
	admin := s.Admin("Teacher")
	second, err := s.Courses.Create(t.Context(), admin.Person, "Second course")
	if err != nil {
		t.Fatal(err)
	}
	s.Member(second, "Newcomer", course.Student)
	query := fmt.Sprintf("?course=%d", second.ID)
	page := admin.Get("/" + query)
	wantPage(t, page, http.StatusOK, "Second course", "no exercises yet", "Your other courses "+s.Course.Title)
	if want := `href="/class` + query + `"`; !strings.Contains(page.Body, want) {
		t.Errorf("got %s, want %s in it", page.Body, want)
	}
	wantPage(t, admin.Get("/class"+query), http.StatusOK, second.Code, "Newcomer")
	wantPage(t, admin.Get("/class"), http.StatusOK, s.Course.Code, "Nobody has joined yet")
}

func TestTheClassIsGivenAnAddressThatItCanReach(t *testing.T) {
	s := webtest.Start(t)
	admin := s.Admin("Teacher")
	wantPage(t, admin.Get("/class"), http.StatusOK, s.URL+"/join?code="+s.Course.Code, "Only this computer")
	s.ClassURL = "http://classroom.test:8080"
	s.Restart()
	page := admin.Get("/class")
	wantPage(t, page, http.StatusOK, "Go to http://classroom.test:8080/join")
	if strings.Contains(page.Body, "Only this computer") {
		t.Error("the page warns of an address that it does not show")
	}
}

func TestADescriptionCannotActOnThePage(t *testing.T) {
	exercise := webtest.Echo(t)
	exercise.Description = "# " + exercise.Title + "\n\n# Part\n\n| a |\n|--:|\n| x<sup>2</sup> |\n\n" +
		"<script>marker()</script><p id=\"marker\" class=\"marker\" style=\"marker\" onclick=\"marker()\">kept</p>\n\n" +
		"[link](javascript:marker()) <form action=\"/marker\"></form> `<b>`\n"
	body := webtest.Start(t, exercise).Student("Student").Get("/exercises/echo").Body
	for _, want := range []string{"<h2>Part</h2>", `<td align="right">x<sup>2</sup></td>`, "<p>kept</p>", "<code>&lt;b&gt;</code>"} {
		if !strings.Contains(body, want) {
			t.Errorf("got %s, want %s in it", body, want)
		}
	}
	for _, unwanted := range []string{"marker", "<h2>" + exercise.Title} {
		if strings.Contains(body, unwanted) {
			t.Errorf("got %s, want no %s in it", body, unwanted)
		}
	}
}
