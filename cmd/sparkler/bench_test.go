package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"sparkler/grader"
	"sparkler/vmm/sandboxtest"
)

// BenchmarkRunAgainstBarePython times one program through POST /api/run and as
// a bare command, in alternating blocks. A block's requests follow each other
// without a pause, so the pool refills while they run, and it has settled again
// before the bare command is timed.
func BenchmarkRunAgainstBarePython(b *testing.B) {
	const blocks, perBlock, target = 10, 50, 1.5
	binary, data := buildServerBinary(b), b.TempDir()
	server := binary.serve("--data", data)
	key, err := binary.command("key", "create", "bench", "--data", data).Output()
	if err != nil {
		b.Fatal(err)
	}
	script := filepath.Join(b.TempDir(), "main.py")
	var bare, api []time.Duration
	for b.Loop() {
		for block := range blocks {
			code, want := fmt.Sprintf("print(%d + 1)\n", block), fmt.Sprintln(block+1)
			if err := os.WriteFile(script, []byte(code), 0o600); err != nil {
				b.Fatal(err)
			}
			time.Sleep(250 * time.Millisecond)
			bare = append(bare, timeEach(b, perBlock, want, func() string {
				python := exec.Command("/usr/bin/python3", script)
				python.Env = []string{}
				output, _ := python.CombinedOutput()
				return string(output)
			})...)
			api = append(api, timeEach(b, perBlock, want, func() string {
				var result grader.RunResult
				server.call(strings.TrimSpace(string(key)), "/api/run", map[string]string{"language": "python", "code": code}, &result)
				return result.Stdout + result.Stderr
			})...)
		}
	}
	ratio := percentile(api, 50) / percentile(bare, 50)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(bare, 50), "bare-p50-ms")
	b.ReportMetric(percentile(bare, 99), "bare-p99-ms")
	b.ReportMetric(percentile(api, 50), "api-p50-ms")
	b.ReportMetric(percentile(api, 99), "api-p99-ms")
	b.ReportMetric(ratio, "api/bare")
	if ratio > target {
		b.Errorf("got %.2f times the bare command's median of %.1f ms, want at most %v", ratio, percentile(bare, 50), target)
	}
}

func timeEach(b *testing.B, n int, want string, run func() string) (times []time.Duration) {
	for range n {
		began := time.Now()
		got := run()
		times = append(times, time.Since(began))
		if got != want {
			b.Fatalf("got %q, want %q", got, want)
		}
	}
	return times
}

// percentile is in milliseconds.
func percentile(times []time.Duration, p int) float64 {
	return slices.Sorted(slices.Values(times))[len(times)*p/100].Seconds() * 1000
}

// BenchmarkIdleJailMemory adds up the proportional memory of every process of a
// waiting sandbox. The pool holds only that one, so no other shares its pages.
func BenchmarkIdleJailMemory(b *testing.B) {
	const target = 20
	server := buildServerBinary(b).serve("--data", b.TempDir(), "--pool-size", "1")
	sandboxtest.Eventually(b, "the sandbox has its agent and a prepared process", func() bool {
		return len(descendants(strconv.Itoa(server.Process.Pid))) >= 2
	})
	time.Sleep(time.Second)
	var megabytes float64
	for b.Loop() {
		megabytes = 0
		for _, pid := range descendants(strconv.Itoa(server.Process.Pid)) {
			rollup, err := os.ReadFile("/proc/" + pid + "/smaps_rollup")
			if err != nil {
				b.Skipf("NOT MEASURED: only root can read the agent's memory map: %v", err)
			}
			kilobytes, _ := strconv.ParseFloat(string(regexp.MustCompile(`Pss: +(\d+)`).FindSubmatch(rollup)[1]), 64)
			megabytes += kilobytes / 1024
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes, "MB/sandbox")
	if megabytes >= target {
		b.Errorf("got %.1f MB, want under %d", megabytes, target)
	}
}

func descendants(pid string) (pids []string) {
	lists, _ := filepath.Glob("/proc/" + pid + "/task/*/children")
	for _, list := range lists {
		text, _ := os.ReadFile(list)
		for child := range strings.FieldsSeq(string(text)) {
			pids = append(append(pids, child), descendants(child)...)
		}
	}
	return pids
}
