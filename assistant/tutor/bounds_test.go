package tutor

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/tutoring"
	"sparkler/grader"
)

func TestTheModelReadsAndWritesOnlySoMuch(t *testing.T) {
	for past := range 2 {
		var c tutoring.Conversation
		c.Exercise.Content = sumExercise()
		c.Exercise.Content.Description = strings.Repeat("x", 5000+past)
		code := strings.Repeat("x", 12_000+past-len(listing(mainFile(""))))
		tests := append(slices.Repeat([]grader.TestResult{{Name: "Passes", Verdict: grader.Passed}}, 4), grader.TestResult{Name: "Fails", Verdict: grader.WrongAnswer})
		work, err := describeWork(c.Exercise.Content, mainFile(code), grader.Result{Tests: tests})
		if err != nil {
			t.Fatal(err)
		}
		prompt, _, err := promptFor(c, work, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		sent := prompt.Messages[0].Text
		got := fmt.Sprint(strings.Count(prompt.System, "[… cut …]"), strings.Count(sent, "[… cut …]"), strings.Count(sent, `"Fails"`), strings.Count(sent, `"Passes"`), prompt.MaxTokens)
		if want := fmt.Sprint(past, past, 1, 3, 400); got != want {
			t.Errorf("cuts in the description and the code, failed and passed tests, and tokens: got %s, want %s", got, want)
		}
		if taken := makesSense(strings.Repeat("x", 8<<10+past)); taken != (past == 0) {
			t.Errorf("an answer of 8 KB and %d: taken is %t", past, taken)
		}
	}
}
