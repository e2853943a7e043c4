package embed_test

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/exercises"
	"sparkler/web/webtest"
)

type message = webtest.Message

const staffMarker = "for-staff-7310"

func TestVisitorsGetTheVisiblePartWhileEmbeddingIsOn(t *testing.T) {
	echo := webtest.Echo(t)
	echo.Description += "\n\n![A dot](images/dot.svg)"
	echo.Images = []exercises.DataFile{{Name: "dot.svg", Content: []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`)}}
	judged, err := exercises.LoadFS(fstest.MapFS{
		"judged/exercise.yaml": {Data: []byte("{language: python, test_cases: [{input: a, expected_output: a}]}")},
		"judged/checker/main.py": {Data: []byte(`import sys
if sys.stdin.read(): sys.exit("` + staffMarker + `")
open(sys.argv[3] + "judgemessage.txt", "w").write("` + staffMarker + `")
open(sys.argv[3] + "teammessage.txt", "w").write("For everybody")
sys.exit(43)`)},
	}, "judged")
	if err != nil {
		t.Fatal(err)
	}
	s := webtest.Start(t, echo, judged)
	teacher, visitor := s.Admin("Teacher"), s.Stranger()
	expect := func(got webtest.Response, status int, part string) {
		t.Helper()
		text := fmt.Sprint(got.Header, got.Body)
		if got.Status != status || !strings.Contains(text, part) {
			t.Errorf("got %d %.900s, want %d with %q", got.Status, text, status, part)
		}
		for _, secret := range []string{webtest.HiddenMarker, webtest.SolutionMarker, staffMarker, "Unseen"} {
			if strings.Contains(text, secret) {
				t.Errorf("got %s, which gives away %q", text, secret)
			}
		}
	}
	settings := fmt.Sprintf("/courses/%d/embedding?exercise=", s.Course.ID)
	set := func(slug, sites string) string {
		t.Helper()
		expect(teacher.Post(settings+slug, url.Values{"sites": {sites}}), http.StatusSeeOther, "")
		return regexp.MustCompile(`/embed/\w+`).FindString(teacher.Get(settings + slug).Body)
	}

	for _, bad := range []string{"*", "a.test; script-src *", "'none'", "javascript:alert(1)", "ftp://a.test", "user@a.test"} {
		expect(teacher.Post(settings+"echo", url.Values{"sites": {bad}}), http.StatusBadRequest, "is not a site")
	}
	frame := set("echo", "Blog.example.test/a/page;x, *.example.test\nhttp://localhost:4000 blog.example.test")
	shown := visitor.Get(frame)
	expect(shown, http.StatusOK, "frame-ancestors https://blog.example.test https://*.example.test http://localhost:4000]")
	expect(shown, http.StatusOK, frame+"/image?name=dot.svg")
	expect(visitor.Get(frame+"/image?name=dot.svg"), http.StatusOK, "sandbox")
	expect(teacher.Get(settings+"echo"), http.StatusOK, "frame-ancestors 'none'")

	// Not even the instructor's cookie brings the hidden tests into a frame.
	expect(teacher.Post("/api"+frame+"/check", message{"code": "print(input())"}), http.StatusOK, `"passed_tests":1,"total_tests":1`)
	expect(visitor.Post("/api"+frame+"/run", message{"code": "print(input(), open('/data/greeting.txt').read())", "stdin": "oh", "language": "c"}), http.StatusOK, `"stdout":"oh hello`)
	expect(visitor.Post("/api"+frame+"/run", message{"code": "print('x' * 600000)"}), http.StatusOK, "output limit of 512 KB")
	expect(visitor.Post("/api"+frame+"/run", message{"code": "", "stdin": strings.Repeat("x", 70000)}), http.StatusRequestEntityTooLarge, "64 KB")

	// What a checker says to staff, or as it fails, stays here.
	check := "/api" + set("judged", "blog.example.test") + "/check"
	expect(visitor.Post(check, message{"code": ""}), http.StatusOK, "For everybody")
	expect(visitor.Post(check, message{"code": "print(1)"}), http.StatusInternalServerError, "")

	snippets := set("", "blog.example.test")
	expect(visitor.Get(snippets+"?language=cobol"), http.StatusBadRequest, "must be one of python")
	expect(visitor.Post("/api"+snippets+"/check", message{"code": ""}), http.StatusBadRequest, "no visible tests")
	expect(visitor.Post("/api"+snippets+"/run", message{"code": "open('/data/greeting.txt')", "exercise": "echo"}), http.StatusOK, "FileNotFoundError")

	set("echo", "")
	expect(visitor.Get(frame), http.StatusNotFound, "turned embedding off")
	expect(visitor.Post("/api"+frame+"/run", message{"code": ""}), http.StatusNotFound, "")
	if again := set("echo", "blog.example.test"); again != frame {
		t.Errorf("turned on again, it is at %s, want %s", again, frame)
	}
	expect(teacher.Post("/library/echo/archive", url.Values{"archived": {"true"}}), http.StatusSeeOther, "")
	expect(visitor.Post("/api"+frame+"/run", message{"code": ""}), http.StatusNotFound, "")

	// With the clock held still no turn comes back. An unknown language uses one, and no sandbox.
	var last webtest.Response
	for now, i := s.DB.Now(), 0; i <= 60; i++ {
		s.DB.Clock().Set(now)
		last = visitor.Post("/api"+snippets+"/run", message{"code": "", "language": "cobol"})
	}
	expect(last, http.StatusTooManyRequests, "runs from your network")
	expect(teacher.Post("/api/run", message{"code": ""}), http.StatusOK, `"success":true`)
}
