package recipetest

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// Index starts a package index for both pip and npm. It has one package, "answer", whose "value" is 42.
// env leads both tools to it, through a Proxy.
func Index(t testing.TB) (server *httptest.Server, env []string) {
	t.Helper()
	const wheelName = "answer-1.0-py3-none-any.whl"
	var wheel, tarball bytes.Buffer
	zipped := zip.NewWriter(&wheel)
	for name, text := range map[string]string{
		"answer.py":                     "value = 42\n",
		"answer-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: answer\nVersion: 1.0\n",
		"answer-1.0.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
		"answer-1.0.dist-info/RECORD":   "",
	} {
		file, err := zipped.Create(name)
		must(t, err)
		_, err = io.WriteString(file, text)
		must(t, err)
	}
	must(t, zipped.Close())
	packed := gzip.NewWriter(&tarball)
	_, err := packed.Write(Tar(t, Text("package/package.json", `{"name": "answer", "version": "1.0.0"}`), Text("package/index.js", "exports.value = 42;\n")))
	must(t, err)
	must(t, packed.Close())

	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/pip/answer/":
			w.Header().Set("Content-Type", "text/html")
			_, _ = fmt.Fprintf(w, `<!DOCTYPE html><a href="/%s">%[1]s</a>`, wheelName)
		case "/" + wheelName:
			_, _ = w.Write(wheel.Bytes())
		case "/npm/answer":
			w.Header().Set("Content-Type", "application/json")
			_, _ = fmt.Fprintf(w, `{"name": "answer", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0":
				{"name": "answer", "version": "1.0.0", "dist": {"tarball": "http://%s/answer.tgz"}}}}`, r.Host)
		case "/answer.tgz":
			_, _ = w.Write(tarball.Bytes())
		default:
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(server.Close)
	address := strings.Replace(server.URL, "127.0.0.1", "index.test", 1)
	return server, []string{"PIP_INDEX_URL=" + address + "/pip", "PIP_TRUSTED_HOST=index.test", "npm_config_registry=" + address + "/npm"}
}
