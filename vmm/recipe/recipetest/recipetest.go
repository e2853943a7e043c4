// Package recipetest gives tests an OCI registry of their own on loopback, and
// a proxy that reaches such servers and nothing else.
package recipetest

import (
	"archive/tar"
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/static"
	"github.com/google/go-containerregistry/pkg/v1/types"

	"sparkler/vmm/network"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// File is an entry of an archive. Without a Typeflag it is a regular file.
type File struct {
	tar.Header
	Text string
}

// Text returns a regular file.
func Text(name, text string) File { return File{tar.Header{Name: name, Mode: 0o644}, text} }

// Tar returns an archive of files.
func Tar(t testing.TB, files ...File) []byte {
	t.Helper()
	var archive bytes.Buffer
	out := tar.NewWriter(&archive)
	for _, f := range files {
		f.Size = int64(len(f.Text))
		must(t, out.WriteHeader(&f.Header))
		_, err := io.WriteString(out, f.Text)
		must(t, err)
	}
	must(t, out.Close())
	return archive.Bytes()
}

// Shell returns a layer with the host's sh and other programs in /bin, and their libraries.
func Shell(t testing.TB, programs ...string) []byte {
	t.Helper()
	return Tar(t, withLibraries(t, append(programs, "sh"))...)
}

// Python returns a layer with the host's python3 in /bin, and the plain modules of its library.
func Python(t testing.TB) []byte {
	t.Helper()
	library, err := exec.Command("/bin/python3", "-c", "import os; print(os.path.dirname(os.__file__), end='')").Output()
	must(t, err)
	files := withLibraries(t, []string{"python3"})
	for _, folder := range []string{"", "encodings", "collections", "re", "importlib", "json", "lib-dynload"} {
		names, _ := filepath.Glob(filepath.Join(string(library), folder, "*.[ps][yo]"))
		for _, name := range names {
			content, err := os.ReadFile(name)
			must(t, err)
			files = append(files, Text(strings.TrimPrefix(name, "/usr/"), string(content)))
		}
	}
	return Tar(t, append(files, File{Header: tar.Header{Name: "usr", Typeflag: tar.TypeSymlink, Linkname: "."}})...)
}

func withLibraries(t testing.TB, programs []string) (files []File) {
	t.Helper()
	seen := map[string]bool{}
	add := func(from, to string) {
		if !seen[to] {
			content, err := os.ReadFile(from)
			must(t, err)
			files, seen[to] = append(files, File{tar.Header{Name: to[1:], Mode: 0o755}, string(content)}), true
		}
	}
	for _, program := range programs {
		add("/bin/"+program, "/bin/"+program)
		libraries, _ := exec.Command("ldd", "/bin/"+program).Output() // it fails for a static program
		for _, library := range regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1) {
			add(library, library)
		}
	}
	return files
}

// Registry starts an empty registry.
func Registry(t testing.TB) *httptest.Server { return RegistryAt(t, "127.0.0.1:0") }

// RegistryAt is Registry at an address that a server was told beforehand.
func RegistryAt(t testing.TB, address string) *httptest.Server {
	t.Helper()
	listener, err := net.Listen("tcp", address)
	must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: registry.New(registry.Logger(log.New(io.Discard, "", 0)))}}
	server.Start()
	t.Cleanup(server.Close)
	return server
}

// Push stores an image in a registry, and returns its reference.
func Push(t testing.TB, to *httptest.Server, repository string, config v1.Config, layers ...[]byte) string {
	t.Helper()
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"}})
	for _, layer := range layers {
		must(t, err)
		image, err = mutate.AppendLayers(image, static.NewLayer(layer, types.DockerUncompressedLayer))
	}
	must(t, err)
	ref, err := name.ParseReference(to.Listener.Addr().String() + "/" + repository)
	must(t, err)
	must(t, remote.Write(ref, image, remote.WithTransport(to.Client().Transport)))
	return ref.String()
}

// Proxy returns a proxy that allows the servers, by number or as any name under
// .test. It resolves nothing else, and dials nothing else.
func Proxy(t testing.TB, servers ...*httptest.Server) *network.Proxy {
	t.Helper()
	var p network.Proxy
	var rules []string
	trusted := map[netip.AddrPort]bool{}
	for _, server := range servers {
		address := netip.MustParseAddrPort(server.Listener.Addr().String())
		_, port, _ := net.SplitHostPort(address.String())
		rules, p.Guard.Trusted, trusted[address] = append(rules, address.String(), "*.test:"+port), append(p.Guard.Trusted, address), true
	}
	p.Guard.Resolve = func(_ context.Context, host string) ([]netip.Addr, error) {
		if !strings.HasSuffix(host, ".test") {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	p.Guard.Dial = func(ctx context.Context, address netip.AddrPort) (net.Conn, error) {
		if !trusted[address] {
			t.Errorf("the guard let %s through", address)
			return nil, errors.New("not dialled")
		}
		return new(net.Dialer).DialContext(ctx, "tcp", address.String())
	}
	var err error
	p.Rules, err = network.ParseRules(rules)
	must(t, err)
	return &p
}
