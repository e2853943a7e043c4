package marking_test

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/roster"
	"sparkler/grader"
)

func TestAPreviewChangesNothingAndApplyingDoesWhatItShowed(t *testing.T) {
	c := newClass(t)
	gil, lou, sue := c.Student("Gil"), c.Student("Lou"), c.Student("Sue")
	g, l, s := c.submit(gil, gains), c.submit(lou, loses), c.submit(sue, stays)
	wantPage(t, c.teacher.Post("/regrades", url.Values{"exercise": {"echo"}}), http.StatusConflict, "nothing to regrade")
	c.publish("b")
	wantPage(t, c.teacher.Get("/regrades"), http.StatusOK, "Echo Version 2 3 submissions by 3 people")

	first := c.begin()
	if again := c.begin(); again != first {
		t.Errorf("starting twice: got %s, want %s", again, first)
	}
	seen := c.preview(first)
	wantPage(t, seen, http.StatusOK, "Would gain 1 Would lose 1 Would stay 1",
		"Lou 100% 50% no longer completed Attempt 1 100% to 50% fails Second", "Gil 50% 100% now completed", "Sue 50% 50%")
	c.wantScores(map[int64]float64{g: 50, l: 100, s: 50})
	wantPage(t, gil.Get(work(g)), http.StatusOK, "!Regraded")

	wantPage(t, c.apply(first, seen, ""), http.StatusBadRequest, "Choose whether")
	wantPage(t, c.apply(first, seen, "nobody_loses"), http.StatusSeeOther)
	wantPage(t, c.apply(first, seen, "all"), http.StatusSeeOther)
	c.wantScores(map[int64]float64{g: 100, l: 100, s: 50})
	wantPage(t, gil.Get(work(g)), http.StatusOK, "Regraded by version 2", "before that was 50%")
	wantPage(t, gil.Get("/progress"), http.StatusOK, "Submissions 1 Successful submissions 1")
	wantPage(t, lou.Get(work(l)), http.StatusOK, "!Regraded")
	wantPage(t, c.teacher.Get(first), http.StatusOK, "Gained 1 Spared a loss 1 Stayed 1", "Lou 100% 100% not 50%")
	wantPage(t, c.teacher.Post(first+"/cancel", nil), http.StatusConflict, "has been applied")
	const lead = ": Regraded “Echo” by version 2. "
	want := []string{
		"Gil" + lead + "The submissions earned 50% and now earn 100%. The exercise is now completed.",
		"Lou" + lead + "The earlier results were kept, and earn 100%. The new ones would have earned 50%.",
		lead + "Results replaced: 2. People who gained: 1; lost: 0; stayed: 1; were spared a loss: 1. Submissions that could not be graded again: 0.",
	}
	if got := c.logged("regrade"); !slices.Equal(got, want) {
		t.Errorf("got the log %q, want %q", got, want)
	}

	second := c.begin()
	wantPage(t, c.apply(second, c.preview(second), "all"), http.StatusSeeOther)
	c.wantScores(map[int64]float64{g: 100, l: 50, s: 50})
	wantPage(t, lou.Get("/progress"), http.StatusOK, "Submissions 1 Successful submissions 0")
	wantPage(t, c.teacher.Get(second), http.StatusOK, "Gained 0 Lost 1 Stayed 0")
}

func TestThePreviewCountsByTheTermsAndGoesStaleWhenTheyChange(t *testing.T) {
	c, ctx := newClass(t), t.Context()
	now, store := c.DB.Now(), assignment.New(c.DB, c.Courses)
	id := must(store.Create(ctx, c.teacher.Person, assignment.Assignment{
		CourseID: c.Course.ID, Title: "Lab", Published: true,
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: "echo"}, Points: 10}},
		Rules: assignment.Rules{
			Dates:       assignment.Dates{Due: now.Add(-time.Hour), Closes: now.Add(48 * time.Hour)},
			LatePenalty: 10, Counts: assignment.Latest, ShowHidden: assignment.AfterClose, ShowSolutions: assignment.Never,
		},
	}))
	if err := store.Publish(ctx, c.teacher.Person, id, true); err != nil {
		t.Fatal(err)
	}
	gil := c.Student("Gil")
	c.submit(gil, loses)
	latest := c.submit(gil, gains)
	c.publish("b")
	address := c.begin()
	seen := c.preview(address)
	wantPage(t, seen, http.StatusOK, "Gil 45% 1 day late 90% 1 day late", "Nobody would lose")

	err := c.DB.Write(ctx, func(tx *db.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO score_override SELECT exercise_id, person_id, 77, 'Oral exam', NULL, 0 FROM submission WHERE id = ?`, latest)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	fresh := c.apply(address, seen, "all")
	wantPage(t, fresh, http.StatusConflict, "out of date", "Gil Override stands 77% earns 45% 1 day late 77% earns 90%")
	c.wantScores(map[int64]float64{latest: 50})
	wantPage(t, c.apply(address, fresh, "all"), http.StatusSeeOther)

	wantPage(t, gil.Get(work(latest)), http.StatusOK, "Regraded by version 2", "!50%", "!100%")
	wantPage(t, c.teacher.Get(work(latest)), http.StatusOK, "before that was 50%", "Attempt 1 50% Attempt 2 100%")
	c.DB.Clock().Advance(49 * time.Hour)
	wantPage(t, gil.Get(work(latest)), http.StatusOK, "before that was 50%")
}

func TestAnotherAttemptCanComeToCountAndNonStudentsAreRegradedToo(t *testing.T) {
	c, ctx := newClass(t), t.Context()
	sam, gone := c.Student("Sam"), c.Student("Gone")
	first, second, left, own := c.submit(sam, loses), c.submit(sam, gains), c.submit(gone, gains), c.submit(c.teacher, loses)
	if err := roster.New(c.DB, c.Accounts, c.Courses).Remove(ctx, c.teacher.Person, c.Course.ID, gone.Person.ID); err != nil {
		t.Fatal(err)
	}
	c.publish("b")
	address := c.begin()
	seen := c.preview(address)
	wantPage(t, seen, http.StatusOK, "Would gain 1 Would lose 1 Would stay 1", "Gone Not a student 50% 100%", "Teacher Not a student 100% 50%",
		"Sam 100% 100% Attempt 1 100% to 50% fails Second Attempt 2 50% to 100%")
	wantPage(t, c.apply(address, seen, "nobody_loses"), http.StatusSeeOther)
	c.wantScores(map[int64]float64{first: 50, second: 100, left: 100, own: 100})
}

func TestARegradeWaitsForTheQueueOutlivesARestartAndYieldsToANewerVersion(t *testing.T) {
	c := newClass(t)
	gil := c.Student("Gil")
	graded := c.submit(gil, gains)
	c.Submissions.Close()
	queued := c.send(gil, gains)
	c.publish("b")
	address := c.begin()
	wantPage(t, c.teacher.Get(address), http.StatusOK, "0 of 2 submissions", "!Apply")
	wantPage(t, c.teacher.Post(address+"/apply", url.Values{"scope": {"all"}}), http.StatusConflict, "have yet to be graded again")

	c.Restart()
	seen := c.preview(address)
	wantPage(t, seen, http.StatusOK, "Gil 50% 100%", "Attempt 2 50% to 100%")
	c.submit(gil, gains)
	wantPage(t, c.apply(address, seen, "all"), http.StatusConflict, "out of date", "Gil 100% 100%")

	c.publish("c")
	wantPage(t, c.apply(address, seen, "all"), http.StatusConflict, "another version", "Start a new regrade")
	next := c.begin()
	wantPage(t, c.teacher.Get(address), http.StatusOK, "was cancelled")
	seen = c.preview(next)
	wantPage(t, c.teacher.Post(next+"/cancel", nil), http.StatusSeeOther)
	wantPage(t, c.apply(next, seen, "all"), http.StatusConflict, "was cancelled")
	c.wantScores(map[int64]float64{graded: 50, queued: 50})
}

func TestOurFailureToRegradeIsNoZero(t *testing.T) {
	c := newClass(t)
	lou, working := c.Student("Lou"), c.Grader
	graded := c.submit(lou, loses)
	c.Submissions.Close()
	held := c.send(lou, gains)
	c.publish("b")
	// Python goes missing.
	c.Grader = grader.New(grader.Config{Pool: c.Pool, Sessions: c.Sessions})
	c.Restart()

	address := c.begin()
	seen := c.preview(address)
	wantPage(t, seen, http.StatusOK, "Would lose 0", "failed to grade 1 submission again", "1 held submission")
	wantPage(t, c.apply(address, seen, "all"), http.StatusSeeOther)
	c.wantScores(map[int64]float64{graded: 100})

	address = c.begin()
	c.preview(address)
	c.Grader = working
	c.Restart()
	wantPage(t, c.teacher.Post(address+"/retry", nil), http.StatusSeeOther)
	wantPage(t, c.preview(address), http.StatusOK, "Lou 100% 50%", "!failed to grade")

	wantPage(t, c.teacher.Post(work(held)+"/retry", nil), http.StatusSeeOther)
	c.wantScores(map[int64]float64{held: 100})
}
