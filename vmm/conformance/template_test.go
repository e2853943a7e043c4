package conformance

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/recipe"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/vmm/rootfs"
	"sparkler/vmm/sandboxtest"
)

func step(kind recipe.Kind, args ...string) recipe.Step { return recipe.Step{Kind: kind, Args: args} }

func newBuilder(t *testing.T, servers ...*httptest.Server) *recipe.Builder {
	roots := sandboxtest.Roots(t)
	return &recipe.Builder{Backend: sandboxtest.BackendOn(t, roots), Roots: roots, Proxy: recipetest.Proxy(t, servers...)}
}

func mustBuild(t *testing.T, b *recipe.Builder, r recipe.Recipe) (recipe.Result, string) {
	t.Helper()
	var log strings.Builder
	result, err := b.Build(t.Context(), recipe.Job{Recipe: r, Log: &log})
	if err != nil {
		t.Fatalf("got %v after\n%s", err, log.String())
	}
	return result, log.String()
}

// wantOutputs runs each script in one sandbox of a template.
func wantOutputs(t *testing.T, backend vmm.Backend, version string, scripts [][2]string) {
	t.Helper()
	sandbox, err := backend.Start(t.Context(), vmm.Spec{Template: version})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = sandbox.Close() }()
	for _, script := range scripts {
		var output bytes.Buffer
		command := sh(script[0])
		command.Stdout, command.Stderr = &output, &output
		if _, err := sandbox.Run(t.Context(), command, nil); err != nil || strings.TrimSpace(output.String()) != script[1] {
			t.Errorf("got %q, %v from %s, want %q", output.String(), err, script[0], script[1])
		}
	}
}

func TestTemplateFromARegistryRuns(t *testing.T) {
	registry := recipetest.Registry(t)
	b := newBuilder(t, registry)
	image := recipetest.Push(t, registry, "small:1", v1.Config{Env: []string{"PATH=/bin", "GREETING=hello"}, WorkingDir: "/srv"},
		recipetest.Shell(t, "cat", "rm", "chown", "chmod", "ln"),
		recipetest.Tar(t, recipetest.Text("etc/old", "x"), recipetest.Text("etc/kept", "kept"), recipetest.Text("etc/doomed", "x"),
			recipetest.File{Header: tar.Header{Name: "proc", Typeflag: tar.TypeSymlink, Linkname: "/etc"}}),
		recipetest.Tar(t, recipetest.Text("etc/.wh.old", "")))
	upload, err := b.Roots.AddLayer(rootfs.Tar(bytes.NewReader(recipetest.Tar(t, recipetest.Text("app/notes.txt", "copied"))), false))
	if err != nil {
		t.Fatal(err)
	}
	r := recipe.Recipe{Image: image, Steps: []recipe.Step{
		step(recipe.Env, "GREETING", "$GREETING there"),
		{Kind: recipe.Copy, Args: []string{"app", "/workspace"}, Upload: upload},
		step(recipe.User, "ada"),
		step(recipe.Run, `echo "$USER in $PWD" >made && chown 5:5 made && chmod 4711 made && ln made twin && rm /etc/doomed && echo built >/workspace/more && echo live`),
	}}
	first, log := mustBuild(t, b, r)
	if !strings.Contains(log, "\nlive\n") || strings.Contains(log, "cached") || first.WorkDir != "/srv" {
		t.Errorf("got %+v and the log\n%s\nwant the step's output, nothing cached, and /srv", first, log)
	}
	if again, log := mustBuild(t, b, r); again != first || strings.Count(log, "cached") != 4 {
		t.Errorf("got %+v and the log\n%s\nwant %+v from three cached layers and a cached step", again, log, first)
	}
	wantOutputs(t, b.Backend, first.Version, [][2]string{
		{`echo "$GREETING"; cat /srv/made /srv/twin /etc/kept`, "hello there\nada in /srv\nada in /srv\nkept"},
		{`echo /etc/* /usr/b*; test -u /srv/made || test -x /srv/made && echo plain`, "/etc/group /etc/hosts /etc/kept /etc/passwd /usr/b*\nplain"},
		{`echo mine >>/workspace/more && cat /workspace/more /workspace/notes.txt`, "built\nmine\ncopied"},
		{`(echo x >/srv/made || echo x >/new || chown 5:5 /workspace/more) 2>/dev/null || test -d /proc/self && echo refused`, "refused"},
	})

	r.Steps = append(r.Steps, step(recipe.Run, "exit 3"))
	_, err = b.Build(t.Context(), recipe.Job{Recipe: r, Log: io.Discard})
	if failure, _ := errors.AsType[recipe.Failure](err); failure != "step 5 failed: it exited with status 3" {
		t.Errorf("got %v, want the failure of step 5", err)
	}
}

func TestTemplateAddsToTheBackEndsOwnRoot(t *testing.T) {
	index := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "answer = 42\n") }))
	defer index.Close()
	b := newBuilder(t, index)
	result, _ := mustBuild(t, b, recipe.Recipe{Steps: []recipe.Step{
		step(recipe.Exec, "python3", "-c", `import os, site, sys, urllib.request
folder = site.getsitepackages()[0]
os.makedirs(folder, exist_ok=True)
urllib.request.urlretrieve(sys.argv[1], folder + "/fetched.py")
for name in "/bin/added", "/etc/added", "/added":
    print(os.getuid(), file=open(name, "w"))`, strings.Replace(index.URL, "127.0.0.1", "index.test", 1)),
	}})
	wantOutputs(t, b.Backend, result.Version, [][2]string{
		{`python3 -c 'import fetched; print(fetched.answer)'; cat /usr/bin/added /etc/added /added; id -un`, "42\n0\n0\n0\nstudent"},
		{`touch /usr/bin/added /etc/added /usr/new /new 2>&1 | grep -c "cannot touch"; echo "[$http_proxy]"`, "4\n[]"},
	})
	wantOutputs(t, b.Backend, "", [][2]string{{`ls /usr/bin/added /added 2>/dev/null | wc -l`, "0"}})
}

func TestProxyIsTheOnlyWayOut(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = w.Write(bytes.Repeat(body, 3))
	}))
	defer site.Close()
	b := open(t, sandboxtest.Backend(t))
	link, err := recipetest.Proxy(t, site).Attach(t.Context(), b.Sandbox)
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	try := func() string {
		command := python(`import sys, urllib.request
for host in "site.test", "site.example", "127.0.0.1":
    try:
        print(len(urllib.request.urlopen(sys.argv[1].replace("127.0.0.1", host), b"x" * (300_000 if host == "site.test" else 1)).read()))
    except OSError as error:
        print(getattr(error, "code", "closed"))`)
		var output bytes.Buffer
		command.Args, command.Env, command.Stdout, command.Stderr = append(command.Args, site.URL), network.Env(), &output, &output
		if _, err := b.Run(t.Context(), command, nil); err != nil {
			t.Fatal(err)
		}
		return strings.Join(strings.Fields(output.String()), " ")
	}
	// The last goes to the sandbox's own loopback, where nothing listens.
	if got := try(); got != "900000 403 closed" {
		t.Errorf("got %q, want the allowed site alone", got)
	}
	link.Close()
	if got := try(); got != "closed closed closed" {
		t.Errorf("got %q once the link is closed, want nothing", got)
	}
	listener, err := network.Listen(t.Context(), b.Sandbox, network.ProxyPort)
	if err != nil {
		t.Fatalf("got %v, want the port free again", err)
	}
	_ = listener.Close()
}
