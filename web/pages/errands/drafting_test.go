package errands_test

import (
	"encoding/json"
	"maps"
	"net/url"
	"strings"
	"testing"

	"sparkler/assistant/drafting"
	"sparkler/assistant/modeltest"
	"sparkler/classroom/authoring"
	"sparkler/classroom/errand"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

type object = map[string]any

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// proposal is a sound exercise, with some of its keys changed.
func proposal(changes object) modeltest.Reply {
	p := object{
		"title": "Square it", "description": "Print the square.", "starter": "# here\n", "solution": "print(int(input()) ** 2)\n", "hints": []string{"Multiply."},
		"tests": []object{{"name": "Three", "input": 3, "expected_output": "invented"}, {"name": "Negative", "input": "-4", "hidden": true}},
	}
	maps.Copy(p, changes)
	return modeltest.Text("Here it is:\n```json\n" + string(must(json.Marshal(p))) + "\n```")
}

func request(text string) url.Values { return url.Values{"request": {text}, "language": {"python"}} }

func start(c *webtest.Client, path, text string) string {
	return c.Post(path, request(text)).Want(303).Header.Get("Location")
}

func ended(c *webtest.Client, address string) webtest.Response { return c.Await(address, "hx-trigger") }

func TestADraftIsFilledInCheckedAndKeptFromStudents(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t)
	teacher, student := s.Admin("Teacher"), s.Student("Ada")
	teacher.Get("/drafting").Want(200, "--model-url", "!<textarea")
	teacher.Post("/drafting", request("Squares")).Want(503)
	model := s.WithModel()
	version := func(slug string) *exercises.Exercise {
		return must(authoring.New(s.DB, s.Courses, s.Grader).Version(t.Context(), teacher.Person, 0, slug, 0))
	}

	t.Run("faults go back to the model until there are none", func(t *testing.T) {
		model.Add(modeltest.Text("I would love to."), proposal(object{"solution": "print(input() ** 2)"}), proposal(object{"starter": "print(int(input()) ** 2)"}), proposal(nil))
		ended(teacher, start(teacher, "/drafting", "Squares")).Want(200, "Passed the check", "/library/square-it", "Round 4", "/traces/")
		for i, want := range []string{"Squares", "no JSON object", "TypeError", "the starter already scores 100"} {
			if got := model.Requests()[i].Last(); !strings.Contains(got, want) {
				t.Errorf("request %d ends with %q, want %q in it", i, got, want)
			}
		}
		if tests := version("square-it").Tests; strings.TrimSpace(tests[0].ExpectedOutput) != "9" || strings.TrimSpace(tests[1].ExpectedOutput) != "16" || !tests[1].Hidden {
			t.Errorf("got %+v, want 9 and a hidden 16", tests)
		}
		student.Get("/exercises/square-it").Want(404)
		teacher.Post("/library/square-it/practice", url.Values{"practice": {"true"}}).Want(409)
		teacher.Post("/api/library/square-it/publish", object{"version": 4}).Want(200)
		teacher.Post("/library/square-it/practice", url.Values{"practice": {"true"}}).Want(303)
		student.Get("/exercises/square-it").Want(200, "Print the square.")
	})

	t.Run("a function's tests get its values", func(t *testing.T) {
		model.Add(proposal(object{"title": "Twice", "solution": "def twice(x):\n    return x * 2\n", "tests": []object{{"call": "twice(2)"}, {"call": "twice('a')", "hidden": true}}}))
		ended(teacher, start(teacher, "/drafting", "A function")).Want(200, "Passed the check")
		if got := version("twice").Tests[0].Call.Returns; got != "4" {
			t.Errorf("got %q, want 4", got)
		}
	})

	t.Run("one that still fails is kept with its faults", func(t *testing.T) {
		crowded := proposal(object{"tests": make([]object, 31)})
		model.Add(crowded, proposal(object{"title": "Dull", "tests": nil}), proposal(object{"title": "Dull", "solution": "print('<b>')", "hints": nil}), modeltest.Reply{Text: "{", Cut: true})
		ended(teacher, start(teacher, "/drafting", "Dull")).
			Want(200, "Has faults", "/library/dull", "more than 30 tests", "there are no tests", "same result in every test", "no hints", "cut off", "!<b>")
		if got := version("dull").Solution[0].Content; got != "print('<b>')" {
			t.Errorf("the library has %q, want the last solution that could be read", got)
		}
	})

	t.Run("a model that fails makes nothing", func(_ *testing.T) {
		for range drafting.MaxRounds {
			model.Add(modeltest.Text(`{"title": 5}`))
		}
		ended(teacher, start(teacher, "/drafting", "Nonsense")).Want(200, "wrote nothing that could be read", "!in the editor")
		model.Add(modeltest.Status(500), modeltest.Status(500), modeltest.Status(500))
		ended(teacher, start(teacher, "/drafting", "Down")).Want(200, "after 3 tries", "request=Down")
		teacher.Post("/drafting", request(strings.Repeat("x", errand.MaxRequest+1))).Want(400, "at most 2000", "xxx</textarea>")
		teacher.Post("/drafting", url.Values{"request": {"Squares"}, "language": {"cobol"}}).Want(400, "cannot run")
	})

	t.Run("slow work shows progress and can be stopped", func(_ *testing.T) {
		heard := make(chan struct{})
		hang := modeltest.Func(func(modeltest.Request) modeltest.Reply {
			heard <- struct{}{}
			return modeltest.Hang()
		})
		model.Add(proposal(object{"title": "Half done", "hints": nil}), hang, hang)
		first := start(teacher, "/drafting", "First")
		<-heard
		second := start(teacher, "/drafting", "Second")
		<-heard
		teacher.Post("/drafting", request("Third")).Want(429, "running already")
		teacher.Get(first).Want(200, "Round 2 of at most 4", "no hints")
		teacher.Post(second+"/stop", url.Values{}).Want(303)
		ended(teacher, second).Want(200, "You stopped this")
		s.Restart()
		teacher.Get(first).Want(200, "The server stopped", "/library/half-done", "no hints")
		teacher.Get("/drafting").Want(200, "Squares", "Second")
	})
}
