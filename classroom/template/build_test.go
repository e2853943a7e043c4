package template_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/vmm/recipe"
	"sparkler/vmm/recipe/recipetest"
	"sparkler/vmm/sandboxtest"
)

func (s *shop) awaitLog(asked template.Template, words string) {
	s.t.Helper()
	sandboxtest.Eventually(s.t, "the log says "+words, func() bool {
		text, _, _ := s.Log(asked.Builds[0], 0)
		return strings.Contains(text, words)
	})
}

func TestABuildIsFollowedLiveAndOutlastsARestart(t *testing.T) {
	open := make(chan struct{})
	gate := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-open:
		case <-r.Context().Done():
		}
	}))
	defer gate.Close()
	s, ctx := newShop(t, func(c *template.Config) { c.Builder.Proxy = recipetest.Proxy(t, gate) }), t.Context()
	slow := s.ask(template.Operator, "slow", steps("RUN echo first >/first",
		`RUN echo $((6 * 7)) and waiting; python3 -c 'import sys, urllib.request as u; u.urlopen(sys.argv[1])' `+strings.Replace(gate.URL, "127.0.0.1", "gate.test", 1)))
	private := s.ask(template.Operator, "private", template.Design{Recipe: recipe.Recipe{Image: "own.test/app", Login: recipe.Login{User: "ada", Password: "hunter2"}}})
	s.awaitLog(slow, "42 and waiting")
	_, err := s.ForSandbox(ctx, sandbox.Local, "slow")
	wantRefusal(t, err, classroom.Conflict, "still being built")

	s.restart()
	close(open)
	if _, log := s.await(slow, template.Built); !strings.Contains(log, "Sparkler was stopped") || strings.Count(log, "cached") != 1 {
		t.Errorf("got the log\n%s\nwant it to go on, with its first step cached", log)
	}
	if b, _ := s.await(private, template.Failed); !strings.Contains(b.Failure, "password") || b.Design.Login.Password != "" {
		t.Errorf("got %+v, want a failure for the password, which is not stored", b)
	}

	// A restored backup has the rows, and none of the files.
	s.Close()
	s.config.Builder.Roots = sandboxtest.Roots(t)
	s.config.Builder.Backend = sandboxtest.BackendOn(t, s.config.Builder.Roots)
	s.restart()
	_, err = s.ForSandbox(ctx, sandbox.Local, "slow")
	wantRefusal(t, err, classroom.Conflict, "built again")
	_, err = s.ForSandbox(ctx, sandbox.Local, "slow@1")
	wantRefusal(t, err, classroom.Conflict, "another version has to be named")
	if testing.Short() {
		return // each step of a build costs a second
	}
	again, err := s.Rebuild(ctx, template.Operator, "slow")
	must(t, err)
	s.await(again, template.Built)
	box, err := s.fleet().Create(ctx, sandbox.Local, sandbox.Options{Template: "slow"})
	must(t, err)
	if got, err := box.Run(ctx, sandbox.Job{Args: []string{"cat", "/first"}}); err != nil || got.Stdout != "first\n" {
		t.Errorf("got %+v, %v, want the rebuilt file", got, err)
	}
	s.Close()
}

func TestABuildCanBeStoppedAndItsLogIsBounded(t *testing.T) {
	s := newShop(t, nil)
	endless := s.ask(template.Operator, "endless", steps("RUN echo $((6 * 7)); sleep 600"))
	loud := s.ask(template.Operator, "loud", steps(`RUN yes é | head -c 1200000; echo the $((6 * 7)) error; exit 3`))
	s.awaitLog(endless, "\n42\n")
	must(t, s.Stop(t.Context(), template.Operator, "endless"))
	if b, _ := s.await(endless, template.Failed); b.Failure != "it was stopped" {
		t.Errorf("got %q, want it stopped", b.Failure)
	}
	b, log := s.await(loud, template.Failed)
	if len(log) > 1<<20+33<<10 || !strings.Contains(log, "bytes are left out") || !strings.Contains(log, "the 42 error") || !strings.Contains(b.Failure, "status 3") {
		t.Errorf("got %q and a log of %d bytes that ends in %q, want its start and its end", b.Failure, len(log), log[len(log)-200:])
	}
}

func TestASandboxComesOnceItsTemplatesCommandIsReady(t *testing.T) {
	s, ctx := newShop(t, nil), t.Context()
	f := s.fleet()
	create := func(launch sandbox.Launch) (*sandbox.Sandbox, error) {
		s.build(template.Operator, "served", template.Design{Launch: launch})
		return f.Create(ctx, sandbox.Local, sandbox.Options{Template: "served"})
	}
	const serve = "sleep 0.15; touch up; exec python3 -S -m http.server 8123 --bind 127.0.0.1"
	checks := map[string]string{"port": "8123", "url": "http://127.0.0.1:8123/up", "file": "up", "process": "python3", "command": "test -e up"}
	if testing.Short() {
		checks = map[string]string{"port": "8123"}
	}
	for until, target := range checks {
		box, err := create(sandbox.Launch{Command: serve, Until: until, Target: target})
		must(t, err)
		check := "test -e up"
		if until == "port" || until == "url" {
			check = "exec 3<>/dev/tcp/127.0.0.1/8123"
		}
		if got, err := box.Run(ctx, sandbox.Job{Args: sandbox.Shell(check)}); err != nil || got.ExitCode != 0 {
			t.Errorf("%s: got %+v, %v, want the command to be ready and to run on", until, got, err)
		}
		must(t, box.Kill(ctx))
	}
	_, err := create(sandbox.Launch{Command: "echo broken; exit 4", Until: "port", Target: "8123"})
	wantRefusal(t, err, classroom.Conflict, "status 4. It said: broken")
	_, err = create(sandbox.Launch{Command: "true", Until: "file", Target: "never", Wait: 200 * time.Millisecond})
	wantRefusal(t, err, classroom.Conflict, `waits for the file "never"`)
	if left := f.List(sandbox.Local); len(left) > 0 {
		t.Errorf("got %d sandboxes, want none left by a failed start", len(left))
	}
}
