// Package static embeds and serves the pages' scripts, styles and icon.
// Their source is in src; `npm run build` bundles it into dist.
package static

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"
)

// Prefix is the path under which Handler expects to be mounted.
const Prefix = "/static/"

//go:embed dist
var dist embed.FS

// contentTypes does not depend on the host's MIME table, since browsers
// refuse a module that is served under the wrong type.
var contentTypes = map[string]string{
	".js":    "text/javascript; charset=utf-8",
	".css":   "text/css; charset=utf-8",
	".svg":   "image/svg+xml",
	".woff2": "font/woff2",
	".txt":   "text/plain; charset=utf-8",
}

type asset struct {
	plain   []byte
	gzipped func() []byte
}

type bundle struct {
	digest string
	assets map[string]asset
}

// embedded is read on first use, so that commands which serve nothing do not pay for it.
var embedded = sync.OnceValue(func() bundle {
	assets := map[string]asset{}
	hash := sha256.New()
	err := fs.WalkDir(dist, "dist", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := dist.ReadFile(name)
		hash.Write(fmt.Appendf(nil, "%s %d\n", name, len(data)))
		hash.Write(data)
		assets[strings.TrimPrefix(name, "dist/")] = asset{data, sync.OnceValue(func() []byte { return compress(data) })}
		return err
	})
	if err != nil {
		panic(fmt.Sprintf("reading the embedded bundle: %v", err))
	}
	return bundle{hex.EncodeToString(hash.Sum(nil)[:6]), assets}
})

// URL returns the address of a file of the bundle, such as "style.css".
// The address holds a digest of the whole bundle, so it changes with the content.
func URL(name string) string {
	return Prefix + embedded().digest + "/" + name
}

// Handler serves the addresses that URL returns, compressed and cacheable for good.
func Handler() http.Handler {
	return http.HandlerFunc(serve)
}

func serve(w http.ResponseWriter, r *http.Request) {
	digest, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, Prefix), "/")
	file, ok := embedded().assets[name]
	if !ok {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	header.Set("Content-Type", contentTypes[path.Ext(name)])
	header.Add("Vary", "Accept-Encoding")
	if digest == embedded().digest {
		header.Set("Cache-Control", "public, max-age=31536000, immutable")
	} else {
		// A tab opened before an upgrade still asks under the old digest.
		header.Set("Cache-Control", "no-store")
	}
	body := file.plain
	if acceptsGzip(r.Header.Get("Accept-Encoding")) {
		header.Set("Content-Encoding", "gzip")
		body = file.gzipped()
	}
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(body))
}

func acceptsGzip(accepted string) bool {
	for item := range strings.SplitSeq(strings.ReplaceAll(accepted, " ", ""), ",") {
		if coding, weight, weighted := strings.Cut(item, ";q="); coding == "gzip" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !weighted || q > 0
		}
	}
	return false
}

func compress(data []byte) []byte {
	// With a valid level and a buffer to write to, none of these calls can fail.
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestCompression)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}
