package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"time"
)

// tally passes a test binary's output on, and counts its top-level tests.
type tally struct {
	passed, failed, skipped int
	pending                 []byte
}

func (t *tally) Write(p []byte) (int, error) {
	t.count(p)
	return os.Stdout.Write(p)
}

func (t *tally) count(p []byte) {
	t.pending = append(t.pending, p...)
	for {
		line, rest, found := bytes.Cut(t.pending, []byte("\n"))
		if !found {
			return
		}
		t.pending = rest
		switch {
		case bytes.HasPrefix(line, []byte("--- PASS: ")):
			t.passed++
		case bytes.HasPrefix(line, []byte("--- FAIL: ")):
			t.failed++
		case bytes.HasPrefix(line, []byte("--- SKIP: ")):
			t.skipped++
		}
	}
}

// countCommand counts a command as one test.
func (t *tally) countCommand(err error) {
	if err == nil {
		t.passed++
	} else {
		t.failed++
	}
}

type result struct {
	tally
	name string
	took time.Duration
	err  error
}

var errNothingRan = errors.New("no test ran")

// report prints the results. Each must have run a test, or with a filter one of them.
func report(results []result, filtered bool) error {
	var failures []error
	passed := 0
	for _, r := range results {
		say("%-30s %3d passed, %d failed, %d skipped in %s", r.name, r.passed, r.failed, r.skipped, r.took.Round(time.Second))
		passed += r.passed
		if r.err == nil && r.passed == 0 && !filtered {
			r.err = errNothingRan
		}
		if r.err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", r.name, r.err))
		}
	}
	if failures != nil {
		return errors.Join(failures...)
	}
	if passed == 0 {
		return errNothingRan
	}
	say("PASS")
	return nil
}
