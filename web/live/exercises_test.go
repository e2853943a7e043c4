package live_test

import (
	"strings"
	"testing"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/live"
	"sparkler/web/webtest"
)

func TestAClassThatReturnsToAnExerciseFindsItAsItIsNow(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Admin("Teacher"), s.Student("Ada")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	w := wall(t, teacher, class)
	desk(t, ada, "echo")
	write(t, ada, "before")
	run(ada, "print(lien)")
	run(ada, "print(lien)")

	w.do("move", webtest.Message{"slug": "fibonacci"}, "")
	write(t, ada, "meanwhile")
	w.do("move", webtest.Message{"slug": "echo"}, "")
	w = wall(t, teacher, class)
	w.do("show", webtest.Message{"students": ids(ada)}, "")
	w.until("Ada's tile", func() bool { return w.tile(ada).Code != "" })
	if code, row := w.tile(ada).Code, w.row(ada); !strings.HasSuffix(code, "meanwhile") || row.Group == "" || row.Trouble != "" {
		t.Errorf("got %q and %+v, want her present code, and a mistake that she made only twice", code, row)
	}
}

func TestAStudentIsToldWhenTheWallTurnsToTheirExercise(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Admin("Teacher"), s.Student("Ada")
	week := must(assignment.New(s.DB, s.Courses).Create(t.Context(), teacher.Person, assignment.Assignment{
		Title: "Week 1", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: "fibonacci"}}, {Entry: course.Entry{Slug: "echo"}}},
		Rules: assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
	}))
	w := wall(t, teacher, must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{AssignmentID: week})))
	narrow := func(exercise int64) { w.do("show", webtest.Message{"students": ids(ada), "exercise": exercise}, "") }
	narrow(w.Class.Current.ID)
	echo := desk(t, ada, "echo")
	told := func(after string, want int) {
		t.Helper()
		echo.until("news of the watchers after "+after, func() bool { return len(echo.Watchers.Wall) == want })
	}
	told("narrowing the wall to another exercise", 0)
	narrow(0)
	told("widening it", 1)
	desk(t, ada, "fibonacci")
	told("opening another exercise", 0)
	write(t, ada, "back")
	told("typing", 1)
	desk(t, ada, "fibonacci")
	told("opening another exercise again", 0)
	try(ada, "pass")
	told("trying the tests", 1)
}
