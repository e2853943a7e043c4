package grader_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sparkler/grader"
)

func TestReportsComeOutOfAStreamHoweverItIsCut(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream, wantText, gotText string
		var want, got []int
		texts := rapid.SampledFrom([]string{"", "line\n", "no end", "\x1e", "\x1eMAR", "\x1eother^.{}\n"})
		for i := range rapid.IntRange(0, 5).Draw(t, "reports") {
			before, within := texts.Draw(t, "before"), texts.Draw(t, "within")
			stream += fmt.Sprintf("%s\x1eMARK^+{\"exit\"\n%s\x1eMARK-.:%d}\n", before, within, i)
			wantText, want = wantText+before+within, append(want, i)
		}
		last := texts.Draw(t, "last")
		stream, wantText = stream+last, wantText+last
		reader := grader.NewReportReader("MARK", func(text []byte) { gotText += string(text) }, func(r grader.Report) { got = append(got, *r.Exit) })
		for stream != "" {
			size := rapid.IntRange(1, len(stream)).Draw(t, "cut")
			_, _ = reader.Write([]byte(stream[:size]))
			stream = stream[size:]
		}
		if reader.Flush(); gotText != wantText || !slices.Equal(got, want) {
			t.Fatalf("got %q and %v, want %q and %v", gotText, got, wantText, want)
		}
	})
}

func TestAnOversizedDisplayLeavesANote(t *testing.T) {
	var got string
	reader := grader.NewReportReader("M", func([]byte) {}, func(r grader.Report) { got = r.Display.Text })
	_, _ = reader.Write([]byte(strings.Repeat("\x1eM-+"+strings.Repeat("x", 4000)+"\n", grader.MaxDisplay/4000+2) + "\x1eM-.\n"))
	if !strings.Contains(got, "over 4 MB") {
		t.Errorf("got %.80q, want a note that names the limit", got)
	}
}
