package grader

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"sparkler/exercises"
)

func TestAScoreIsNeverRoundedUpToAPass(t *testing.T) {
	for _, c := range []struct {
		earned, lost   []float64
		passing, score float64
		passed         bool
	}{
		{[]float64{2}, []float64{1}, 60, 66.67, true},
		{[]float64{2}, []float64{1}, 66.67, 66.66, false},
		{[]float64{999999}, []float64{1}, 100, 99.99, false},
		{[]float64{69999}, []float64{30001}, 70, 69.99, false},
		{[]float64{.1, .1, .1, .1, .1, .1, .1}, []float64{.1, .2}, 70, 70, true},
		{[]float64{.1, .2}, nil, 100, 100, true},
		{[]float64{0}, []float64{0}, 100, 50, false},
		{nil, nil, 0, 0, false},
	} {
		var tests []TestResult
		for _, points := range c.earned {
			tests = append(tests, TestResult{Verdict: Passed, Points: points})
		}
		for _, points := range c.lost {
			tests = append(tests, TestResult{Verdict: WrongAnswer, Points: points})
		}
		if r := summarize(Job{PassingScore: c.passing}, tests, compiled{ok: true}); r.Score != c.score || r.Passed != c.passed {
			t.Errorf("%+v: got score %g and passed %t", c, r.Score, r.Passed)
		}
	}
}

func TestAnExcerptIsBoundedAndPlain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.String().Draw(t, "text") + string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes"))
		limit := rapid.IntRange(16, 64).Draw(t, "limit")
		got := excerpt(text, limit)
		if !utf8.ValidString(got) || strings.ContainsAny(got, "\x00\x1b\r") || len(got) > limit+40 {
			t.Fatalf("got %q, want plain text of about %d bytes at most", got, limit)
		}
	})
}

func TestMarksAreFoundHoweverTheStreamIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		noise := rapid.StringOf(rapid.SampledFrom([]rune("\x1eTOx")))
		before, after := noise.Draw(t, "before"), noise.Draw(t, "after")+"."
		var out strings.Builder
		s := newMarkedStream("TOK")
		s.attach(&out)
		for rest := before + "\x1eTOKY" + after; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "cut")
			_, _ = s.Write([]byte(rest[:n]))
			rest = rest[n:]
		}
		if out.String() != before+after || len(s.marks) != 1 || <-s.marks != markSucceeded {
			t.Fatalf("got %q, want %q and one mark", &out, before+after)
		}
	})
}

func TestAnOlderNodeIsToldOfAnESModule(t *testing.T) {
	for _, c := range []struct {
		version, code string
		want          bool
	}{
		{"18.19.0", "import fs from 'fs'", true},
		{"22.6.0", "const n = await 1", true},
		{"20.19.2", "import fs from 'fs'", false},
		{"18.19.0", "important(); import('fs')", false},
	} {
		b := &build{tools: toolchain{version: known(c.version)}, main: "main.js", sources: []exercises.File{{Name: "main.js", Content: c.code}}}
		if got := needsModuleType(b); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}
