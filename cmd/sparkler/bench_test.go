package main

import (
	"regexp"
	"strings"
	"testing"
)

// These runs are too small to show any speed. They show that each benchmark works, and that its promises are kept.
func TestTheBenchmarksAtASmallSize(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, args string
		want       []string
	}{
		{
			"a run and a rate are compared with the bare command", "bench --rows sandbox,run-python,rate-python --samples 1 --rounds 1 --block 0.01",
			[]string{`hand-over +p50 \d`, `bare +p50 \d.*Sparkler takes \d`, `refill +idle again`, `\d× bare; the target is at most 0.5×`, `\d× bare; the target is at least 4×`},
		},
		{
			"load changes no verdict", "bench --rows scale,limit --samples 1 --submissions 2 --at-once 5 --heavy 2 --time-limit 0.2 --share 25",
			[]string{`met +2 of 2 graded right`, `a Run's p95 is \d`, `met +20 of 20 graded right`, `\d× the server's memory`, `met +2 of 2 passed`},
		},
		{
			// Other tests share the cores, and may double a program's CPU time.
			"fork bombs, memory hogs and output floods change no other student's verdict",
			"bench --rows hostile --hostile 3 --submissions 25 --time-limit 0.2 --share 25",
			[]string{`met +\d+ of \d+ attacks stopped by a limit`, `met +5 of 5 others graded as on an idle server`, `met +5 of 5 others' Runs right`},
		},
		{
			"an exam loses nothing, and fits its memory", "bench exam --in python --students 5 --seconds 12 --memory 1024",
			[]string{`met +5 of 5 Runs right`, `met +5 of 5 graded right`, `met +\d+ edits, 0 lost`, `met +5 of 5 have one stored submission`, `met .* within 1024 MB`},
		},
		{
			"ten times as many runs leak nothing", "bench exam --in python --students 2 --seconds 12 --soak",
			[]string{`met +18 of 18 further Runs right`, `met +MB resident flat`, `met +goroutines flat`, `met +descriptors flat`},
		},
		{"lent sandboxes all work", "bench sandboxes --samples 1 --at-once 5", []string{`takes \d+\.\d+× as long`, `met +5 of 5 work`}},
		{"doctor estimates a class", "doctor --estimate python", []string{`Python +about [1-9]\d* `, `the least of three numbers`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			if testing.Short() && (strings.Contains(c.args, "--soak") || strings.HasPrefix(c.args, "doctor")) {
				t.Skip("SKIPPED: the soak and the estimate are tried by make test-all")
			}
			command := buildServerBinary(t).command(strings.Fields(c.args)...)
			command.Stderr = t.Output()
			output, err := command.Output()
			for _, want := range c.want {
				if err != nil || !regexp.MustCompile(want).Match(output) {
					t.Fatalf("got %s, %v; want a match of %s", output, err, want)
				}
			}
		})
	}
}

func TestABenchmarkRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	binary := buildServerBinary(t)
	binary.wantRefusal("the rows are sandbox, run-python", "bench", "--rows", "ru")
	binary.wantRefusal("must be a URL", "bench", "--peer", "go-judge")
	binary.wantRefusal("--at-once is 0", "bench", "--at-once", "0")
	binary.wantRefusal("--seconds is 5, and must be from 12", "bench", "exam", "--seconds", "5")
}
