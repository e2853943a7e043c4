package grader_test

import (
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/grader/gradertest"
)

func TestMistakesInCActAsInAnUnoptimisedBuild(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	p := sources{"main.c": "int product(int n) { return n * product(n - 1); }\nint main(void) { return product(5); }"}.program()
	equal(t, "exit code of endless recursion", must(g.Run(t.Context(), "ada", p, ""))(t).ExitCode, 139)
}

func TestAProgramThatIsOnlyFastWhenOptimisedPasses(t *testing.T) {
	t.Parallel()
	g := gradertest.New(t)
	gradertest.Need(t, g, "c")
	p := script("c", `long n = 0; for (long i = 0; i < 900000000000; i++) n++; printf("%ld", n);`)
	p.Limits.CPU = 200 * time.Millisecond
	expect(t, g, grader.Job{Program: p, Tests: tests("", "900000000000", "", "1")}, passed, wrong)
}

func TestASlowFloodIsStillTooMuchOutput(t *testing.T) {
	t.Parallel()
	p := script("python", "print('x' * 50000)\nwhile True: pass")
	p.Limits.CPU = 300 * time.Millisecond
	expect(t, gradertest.New(t), grader.Job{Program: p, Tests: tests("", "7")}, grader.OutputLimit)
}
