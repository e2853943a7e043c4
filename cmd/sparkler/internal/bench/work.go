package bench

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"

	"sparkler/classroom/submission"
	"sparkler/grader"
	"sparkler/vmm"
)

// gradeWithin bounds the wait for a grade, behind a whole hall's submissions.
const gradeWithin = time.Hour

// ran is the answer to a Run.
type ran struct {
	grader.RunResult
	took time.Duration
}

// run runs a program, under the limits of an exercise if it names one.
func (b *browser) run(ctx context.Context, l language, exercise, code, input string) (r ran, err error) {
	body, _ := json.Marshal(map[string]string{"language": l.id, "exercise": exercise, "code": code, "stdin": input}) // Strings can be written.
	began := time.Now()
	err = b.call(ctx, http.MethodPost, "/api/run", body, &r)
	r.took = time.Since(began)
	return r, err
}

// runRight is run, and fails unless the program passes the test.
func (b *browser) runRight(ctx context.Context, l language, code string, on test) (ran, error) {
	r, err := b.run(ctx, l, "", code, on.input)
	if err != nil {
		return r, err
	}
	if !r.Success {
		return r, fmt.Errorf("a Run in %s failed: %.500s", l.name, r.Stderr)
	}
	return r, on.check("a Run in "+l.name, r.Stdout)
}

// receipt is as much of a submission's as is checked.
type receipt struct {
	ID     int64
	Status submission.Status
	Result *struct {
		Score float64
		Tests []struct{ Verdict grader.Verdict }
	}
}

func (b *browser) submit(ctx context.Context, e exercise, code string) (r receipt, err error) {
	body, _ := json.Marshal(map[string]string{"code": code, "key": rand.Text()}) // Strings can be written.
	err = b.call(ctx, http.MethodPost, "/api/exercises/"+e.id+"/submissions", body, &r)
	return r, err
}

// await follows a submission as the page does, until it has a result.
func (b *browser) await(ctx context.Context, r receipt) (receipt, error) {
	for deadline := time.Now().Add(vmm.Scale(gradeWithin)); r.Status == submission.Queued && time.Now().Before(deadline); {
		if err := b.call(ctx, http.MethodGet, fmt.Sprintf("/api/submissions/%d?wait=20", r.ID), nil, &r); err != nil {
			return r, err
		}
	}
	if r.Result == nil {
		return r, fmt.Errorf("submission %d is %s, and has no result", r.ID, r.Status)
	}
	return r, nil
}

func (b *browser) grade(ctx context.Context, e exercise, code string) (receipt, error) {
	r, err := b.submit(ctx, e, code)
	if err != nil {
		return r, err
	}
	return b.await(ctx, r)
}

// check wants the first so many of the exercise's tests passed, and the rest wrong.
func (r receipt) check(e exercise, passes int) error {
	if want := float64(100*passes) / float64(len(e.tests)); len(r.Result.Tests) != len(e.tests) || r.Result.Score != want {
		return fmt.Errorf("submission %d scored %v with the verdicts %v, and should have scored %v", r.ID, r.Result.Score, r.Result.Tests, want)
	}
	for i, t := range r.Result.Tests {
		want := grader.Passed
		if i >= passes {
			want = grader.WrongAnswer
		}
		if t.Verdict != want {
			return fmt.Errorf("test %d of submission %d got %s, and should have got %s", i+1, r.ID, t.Verdict, want)
		}
	}
	return nil
}

func (b *browser) canRun(ctx context.Context, l language) (bool, error) {
	var answer struct{ Languages []grader.Language }
	err := b.call(ctx, http.MethodGet, "/api/languages", nil, &answer)
	return slices.ContainsFunc(answer.Languages, func(has grader.Language) bool { return has.ID == l.id && has.Available }), err
}
