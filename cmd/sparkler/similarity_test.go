package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func similarityFindsCopies(t *testing.T, program string) {
	const steps = "n = int(input())\ncount = 0\nwhile n != 1:\n    n = n // 2 if n % 2 == 0 else 3 * n + 1\n    count += 1\nprint('Steps:', count)\n"
	renamed := strings.ReplaceAll(steps, "count", "k")
	d := newDesk(t, program, map[string]string{
		"a.py": steps, "b/week1/main.py": renamed, "b/notes.txt": "notes", "c.py": "print(sum(range(9)))\n",
		"essay.txt": "words", "old/x.py": steps, "old/y.py": renamed,
	})
	want := `{"a":"a.py","b":"b","similarity":1}` + "\n"
	if got := d.expect(0, `Left out "essay.txt"`, "", "similarity", "--json", "a.py", "b", "c.py", "essay.txt"); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for want, args := range map[string][]string{
		"Compared 3 submissions. Pairs at 0 or above: 3.":   {"--threshold=0", "a.py", "b", "c.py"},
		"Compared 2 submissions. Pairs at 0.8 or above: 0.": {"--starter", "old/x.py", "a.py", "b"},
		"Compared 3 submissions. Pairs at 0.8 or above: 2.": {"--earlier", "old", "a.py"},
	} {
		if got := d.expect(0, "", "", append([]string{"similarity"}, args...)...); !strings.Contains(got, want) {
			t.Errorf("%v printed %q, want %q", args, got, want)
		}
	}
	d.expect(1, "FOLDER/*", "", "similarity", "old")
	d.expect(1, "missing.py", "", "similarity", "a.py", "b", "missing.py")
	d.expect(1, "from 0 to 1", "", "similarity", "--threshold=80", "a.py", "b")
}

// BenchmarkSimilarity times the command and Dolos, each as a whole process, on the same files.
func BenchmarkSimilarity(b *testing.B) {
	files, _ := filepath.Glob(os.Getenv("SUBMISSIONS"))
	if len(files) < 1000 || os.Getenv("DOLOS") == "" {
		b.Skip("SKIPPED: set SUBMISSIONS to a pattern that matches 1,000 source files, and DOLOS to the folder of npm's @dodona/dolos-lib")
	}
	program := buildServerBinary(b).path
	measure := func(size int, name string, args ...string) time.Duration {
		cmd := exec.CommandContext(b.Context(), name, append(args, files[:size]...)...)
		cmd.Stderr = os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatal(err)
		}
		took := time.Since(start)
		b.Logf("%d submissions: %s took %v and %d MB", size, filepath.Base(name), took.Round(time.Millisecond), cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss>>10)
		return took
	}
	var ratio float64
	for _, size := range []int{100, 1000} {
		ours := measure(size, program, "similarity", "--json")
		ratio = float64(measure(size, "node", "testdata/dolos.mjs")) / float64(ours)
	}
	b.ReportMetric(ratio, "times-as-fast")
	if ratio < 10 {
		b.Errorf("at 1,000 submissions the command is %.1f times as fast as Dolos, want 10", ratio)
	}
}
