package packages_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/classroom/course"
	"sparkler/classroom/template"
	"sparkler/exercises"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/web/webtest"
)

type message = webtest.Message

// exercise wants 42, and then has the other keys.
func exercise(t *testing.T, id, keys string, files ...string) *exercises.Exercise {
	t.Helper()
	folder := fstest.MapFS{"exercise.yaml": {Data: []byte("id: " + id + "\ntemplate: stats\n" + keys)}}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	e, err := exercises.LoadFS(folder, ".")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func want(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if got.Status != status || !strings.Contains(got.Body, text) {
			_, main, _ := strings.Cut(got.Body, "<main")
			t.Fatalf("got %d %.3000s%.3000s\nwant %d with %q", got.Status, got.Body[:min(len(got.Body), 600)], main, status, text)
		}
	}
}

func TestAPackageThatAnInstructorInstallsIsInEveryRunOfItsExercises(t *testing.T) {
	const answers = "test_cases: [{name: prints, expected_output: 42}]\n"
	s := webtest.Start(t,
		exercise(t, "py", "language: python\n"+answers),
		exercise(t, "js", "language: javascript\n"+answers),
		exercise(t, "c", "language: c\n"+answers),
		exercise(t, "kinds", `language: python
test_cases:
  - {name: call, call: "f()", returns: 42}
  - {name: script, script: "import answer; print(answer.value)", expected_output: 42}
  - {name: checked, compare: checker}
  - {name: generated, generator: "import answer; print(answer.value)", tries: 2}
`, "solution/main.py", "import answer\ndef f(): return answer.value\n", "checker/main.py", "import answer, sys\nsys.exit(answer.value)\n"))
	teacher, student := s.Member(s.Course, "Teacher", course.Instructor), s.Student("Student")
	list := fmt.Sprintf("/courses/%d/packages", s.Course.ID)
	one, both := list+"/stats", url.Values{"name": {"stats"}, "python": {"answer >= 1.0  # for week 3\r\n"}, "javascript": {"answer@1"}}
	python := message{"exercise": "py", "key": "first", "code": "import answer; print(answer.value)"}
	javascript := []string{`console.log(require("answer").value)`, `import answer from "answer"; console.log(answer.value)`}
	if testing.Short() {
		javascript = nil
		both.Del("javascript")
	}
	awaitBuild := func() {
		t.Helper()
		asked, err := s.Templates.Get(t.Context(), template.Operator, "stats")
		if err == nil {
			_, err = s.Templates.Follow(t.Context(), asked, 0, io.Discard)
		}
		if err != nil {
			t.Fatal(err)
		}
	}

	// Without the template there is an error, and never a score.
	want(t, teacher.Get(list), http.StatusOK, "No packages can be installed", "--build-allow")
	want(t, teacher.Post(list, both), http.StatusConflict, "no network")
	want(t, student.Post("/api/run", python), http.StatusBadRequest, "no fault of the program", `no template \"stats\"`)
	var receipt struct{ ID int64 }
	student.Post("/api/exercises/py/submissions", python).Decode(&receipt)
	submission := fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID)
	want(t, teacher.Get(submission), http.StatusOK, `"status":"held"`)

	index, env := recipetest.Index(t)
	s.Builder.Proxy, s.Builder.Env = recipetest.Proxy(t, index), env
	s.Restart()
	want(t, teacher.Post(list, url.Values{"name": {"stats"}, "python": {"-r <b>"}}), http.StatusBadRequest, "is no Python package", "-r &lt;b&gt;</textarea>")
	want(t, teacher.Post(list, both), http.StatusSeeOther)
	awaitBuild()
	want(t, teacher.Get(one), http.StatusOK, "Version 1 is ready", "Successfully installed answer-1.0", "/exercises/py")

	want(t, teacher.Post(fmt.Sprintf("/submissions/%d/retry", receipt.ID), nil), http.StatusSeeOther)
	want(t, teacher.Get(submission), http.StatusOK, `"score":100`)
	want(t, student.Post("/api/run", python), http.StatusOK, `"stdout":"42\n"`)
	want(t, student.Post("/api/trace", python), http.StatusOK, `42\n`)
	want(t, student.Post("/api/run", message{"code": python["code"]}), http.StatusOK, "ModuleNotFoundError")
	want(t, student.Post("/api/exercises/c/check", message{"code": "#include <stdio.h>\nint main() { puts(\"42\"); }"}), http.StatusOK, `"score":100`)
	for _, code := range javascript {
		want(t, student.Post("/api/exercises/js/check", message{"code": code}), http.StatusOK, `"score":100`)
	}
	want(t, teacher.Post("/api/exercises/kinds/check", message{"code": "import answer\ndef f(): return answer.value\n"}), http.StatusOK, `"score":100`)
	for mode, keys := range map[string]string{"run": "", "repl": "import answer; answer.value * 1001\r", "shell": "python3 main.py\r"} {
		terminal := student.Dial("/ws/terminal?project=" + mode + "&terminal=a")
		terminal.Send(message{"type": "start", "mode": mode, "exercise": "py", "code": "import answer; print(answer.value * 1001)", "rows": 24, "cols": 80})
		terminal.Send(message{"type": "input", "content": keys})
		for screen := ""; !strings.Contains(screen, "42042"); {
			got := terminal.Next()
			if screen += got.Text("content"); got.Text("type") == "error" || got.Text("type") == "complete" || strings.Contains(screen, "Error") {
				t.Fatalf("%s: got %v after %q, want the package's answer", mode, got, screen)
			}
		}
	}

	// A build that fails leaves the class with the version before it.
	unlock, err := s.Builder.Roots.Lock(t.Context()) // so that it cannot end by itself
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	want(t, teacher.Post(one, url.Values{"python": {"misspelt"}}), http.StatusSeeOther)
	want(t, teacher.Post(one, url.Values{"do": {"stop"}}), http.StatusSeeOther)
	want(t, teacher.Get(one), http.StatusOK, "were not installed: it was stopped", "still have version 1")
	want(t, student.Post("/api/run", python), http.StatusOK, `"stdout":"42\n"`)
	want(t, teacher.Post(one, url.Values{"do": {"delete"}}), http.StatusConflict, "published exercises name it")

	other, err := s.Courses.Create(t.Context(), s.Operator().Person, "Other")
	if err != nil {
		t.Fatal(err)
	}
	outsider, theirs := s.Member(other, "Outsider", course.Instructor), fmt.Sprintf("/courses/%d/packages", other.ID)
	want(t, outsider.Post(theirs, both), http.StatusConflict, "is taken")
	want(t, outsider.Post(theirs+"/stats", url.Values{"do": {"rebuild"}}), http.StatusNotFound)
}
