package static_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"sparkler/static"
)

func get(t *testing.T, url, encodings string) *httptest.ResponseRecorder {
	t.Helper()
	r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	r.Header.Set("Accept-Encoding", encodings)
	w := httptest.NewRecorder()
	static.Handler().ServeHTTP(w, r)
	return w
}

func TestOnlyCurrentAddressesAreCached(t *testing.T) {
	for _, c := range []struct {
		url         string
		status      int
		kind, cache string
	}{
		{static.URL("workspace.js"), 200, "text/javascript", "public, max-age=31536000, immutable"},
		{static.URL("style.css"), 200, "text/css", "public, max-age=31536000, immutable"},
		{static.URL("icon.svg"), 200, "image/svg+xml", "public, max-age=31536000, immutable"},
		{static.Prefix + "older/workspace.js", 200, "text/javascript", "no-store"},
		{static.URL("missing.js"), 404, "text/plain", ""},
		{static.URL("chunks"), 404, "text/plain", ""},
		{static.Prefix, 404, "text/plain", ""},
	} {
		w := get(t, c.url, "")
		kind, cache := w.Header().Get("Content-Type"), w.Header().Get("Cache-Control")
		if w.Code != c.status || !strings.HasPrefix(kind, c.kind) || cache != c.cache {
			t.Errorf("%s: got %d %q %q, want %d %q %q", c.url, w.Code, kind, cache, c.status, c.kind, c.cache)
		}
	}
}

func TestFilesAreCompressedForClientsThatAsk(t *testing.T) {
	url := static.URL("style.css")
	want := get(t, url, "").Body.Bytes()
	if got := get(t, url, "br, gzip; q=0").Body.Bytes(); !bytes.Equal(got, want) {
		t.Errorf("a client that refuses gzip got %d bytes, want the plain %d", len(got), len(want))
	}
	r, err := gzip.NewReader(get(t, url, "deflate, gzip").Body)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
		t.Errorf("unpacked %d bytes (%v), want the plain %d", len(got), err, len(want))
	}
}

func TestBundledPackagesKeepTheirLicences(t *testing.T) {
	notices := get(t, static.URL("licenses.txt"), "").Body.String()
	for _, want := range []string{"@codemirror/view", "htmx.org", "Permission is hereby granted"} {
		if !strings.Contains(notices, want) {
			t.Errorf("licenses.txt lacks %q", want)
		}
	}
}
