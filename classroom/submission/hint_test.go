package submission_test

import (
	"slices"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/vmm/pool"
)

func TestEachNewFailureOpensOneHintUnlessItIsWithheld(t *testing.T) {
	c, ctx := newClass(t, pool.Config{}), t.Context()
	wantOpen := func(when string, want ...string) {
		t.Helper()
		if got := must(c.Hints(ctx, c.sam, 0, "echo")); !slices.Equal(got.Open, want) || got.Total != 3 {
			t.Errorf("%s: got %+v, want %q of 3", when, got, want)
		}
	}
	try := func(code string) { must(c.Check(ctx, c.sam, 0, "echo", course.Source{Code: &code})) }
	submit := func(code string) { must(c.Wait(ctx, c.sam, c.submit(c.sam, "echo", code), time.Minute)) }

	try(right)
	wantOpen("after a pass")
	try("print(0)")
	submit("print(0)  \n\n")
	wantOpen("after one failure, repeated", "first")
	submit(half)
	wantOpen("after a hidden test failed", "first", "second")

	must(assignment.New(c.config.DB, c.config.Courses).Create(ctx, c.teacher, assignment.Assignment{
		Title: "Quiz", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}}},
		Rules: assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.Never, ShowSolutions: assignment.Never},
	}))
	submit(half + " # again")
	wantOpen("after a withheld failure", "first", "second")
	try("print(7)")
	try("print(8)")
	wantOpen("after more failures than hints", "first", "second", "third")
	if got := must(c.Hints(ctx, c.kim, 0, "echo")); len(got.Open) > 0 {
		t.Errorf("got %q for another student, want none", got.Open)
	}
}
