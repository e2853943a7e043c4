package bench

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"time"

	"sparkler/vmm"
)

// Speed is the benchmark of running and grading. docs/performance.md has each row's method.
type Speed struct {
	Program Program
	// Rows are names of rows, or of their groups such as "run". None means all.
	Rows []string
	// Peer is the URL of a go-judge, if there is one.
	Peer string
	// Toolchain gives the real path of a language's compiler or interpreter, or "".
	Toolchain func(language string) string
	// Open gives the back end that the server uses, and the caller closes it.
	Open func(context.Context) (vmm.Backend, error)
	// Samples is how many times a thing is timed. With 0, each row chooses.
	Samples int
	// A sustained rate is measured in Rounds, each giving every contender a Block.
	Rounds int
	Block  time.Duration
	// Submissions are handed in AtOnce at a time, and then ten times as many.
	Submissions, AtOnce int
	// Heavy is how often a program is graded that uses a Share, up to 1, of TimeLimit, in seconds.
	Heavy            int
	Share, TimeLimit float64
	// Hostile is how many students misbehave.
	Hostile int

	report *Report
}

type row struct {
	name    string
	measure func(context.Context, *Speed) error
}

var rows = []row{
	{"sandbox", measureSandboxes},
	{"run-python", runRow{language: "python", what: "a Python one-liner", samples: 100, target: 0.5}.measure},
	{"run-javascript", runRow{language: "javascript", what: "a JavaScript one-liner", samples: 100, target: 0.5}.measure},
	{"run-java", runRow{language: "java", what: "a small Java program", samples: 10, target: 0.35}.measure},
	{"run-cpp", runRow{language: "cpp", what: "a C++ program with <bits/stdc++.h>", samples: 10, target: 0.35}.measure},
	{"run-plot", runRow{language: "python", what: "a pandas and matplotlib plot", samples: 10, target: 0.35, plot: true}.measure},
	{"rate-python", rateRow{"python", 4}.measure},
	{"rate-javascript", rateRow{"javascript", 1.1}.measure},
	{"rate-java", rateRow{"java", 2}.measure},
	{"rate-cpp", rateRow{"cpp", 4}.measure},
	{"load", measureLoad},
	{"scale", measureScale},
	{"limit", measureLimit},
	{"hostile", measureHostile},
}

func (r row) goesBy(name string) bool { return name == r.name || strings.HasPrefix(r.name, name+"-") }

// RowNames lists the rows in the order in which they are measured.
func RowNames() (names []string) {
	for _, r := range rows {
		names = append(names, r.name)
	}
	return names
}

// IsRow reports whether a name is a row's or a group's.
func IsRow(name string) bool {
	return slices.ContainsFunc(rows, func(r row) bool { return r.goesBy(name) })
}

func (s *Speed) chosen(r row) bool { return len(s.Rows) == 0 || slices.ContainsFunc(s.Rows, r.goesBy) }

// Run measures the rows, each on a server of its own. A row that fails is reported, and the next goes on.
func (s *Speed) Run(ctx context.Context, out io.Writer) (*Report, error) {
	s.report = &Report{out: out}
	fmt.Fprintf(out, "Measuring on %d cores.\n", runtime.GOMAXPROCS(0))
	for _, r := range rows {
		// The row "scale" begins with this one.
		if !s.chosen(r) || r.name == "load" && s.chosen(row{name: "scale"}) {
			continue
		}
		if err := r.measure(ctx, s); ctx.Err() != nil {
			return s.report, ctx.Err()
		} else if err != nil {
			s.report.promise(false, "%s: %v", r.name, err)
		}
	}
	return s.report, nil
}

// others returns what the server is compared with. There is nothing if the host lacks the language, or is emulated.
func (s *Speed) others(l language, withPeer bool) []contender {
	tools := toolchains(s.Toolchain)
	if tools(l.id) == "" || emulated() {
		return nil
	}
	// Two builds of one interpreter can differ severalfold in their start.
	s.report.line("toolchain", "%s", tools(l.id))
	others := []contender{{"bare", tools.runBare}}
	if withPeer && s.Peer != "" {
		others = append(others, contender{"go-judge", peer{s.Peer, keptAlive(), tools}.judge})
	}
	return others
}

// uncompared says that a target had nothing to be held against. Only an emulated host is excused.
func (r *Report) uncompared() {
	if emulated() {
		r.line("bare", "NOT MEASURED: this host is emulated")
		return
	}
	r.target(false, "NOT MEASURED: this host has the language only in its sandboxes, so there is no bare command")
}

// skips says so if the server cannot run a language.
func (s *Speed) skips(ctx context.Context, c *campus, l language) (bool, error) {
	available, err := c.nextStudent().canRun(ctx, l)
	if err == nil && !available {
		s.report.target(false, "NOT MEASURED: %s is not installed", l.name)
	}
	return !available, err
}
