package web_test

import (
	"compress/gzip"
	"io"
	"strings"
	"testing"

	"sparkler/web/webtest"
)

func TestLongAnswersAreCompressedOnce(t *testing.T) {
	key := webtest.Start(t).Operator()
	key.Header.Set("Accept-Encoding", "gzip")
	if got := key.Get("/healthz").Header.Get("Content-Encoding"); got != "" {
		t.Errorf("a short answer: got the encoding %q, want none", got)
	}
	packed, err := gzip.NewReader(strings.NewReader(key.Post("/api/run", webtest.Message{"code": "print('ab' * 5000)"}).Body))
	if err != nil {
		t.Fatal(err)
	}
	if text, err := io.ReadAll(packed); err != nil || !strings.Contains(string(text), strings.Repeat("ab", 5000)) {
		t.Errorf("got %.80q, %v; want the program's output", text, err)
	}
}
