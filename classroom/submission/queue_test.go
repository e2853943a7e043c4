package submission_test

import (
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/submission"
	"sparkler/exercises"
	"sparkler/vmm/pool"
)

func TestASandboxThatDiesInMidRunCostsNoPointsAndNoAttempt(t *testing.T) {
	c := newClass(t, pool.Config{})
	id := c.submit(c.sam, "echo", slow)
	c.killSandbox()
	if got := c.settled(id, submission.Graded, 100); got.Attempt != 1 {
		t.Errorf("got attempt %d, want 1", got.Attempt)
	}
	c.wantTotals(c.sam, 1, 1, 1)
}

func TestThreeFailuresHoldASubmissionForStaff(t *testing.T) {
	c, ctx := newClass(t, pool.Config{}), t.Context()
	id := c.submit(c.sam, "echo", slow)
	for range 3 {
		c.killSandbox()
		c.config.DB.Clock().Advance(time.Minute)
	}
	c.settled(id, submission.Held, 0)
	c.wantTotals(c.sam, 0, 0, 0)
	if got := c.settled(c.submit(c.sam, "echo", half), submission.Graded, 50); got.Attempt != 1 {
		t.Errorf("the next submission is attempt %d, want 1", got.Attempt)
	}

	_, err := c.Held(ctx, c.sam, 0)
	wantCode(t, "a student listing", err, classroom.Forbidden)
	wantCode(t, "a student requeueing", c.Requeue(ctx, c.sam, id), classroom.NotFound)
	if held := must(c.Held(ctx, c.teacher, 0)); len(held) != 1 || held[0].ID != id || held[0].Failure == "" {
		t.Errorf("got %+v, want submission %d with its cause", held, id)
	}
	wantCode(t, "requeueing", c.Requeue(ctx, c.teacher, id), "")
	c.settled(id, submission.Graded, 100)
	wantCode(t, "requeueing what is graded", c.Requeue(ctx, c.teacher, id), "")
	c.wantTotals(c.sam, 2, 1, 1)
}

func TestABusyPoolIsNoFailure(t *testing.T) {
	c := newClass(t, pool.Config{PerOwner: 1, MaxWait: time.Second})
	lease := must(c.pool.Take(t.Context(), pool.Request{Owner: account.Person{ID: c.sam.ID}.Owner()}))
	id := c.submit(c.sam, "echo", right)
	c.until("the pool has refused three times", func() bool { return c.logged.Load() >= 3 })
	lease.Release()
	c.settled(id, submission.Graded, 100)
}

func TestStoppingIsNoFailureAndTheNextStartGradesWhatIsLeft(t *testing.T) {
	c := newClass(t, pool.Config{})
	first, second := c.submit(c.sam, "echo", slow), c.submit(c.sam, "echo", half)
	for range 3 {
		c.untilRunning()
		c.Close()
		c.settled(first, submission.Queued, 0)
		c.start()
	}
	c.settled(first, submission.Graded, 100)
	c.settled(second, submission.Graded, 50)
	c.wantTotals(c.sam, 2, 1, 1)
}

func TestASubmissionIsGradedByTheVersionItWasMadeFor(t *testing.T) {
	c := newClass(t, pool.Config{})
	c.Close()
	before := c.submit(c.sam, "echo", right)
	must(c.config.Courses.Install(t.Context(), []*exercises.Exercise{echo("echo", "changed")}))
	after := c.submit(c.sam, "echo", right)
	c.start()
	if old, changed := c.settled(before, submission.Graded, 100), c.settled(after, submission.Graded, 50); old.Version != 1 || changed.Version != 2 {
		t.Errorf("got the versions %d and %d, want 1 and 2", old.Version, changed.Version)
	}
}
