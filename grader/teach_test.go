package grader_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
)

func TestACrashShowsOnlyTheAuthorsFramesAndFileNames(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	for _, c := range []struct{ file, code, place string }{
		{"main.py", "import turtle\nturtle.forward('far')", `File "main.py", line 2`},
		{"main.js", "let a = 1\nrequire('fs').readFileSync('none')", "main.js:2\n"},
		{"main.js", "let a = 1\nlet a", "main.js:2\n"},
		{"main.mjs", "await 1\nnull.a", "main.mjs:2\n"},
	} {
		run := must(g.Run(t.Context(), t.Name(), sources{c.file: c.code}.program(), ""))(t)
		equal(t, "exit code", run.ExitCode, 1)
		contains(t, c.code, run.Stderr, c.place)
		for _, ours := range []string{"/work", "/build", "node:", "sparkler"} {
			equal(t, ours+" in "+run.Stderr, strings.Contains(run.Stderr, ours), false)
		}
	}
	handled := script("javascript", "process.on('uncaughtException', () => console.log('mine'))\nnull.a")
	equal(t, "a program's own handler", must(g.Run(t.Context(), t.Name(), handled, ""))(t).Stdout, "mine\n")
}

func TestAdviceOnAHiddenTestIsForStaffAlone(t *testing.T) {
	t.Parallel()
	job := grader.Job{Program: script("python", "word = input()\nprint(eval(word))"), Tests: tests("marker", "1", "5813.0", "5813")}
	visible := expect(t, gradertest.New(t), job, grader.RuntimeError, grader.WrongAnswer)
	contains(t, "feedback", strings.Join(visible.Feedback, "\n"), job.Tests[1].Name+": "+visible.Tests[1].NearMiss)
	job.Tests[0].Hidden, job.Tests[1].Hidden = true, true
	result := expect(t, gradertest.New(t), job, grader.RuntimeError, grader.WrongAnswer)
	contains(t, "cause", result.Tests[0].Cause, "`marker`")
	equal(t, "line", result.Tests[0].Diagnostics[0].Line, 2)
	contains(t, "near miss", result.Tests[1].NearMiss, "`5813.0` where `5813`")
	shown := string(must(json.Marshal(result.ForStudent()))(t))
	for _, secret := range []string{"marker", "5813", "main.py", "cause", "right"} {
		equal(t, secret+" in "+shown, strings.Contains(shown, secret), false)
	}
}

func TestASilentCrashHasALikelyCause(t *testing.T) {
	t.Parallel()
	job := grader.Job{Program: script("c", `int n; scanf("%d", &n); if (n == 1) return *(int *)0; while (n) puts("again"); raise(SIGFPE);`), Tests: tests("1", "a", "2", "a", "0", "a")}
	job.Program.Files[0].Content = "#include <signal.h>\n" + job.Program.Files[0].Content
	job.Program.Limits.Output = 1 << 10
	result := expect(t, gradertest.New(t), job, grader.RuntimeError, grader.OutputLimit, grader.RuntimeError)
	for i, want := range []string{"index outside", "may never end", "by zero"} {
		contains(t, "cause", result.Tests[i].Cause, want)
	}
}

func TestABrokenHouseRuleCostsItsPenaltyAndFailsTheCheck(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	e := &exercises.Exercise{Language: "python", PassingScore: 70, Tests: tests("ba", "ab"), Hints: []string{"first"}}
	e.Solution = []exercises.File{{Name: "main.py", Content: "# sorted\nprint(*sorted(input()), sep='')"}}
	for penalty, want := range map[float64]string{100: "0 false [first]", 25: "75 true []", 0: "100 true []"} {
		e.Rules = &exercises.Rules{Forbid: exercises.RuleList{Calls: []string{"sorted"}}, Penalty: penalty}
		r := must(g.Grade(t.Context(), t.Name(), pool.Batch, grader.NewJob(e, e.Solution)))(t)
		equal(t, "result", fmt.Sprint(r.Score, r.Passed, r.Hints), want)
		contains(t, "feedback", strings.Join(r.Feedback, "\n"), "House rule broken (main.py, line 2): Do not call `sorted`.")
		check := must(grader.CheckExercise(e, func(grader.Job) (grader.Result, error) { return r, nil }))(t)
		contains(t, "check", check.Problem, "breaks a house rule")
	}
}
