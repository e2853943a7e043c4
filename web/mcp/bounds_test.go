package mcp

import (
	"context"
	"encoding/base64"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
)

func TestPicturesPastTheirRoomAreLeftOut(t *testing.T) {
	const signature = "\x89PNG\r\n\x1a\n"
	for _, c := range []struct{ count, size, want int }{{4, 100, 4}, {5, 100, 4}, {3, 1 << 20, 3}, {3, 1<<20 + 1, 2}} {
		picture := grader.Display{PNG: base64.StdEncoding.EncodeToString([]byte(signature + strings.Repeat("x", c.size-len(signature))))}
		got := resultOf("", sandbox.Result{Outputs: slices.Repeat([]grader.Display{picture}, c.count)})
		if len(got.images) != c.want || got.Truncated != (c.want < c.count) {
			t.Errorf("%+v: got %d, truncated: %t", c, len(got.images), got.Truncated)
		}
	}
}

// graded gives every program the same result.
type graded struct {
	Exercises
	result grader.Result
}

func (g graded) grade(context.Context, int64, string, course.Source) (grader.Result, error) {
	return g.result, nil
}

func TestAGradeShowsOnlySoMuch(t *testing.T) {
	failed := grader.TestResult{Verdict: grader.WrongAnswer, Input: strings.Repeat("x", 1024), ActualOutput: strings.Repeat("x", 1025)}
	result := grader.Result{TotalTests: 201, Tests: slices.Repeat([]grader.TestResult{failed}, 201)}
	got, err := grade(t.Context(), caller{exercises: graded{result: result}}, gradeRequest{})
	if err != nil || len(got.Tests) != 200 || got.TotalTests != 201 {
		t.Fatalf("got %d of %d tests and %v, want 200 of 201", len(got.Tests), got.TotalTests, err)
	}
	if fifth, sixth := got.Tests[4], got.Tests[5]; fifth.Input != failed.Input || !strings.Contains(fifth.Actual, "[1 bytes left out]") || sixth.Input+sixth.Actual != "" {
		t.Errorf("got %+v and %+v, want 1 KB of each text of the fifth, and none of the sixth", fifth, sixth)
	}
}
