package logs

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"strings"
	"testing"

	"sparkler/grader"
)

func TestWhatALineHolds(t *testing.T) {
	request := WithRequest(t.Context(), "r1")
	failure := func(err error) func(*slog.Logger) {
		return func(l *slog.Logger) { l.Error("failed", "error", fmt.Errorf("while working: %w", err)) }
	}
	for name, c := range map[string]struct {
		options Options
		write   func(*slog.Logger)
		want    string
	}{
		"text":              {Options{}, func(l *slog.Logger) { l.With("a", 1).InfoContext(request, "hi") }, "msg=hi a=1 request_id=r1"},
		"JSON":              {Options{JSON: true}, func(l *slog.Logger) { l.InfoContext(request, "hi") }, `"msg":"hi","request_id":"r1"}`},
		"below the level":   {Options{Level: slog.LevelWarn}, func(l *slog.Logger) { l.Info("hi") }, ""},
		"terse, routine":    {Options{Terse: true}, func(l *slog.Logger) { l.InfoContext(request, "hi") }, ""},
		"terse, a warning":  {Options{Terse: true}, func(l *slog.Logger) { l.WarnContext(request, "hi") }, "request_id=r1"},
		"terse, no request": {Options{Terse: true}, func(l *slog.Logger) { l.Info("hi") }, "msg=hi"},
		"a checker's words": {Options{}, failure(grader.CheckerError("it read SECRET")), "checker"},
		"a refused program": {Options{}, failure(grader.InputError("SECRET.py is too long")), "refused"},
		"an address":        {Options{}, failure(&url.Error{Op: "Get", URL: "http://lms.test/a?token=SECRET", Err: errors.New("timeout")}), `lms.test/a\": timeout`},
	} {
		var got bytes.Buffer
		c.write(New(&got, c.options))
		if text := got.String(); !strings.Contains(text, c.want) || (text == "") != (c.want == "") || strings.Contains(text, "SECRET") {
			t.Errorf("%s: got %q, want %q and no secret", name, text, c.want)
		}
	}
}

func TestAStalledReaderCostsLinesAndHoldsUpNobody(t *testing.T) {
	const lines, size = 1000, 16 << 10
	reader, writer := io.Pipe()
	dropped := 0
	spool := NewSpool(writer, func(n int) { dropped += n })
	for range lines {
		_, _ = spool.Write(make([]byte, size))
	}
	go func() {
		spool.Close()
		<-spool.stopped
		_ = writer.Close()
	}()
	written, _ := io.Copy(io.Discard, reader)
	if dropped == 0 || int(written)/size+dropped != lines {
		t.Errorf("got %d lines written and %d reported as dropped, want some dropped and %d in all", written/size, dropped, lines)
	}
}
