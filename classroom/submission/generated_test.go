package submission_test

import (
	"testing"
	"testing/fstest"

	"sparkler/classroom/course"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/vmm/pool"
)

func TestAStudentKeepsTheirOwnInputsThroughTriesSubmissionsAndRegrades(t *testing.T) {
	c, ctx, code := newClass(t, pool.Config{}), t.Context(), right
	install := func(title string) int64 {
		text := `{id: echo, title: ` + title + `, language: python, solution: print(input()), test_cases: [
  {name: Yours, generator: "import random\nprint(random.getrandbits(60))", tries: 1, per_student: true}]}`
		must(c.config.Courses.Install(ctx, []*exercises.Exercise{must(exercises.LoadFS(fstest.MapFS{"e.yaml": {Data: []byte(text)}}, "e.yaml"))}))
		return must(c.config.Courses.Exercise(ctx, c.sam, 0, "echo")).VersionID
	}
	install("First")
	sams := must(c.Check(ctx, c.sam, 0, "echo", course.Source{Code: &code})).Tests[0].Input
	kims := must(c.Check(ctx, c.kim, 0, "echo", course.Source{Code: &code})).Tests[0].Input
	id := c.submit(c.sam, "echo", right)
	submitted := c.settled(id, submission.Graded, 100).Result.Tests[0].Input
	regraded := must(c.Trial(ctx, id, install("Second"))).Tests[0].Input
	if sams == kims || submitted != sams || regraded != sams {
		t.Errorf("Sam tried %q, submitted on %q and was regraded on %q, and Kim tried %q; want only Kim's to differ", sams, submitted, regraded, kims)
	}
}
