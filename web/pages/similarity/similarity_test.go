package similarity_test

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"sparkler/classroom/course"
	"sparkler/classroom/term"
	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/web/webtest"
)

const (
	collatz = "def steps(n):\n    count = 0\n    while n != 1:\n        n = n // 2 if n % 2 == 0 else 3 * n + 1\n        count += 1\n    return count\nprint('<b>', steps(int(input().strip())))\n"
	starter = "for row in range(7, 70, 3):\n    if row & 4 or row >> 5:\n        print(f'{row:>9}', sep='|', end='#')\n    else:\n        raise SystemExit(max([row, 11]) ** 5)\n"
	library = "class Grid:\n    def cells(self, size=64):\n        return {(x, y): x * y - 13 for x in range(size) for y in sorted({x, 21})}\nassert len(Grid().cells()) >= 99, 'few'\n"
	shown   = "try:\n    words = open('a.txt').read().lower().split(';')\nexcept OSError as failure:\n    words = [str(failure)] * 17\nprint(words[::-2], sum(map(len, words)) / 2.5)\n"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// want checks a status and phrases. A phrase that starts with ! must be missing.
func want(t *testing.T, r webtest.Response, status int, phrases ...string) {
	t.Helper()
	got := strings.Join(strings.Fields(html.UnescapeString(bluemonday.StrictPolicy().AddSpaceWhenStrippingTag(true).Sanitize(r.Body))), " ")
	if r.Status != status {
		t.Fatalf("got status %d with %q, want %d", r.Status, got, status)
	}
	for _, phrase := range phrases {
		if phrase, missing := strings.CutPrefix(phrase, "!"); strings.Contains(got, phrase) == missing {
			t.Errorf("got the page %q, want %q in it = %v", got, phrase, !missing)
		}
	}
}

func TestStaffSeeCopiesAndNothingThatWasHandedOut(t *testing.T) {
	s := webtest.Start(t, must(exercises.LoadFS(fstest.MapFS{
		"exercise.yaml":   {Data: []byte("{id: task, title: Task, language: python, read_only: [grid.py], test_cases: none}")},
		"starter/main.py": {Data: []byte(starter)}, "starter/grid.py": {Data: []byte(library)},
	}, ".")))
	teacher, old := s.Admin("Teacher"), s.Course
	next := term.Next{Settings: term.Settings{Title: "This year", TimeZone: "UTC"}}
	now := must(s.Courses.Course(t.Context(), teacher.Person, must(term.New(s.DB, s.Accounts, s.Courses).Copy(t.Context(), teacher.Person, old.ID, next))))
	submit := func(who *webtest.Client, in course.Course, code string) int64 {
		var receipt struct{ ID int64 }
		files := []exercises.File{{Name: "grid.py", Content: library}, {Name: "main.py", Content: code}}
		who.Post(fmt.Sprint("/api/exercises/task/submissions?course=", in.ID), webtest.Message{"key": rand.Text(), "files": files}).Decode(&receipt)
		return must(s.Submissions.Wait(t.Context(), teacher.Person, receipt.ID, vmm.Scale(time.Minute))).ID
	}
	student := func(name string) *webtest.Client { return s.Member(now, name, course.Student) }
	ada, tutor := student("Ada"), s.Member(now, "Tutor", course.Assistant)
	original := submit(ada, now, collatz)
	copied := submit(student("Ben"), now, "# Mine\nimport sys\n"+strings.NewReplacer("steps", "go", "count", "c").Replace(collatz))
	earlier := submit(s.Student("Olga"), old, collatz)
	for name, code := range map[string]string{"Cy": starter, "Di": starter, "Ed": shown, "Flo": shown} {
		submit(student(name), now, code)
	}
	report := fmt.Sprint("/similarity/task?course=", now.ID)
	pair := func(a, b int64) string { return fmt.Sprintf("/similarity/task/%d/%d?course=%d", a, b, now.ID) }
	want(t, tutor.Get(report), http.StatusOK, "Pairs at 0.8 or above 2", "Ada and Ben 1.00", "Flo", "!Cy")
	submit(tutor, now, shown)
	want(t, tutor.Get(report), http.StatusOK, "Submissions compared 6", "Pairs at 0.8 or above 1", "1 submission by staff", "!Flo", "!"+old.Title)
	want(t, tutor.Get(report+"&threshold=0"), http.StatusOK, "Pairs at 0 or above 15")
	for _, bad := range []string{"80", "NaN", "high", "-1"} {
		want(t, tutor.Get(report+"&threshold="+bad), http.StatusBadRequest, "from 0 to 1")
	}

	// Another term is open only to those who teach it.
	include := fmt.Sprint("&earlier=", old.ID)
	want(t, teacher.Get(report+include), http.StatusOK, "Cluster 1: 3 students", "Ada and Olga ( "+old.Title+" )")
	want(t, teacher.Get(pair(original, earlier)+include), http.StatusOK, "Olga")
	for _, path := range []string{report + include, pair(original, earlier), pair(original, earlier) + include, pair(original, original)} {
		want(t, tutor.Get(path), http.StatusNotFound, "!Olga")
	}

	// A link to a pair outlasts a newer attempt.
	submit(ada, now, "print(1)")
	want(t, tutor.Get(report), http.StatusOK, "No pair reaches")
	sides := tutor.Get(pair(original, copied))
	want(t, sides, http.StatusOK, "Similarity 1.00", "Match 1 : lines 1 to 7 here, lines 3 to 9 there", "print('<b>'", "!Grid")
	if marked, replays := strings.Count(sides.Body, "code-line alike"), strings.Count(sides.Body, `href="/replay?`); marked != 14 || replays != 2 {
		t.Errorf("got %d marked lines and %d links to replays, want 14 and 2", marked, replays)
	}
}
