package assignment_test

import (
	"testing"

	"sparkler/classroom"
	"sparkler/exercises"
)

func TestAnExerciseThatCountsIsOneThatStudentsCanReach(t *testing.T) {
	c, ctx := newClass(t), t.Context()
	own, other := *must(exercises.Builtin())[0], *must(exercises.Builtin())[0]
	own.ID, other.ID = "own", "other"
	listedAfterStart := func(with *exercises.Exercise) bool {
		must(c.courses.Install(ctx, []*exercises.Exercise{with}))
		_, err := c.courses.Exercise(ctx, c.teacher, c.id, "own")
		return err == nil
	}
	listedAfterStart(&own)
	week := c.week()
	week.Exercises[0].Slug = "own"
	id := c.create(week).ID
	if !listedAfterStart(&other) {
		t.Error("an assigned exercise left the course with its folder, want it kept")
	}
	if err := c.Delete(ctx, c.teacher, id); err != nil || listedAfterStart(&other) {
		t.Errorf("got %v or the exercise kept, want it gone once it is in no assignment", err)
	}
	_, err := c.Create(ctx, c.teacher, week)
	wantRefusal(t, err, classroom.Invalid, "is archived")
}
