package submission_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/vmm/pool"
)

func TestNoSubmissionPassesTheLimitOrTheClosingTime(t *testing.T) {
	c, ctx := newClass(t, pool.Config{}), t.Context()
	// Nothing here needs a result.
	c.Close()
	d := c.config.DB
	store, closes := assignment.New(d, c.config.Courses), d.Now().Add(24*time.Hour)
	id := must(store.Create(ctx, c.teacher, assignment.Assignment{
		Title: "Week 1", Published: true, Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}}},
		Rules: assignment.Rules{
			Dates: assignment.Dates{Due: closes, Closes: closes}, MaxAttempts: 2,
			Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never,
		},
	}))
	first := must(c.send(c.sam, "echo", "first", right))

	wantTaken := func(round string, want int) {
		t.Helper()
		var all sync.WaitGroup
		errs := make([]error, 4)
		for i := range errs {
			all.Go(func() { _, errs[i] = c.send(c.sam, "echo", fmt.Sprint(round, i), fmt.Sprintf("print(%d)", i)) })
		}
		all.Wait()
		taken := 0
		for _, err := range errs {
			if err == nil {
				taken++
			} else {
				wantCode(t, round, err, classroom.Forbidden)
			}
		}
		if taken != want {
			t.Errorf("%s: got %d submissions taken, want %d", round, taken, want)
		}
	}
	wantTaken("one attempt left", 1)
	if err := d.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.ExecContext(ctx, "UPDATE submission SET status = 'held' WHERE id = ?", first.ID)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	wantTaken("one held", 1)

	d.Clock().Set(closes.Add(time.Second))
	_, err := c.send(c.kim, "echo", "too late", right)
	wantCode(t, "after closing", err, classroom.Forbidden)
	if got := must(c.send(c.sam, "echo", "first", right)); got.ID != first.ID {
		t.Errorf("a repeat after closing: got submission %d, want %d", got.ID, first.ID)
	}
	for range 3 {
		c.submit(c.teacher, "echo", right)
	}
	c.submit(c.kim, "again", right)

	if err := store.Extend(ctx, c.teacher, id, assignment.Extension{PersonID: c.sam.ID, Due: closes.Add(time.Hour), ExtraAttempts: 2, Reason: "Ill"}); err != nil {
		t.Fatal(err)
	}
	wantTaken("extended", 2)
}
