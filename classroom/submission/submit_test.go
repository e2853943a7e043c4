package submission_test

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/submission"
	"sparkler/vmm/pool"
)

func TestADoubleClickUsesOneAttempt(t *testing.T) {
	c := newClass(t, pool.Config{})
	ids := make([]int64, 8)
	var clicks sync.WaitGroup
	for i := range ids {
		clicks.Go(func() { ids[i] = must(c.send(c.sam, "echo", "click", right)).ID })
	}
	clicks.Wait()
	if slices.Min(ids) != slices.Max(ids) {
		t.Fatalf("got the submissions %v, want one", ids)
	}
	c.settled(ids[0], submission.Graded, 100)
	if again := must(c.send(c.sam, "echo", "click", right)); again.ID != ids[0] || again.Attempt != 1 || again.Result == nil {
		t.Errorf("a late repeat: got %+v, want the first with its result", again.Receipt)
	}
	c.wantTotals(c.sam, 1, 1, 1)

	_, err := c.send(c.sam, "echo", "click", half)
	wantCode(t, "the key with other text", err, classroom.Conflict)
	_, err = c.send(c.sam, "again", "click", right)
	wantCode(t, "the key for another exercise", err, classroom.Conflict)
	if other := must(c.send(c.kim, "echo", "click", right)); other.ID == ids[0] {
		t.Error("a classmate with the same key got the same submission")
	}
}

func TestOnlyAFewOfOneStudentsSubmissionsMayWait(t *testing.T) {
	c := newClass(t, pool.Config{})
	c.Close()
	for i := range 5 {
		must(c.send(c.sam, "echo", strconv.Itoa(i), right))
	}
	_, err := c.send(c.sam, "echo", "one more", right)
	wantCode(t, "one more", err, classroom.Throttled)
	_, err = c.send(c.sam, "echo", "4", right)
	wantCode(t, "a repeat", err, "")
	_, err = c.send(c.kim, "echo", "one more", right)
	wantCode(t, "a classmate", err, "")
}

func TestARefusedSubmissionLeavesNoTrace(t *testing.T) {
	c := newClass(t, pool.Config{})
	for _, bad := range []struct {
		slug, key, code string
		want            classroom.Code
	}{
		{"echo", "", right, classroom.Invalid},
		{"echo", strings.Repeat("k", 129), right, classroom.Invalid},
		{"echo", "large", strings.Repeat("#", 50<<10+1), classroom.TooLarge},
		{"missing", "key", right, classroom.NotFound},
	} {
		_, err := c.send(c.sam, bad.slug, bad.key, bad.code)
		wantCode(t, bad.key, err, bad.want)
	}
	code := right
	if tried := must(c.Check(t.Context(), c.sam, 0, "echo", course.Source{Code: &code})); tried.TotalTests != 1 {
		t.Errorf("a student's check ran %d tests, want the visible one", tried.TotalTests)
	}
	if got := must(c.List(t.Context(), c.sam, submission.Filter{})); len(got) != 0 {
		t.Errorf("got %+v, want nothing stored", got)
	}
}

func TestProgressAddsUp(t *testing.T) {
	c, ctx := newClass(t, pool.Config{}), t.Context()
	ids := []int64{c.submit(c.sam, "echo", half), c.submit(c.sam, "echo", right), c.submit(c.sam, "echo", ""), c.submit(c.sam, "again", half)}
	c.settled(ids[3], submission.Graded, 50)

	c.wantTotals(c.sam, 4, 1, 1)
	p := must(c.Progress(ctx, c.teacher, 0, c.sam.ID))
	if p.SuccessRate() != 25 || p.AttemptsPerCompleted() != 4 {
		t.Errorf("got %v%% and %v attempts, want 25%% and 4", p.SuccessRate(), p.AttemptsPerCompleted())
	}
	for i, want := range []submission.Standing{{Attempts: 3, BestScore: 100, Completed: true}, {Attempts: 1, BestScore: 50}, {}} {
		got := p.Exercises[i]
		if want.Entry = got.Entry; got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
	want := []submission.Totals{{PersonID: c.kim.ID, PersonName: "Kim"}, p.Totals}
	if got := must(c.Class(ctx, c.teacher, 0)); !slices.Equal(got, want) || got[0].SuccessRate() != 0 || got[0].AttemptsPerCompleted() != 0 {
		t.Errorf("the class: got %+v, want %+v", got, want)
	}
	listed := must(c.List(ctx, c.sam, submission.Filter{Slug: "echo", Before: ids[2]}))
	if len(listed) != 2 || listed[0].ID != ids[1] || listed[0].Attempt != 2 || !listed[0].Passed || listed[1].Score != 50 {
		t.Errorf("got %+v, want the second attempt and then the first", listed)
	}

	_, err := c.Progress(ctx, c.kim, 0, c.sam.ID)
	wantCode(t, "a classmate's progress", err, classroom.NotFound)
	_, err = c.Get(ctx, c.kim, ids[0])
	wantCode(t, "a classmate's submission", err, classroom.NotFound)
	_, err = c.Class(ctx, c.kim, 0)
	wantCode(t, "the class, as a student", err, classroom.Forbidden)
	if got := must(c.List(ctx, c.kim, submission.Filter{PersonID: c.sam.ID})); len(got) != 0 {
		t.Errorf("a classmate's list: got %+v, want nothing", got)
	}
}
