package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"sparkler/vmm/recipe/recipetest"
)

func TestATemplateFromARegistryGradesHereAndOnAWorker(t *testing.T) {
	t.Parallel()
	b, registry := buildServerBinary(t), recipetest.Registry(t)
	image := recipetest.Push(t, registry, "python:own", v1.Config{Env: []string{"PATH=/bin"}}, recipetest.Shell(t), recipetest.Python(t))
	const solution = "print(open('/opt/app/notes').read(), open('/opt/made').read())"
	d := newDesk(t, b.path, map[string]string{
		"Dockerfile":     "FROM " + image + "\nCOPY . /opt/\nRUN printf 'made\\033[2J' && echo /opt/d* >/opt/made",
		"app/notes":      "copied",
		"answer.py":      solution,
		"answer.c":       "int main() {}",
		"mine/read.yaml": "language: python\ntemplate: own\nsolution: |\n  " + solution + "\ntest_cases: [{expected_output: copied /opt/d*}]",
		"other.yaml":     "language: c\ntemplate: own\ntest_cases: [{expected_output: x}]",
	})
	address := registry.Listener.Addr().String()
	build := []string{"template", "build", "own", "--file=Dockerfile", "--build-allow=" + address, "--trust-address=" + address}

	if got := d.expect(1, `no template "own"`, "", "grade", "--json", "mine/read.yaml", "answer.py"); strings.Contains(got, "score") {
		t.Errorf("got %s without the template, want no score", got)
	}
	if _, err := os.Stat(filepath.Join(d.dir, "data")); err == nil {
		t.Error("grading made a data folder")
	}
	d.expect(1, "--build-allow", "", build[:4]...)
	// The registry is on loopback, so the guard dials it only where it is trusted.
	d.expect(1, "no public address", "", build[:5]...)
	if got := d.expect(0, "", "", build...); !strings.Contains(got, "[2J\nVersion 3 is built") || strings.Contains(got, "\x1b") {
		t.Errorf("got %q, want the log without its escape character", got)
	}
	if got := d.expect(0, "", "", "template", "list"); !strings.Contains(got, "own@3") || strings.Count(got, "failed") != 2 {
		t.Errorf("got %s, want two failures and a version", got)
	}
	d.expect(0, "", "", "check", "mine")
	d.expect(1, "Python and JavaScript alone", "", "grade", "other.yaml", "answer.c")

	data := filepath.Join(d.dir, "data")
	s := b.serve("--data="+data, "--exercises="+filepath.Join(d.dir, "mine"), "--workers-listen=127.0.0.1:0", "--workers-only")
	worker := b.command("worker", "--join="+s.find(`--join (\S+)`), "--secret-file="+s.find(`--secret-file (\S+)`), "--pool-size=0", "--no-warm-starts", "--template-dir="+t.TempDir())
	worker.Stderr, worker.Cancel = t.Output(), func() error { return worker.Process.Signal(os.Interrupt) }
	if err := worker.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = worker.Wait() })
	key := strings.TrimSpace(d.expect(0, "", "", "key", "create", "test"))
	s.waitFor(key, "/healthz", `"ok"`)
	var graded struct{ Score float64 }
	if s.call(key, "/api/exercises/read/check", map[string]string{"code": solution}, &graded); graded.Score != 100 {
		t.Errorf("got the score %v from the worker, want 100", graded.Score)
	}
	var ran struct{ Stdout string }
	if s.call(key, "/api/run", map[string]string{"exercise": "read", "code": solution}, &ran); !strings.HasPrefix(ran.Stdout, "copied") {
		t.Errorf("got %q from a run on the worker, want the template's file", ran.Stdout)
	}
	d.expect(1, "published exercises name it", "", "template", "delete", "own")
}
