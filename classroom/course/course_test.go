package course_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
	"sparkler/exercises"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func exercise(id, title string) *exercises.Exercise {
	text := fmt.Sprintf(`{id: %s, title: %s, language: python, description: Echo., starter_code: "", solution: "print(input()) # secret-solution",
  test_cases: [{name: Shown, input: a, expected_output: a}, {name: Kept, input: secret-input, expected_output: secret-output, hidden: true}]}`, id, title)
	return must(exercises.LoadFS(fstest.MapFS{"e.yaml": {Data: []byte(text)}}, "e.yaml"))
}

func join(t *testing.T, d *db.DB, code string) account.Person {
	t.Helper()
	return must(account.New(d).Join(t.Context(), account.Credentials{Code: code, Name: "Sam", Password: "correct horse"})).Person
}

func TestTheBuiltinCourseIsMadeOnceAndStoredWhole(t *testing.T) {
	d, ctx := dbtest.Open(t), t.Context()
	catalog := course.New(d)
	first := must(catalog.Install(ctx, nil))
	if again := must(catalog.Install(ctx, nil)); again != first || first.Code == "" {
		t.Errorf("a second start: got %+v, want %+v with a code", again, first)
	}
	people := account.New(d)
	admin := must(people.SetUp(ctx, must(people.NewSetupToken(ctx)), "Teacher", "correct horse")).Person
	if got := must(catalog.Course(ctx, admin, 0)); got != first {
		t.Errorf("the administrator's course: got %+v, want %+v", got, first)
	}
	listed, builtin := must(catalog.Exercises(ctx, admin, 0)), must(exercises.Builtin())
	if len(listed) != len(builtin) {
		t.Fatalf("got %d exercises, want %d", len(listed), len(builtin))
	}
	for i, want := range builtin {
		got := must(catalog.Exercise(ctx, admin, 0, listed[i].Slug))
		if got.Version != 1 || must(catalog.Version(ctx, got.VersionID)).Digest() != want.Digest() {
			t.Errorf("exercise %d: got version %d of %s, want version 1 of %s unchanged", i, got.Version, got.Slug, want.ID)
		}
	}
}

func TestAnOperatorsExercisesComeFirstAndOutliveTheFlag(t *testing.T) {
	d, ctx := dbtest.Open(t), t.Context()
	catalog, builtin := course.New(d), must(exercises.Builtin())
	student := join(t, d, must(catalog.Install(ctx, nil)).Code)
	taken := builtin[1].ID
	original := must(catalog.Exercise(ctx, student, 0, taken))

	for _, start := range []struct {
		name    string
		own     []*exercises.Exercise
		first   []string
		version int
	}{
		{"with the flag", []*exercises.Exercise{exercise("echo", "Echo"), exercise(taken, "Mine")}, []string{"Echo", "Mine", builtin[0].Title, builtin[2].Title}, 2},
		{"without it", nil, []string{"Echo", "Mine", builtin[0].Title, builtin[2].Title}, 2},
		{"reordered", []*exercises.Exercise{exercise(taken, "Mine"), exercise("echo", "Echo")}, []string{"Mine", "Echo"}, 2},
		{"edited", []*exercises.Exercise{exercise(taken, "Edited")}, []string{"Edited", builtin[0].Title}, 3},
		{"no longer replaced", []*exercises.Exercise{exercise("echo", "Echo")}, []string{"Echo", builtin[0].Title, builtin[1].Title}, 4},
	} {
		must(catalog.Install(ctx, start.own))
		listed := must(catalog.Exercises(ctx, student, 0))
		for i, want := range start.first {
			if listed[i].Title != want {
				t.Errorf("%s: exercise %d is %q, want %q", start.name, i, listed[i].Title, want)
			}
		}
		if got := must(catalog.Exercise(ctx, student, 0, taken)); got.ID != original.ID || got.Version != start.version {
			t.Errorf("%s: got version %d of row %d, want %d of %d", start.name, got.Version, got.ID, start.version, original.ID)
		}
	}
	if got := must(course.New(d).Version(ctx, original.VersionID)); got.Digest() != builtin[1].Digest() {
		t.Errorf("the first version became %q", got.Title)
	}
}

func TestAStudentGetsNoSolutionHiddenTestOrClassCode(t *testing.T) {
	d, ctx := dbtest.Open(t), t.Context()
	catalog := course.New(d)
	student := join(t, d, must(catalog.Install(ctx, []*exercises.Exercise{exercise("echo", "Echo")})).Code)
	got := must(catalog.Exercise(ctx, student, 0, "echo"))
	if text := string(must(json.Marshal(got))); strings.Contains(text, "secret") || len(got.Content.Tests) != 1 || got.HiddenTests != 1 {
		t.Errorf("got %s, want one visible test, one hidden test counted, and no secret", text)
	}
	if whole := must(catalog.Version(ctx, got.VersionID)); len(whole.Tests) != 2 || len(whole.Solution) != 1 {
		t.Errorf("grading gets %+v, want both tests and the solution", whole)
	}
	if got := must(catalog.Course(ctx, student, 0)); got.Code != "" || got.Role != course.Student {
		t.Errorf("got %+v, want a student's view with no code", got)
	}
}

func TestAnotherCourseIsOutOfReach(t *testing.T) {
	d, ctx := dbtest.Open(t), t.Context()
	catalog, people := course.New(d), account.New(d)
	builtin := must(catalog.Install(ctx, []*exercises.Exercise{exercise("echo", "Echo")}))
	operator := must(people.ByKey(ctx, must(people.CreateKey(ctx, "operator"))))
	other := must(catalog.Create(ctx, operator, "Another course"))
	outsider, student := join(t, d, other.Code), join(t, d, builtin.Code)
	if err := catalog.SetRole(ctx, operator, other.ID, outsider.ID, course.Instructor); err != nil {
		t.Fatal(err)
	}
	_, findErr := catalog.Exercise(ctx, outsider, 0, "echo")
	_, listErr := catalog.Exercises(ctx, outsider, builtin.ID)
	for what, err := range map[string]error{
		"an exercise":            findErr,
		"the list":               listErr,
		"enrolling oneself":      catalog.SetRole(ctx, outsider, builtin.ID, outsider.ID, course.Instructor),
		"a student's own rising": catalog.SetRole(ctx, student, builtin.ID, student.ID, course.Assistant),
	} {
		if classroom.CodeOf(err) != classroom.NotFound {
			t.Errorf("%s: got %v, want not found", what, err)
		}
	}
	if _, err := catalog.Create(ctx, student, "Mine"); classroom.CodeOf(err) != classroom.Forbidden {
		t.Errorf("a student making a course: got %v, want forbidden", err)
	}
}
