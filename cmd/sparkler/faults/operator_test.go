package faults

import (
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader/fleet"
	"sparkler/vmm/remote/bus"
)

// stateOf asks the server about a worker's latest start, as "sparkler workers" does.
func (w *world) stateOf(worker *program) fleet.State {
	if w.bus == nil {
		var err error
		if quiet := slog.New(slog.DiscardHandler); w.nats != nil {
			w.bus, err = bus.Cluster{URLs: w.nats[1], CA: w.nats[3]}.Connect(quiet)
		} else {
			w.bus, err = bus.JoinBeside(w.data, quiet)
		}
		w.must(err)
		w.Cleanup(w.bus.Close)
	}
	list, _ := fleet.Ask(w.Context(), w.bus, "") // the server may be starting
	for _, status := range list {
		if status.Name+".log" == filepath.Base(worker.log) && status.Seen.After(worker.started) {
			return status.State
		}
	}
	return ""
}

// says runs a command to its end, and checks its success and what it prints.
func (w *world) says(succeeds bool, pattern string, args ...string) {
	w.Helper()
	if output, err := command(w.Context(), args...).CombinedOutput(); (err == nil) != succeeds || !regexp.MustCompile(pattern).Match(output) {
		w.Errorf("%v: got %s, %v; want success %t and a match of %s", args, output, err, succeeds, pattern)
	}
}

// get returns the body of a page that must open, for an API key or for nobody.
func (w *world) get(path, key string) string {
	w.Helper()
	r, _ := http.NewRequestWithContext(w.Context(), http.MethodGet, "http://127.0.0.1:8080"+path, nil)
	if key != "" {
		r.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := client.Do(r)
	w.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if w.must(err); response.StatusCode != http.StatusOK {
		w.Errorf("%s: got %s %.300s", path, response.Status, body)
	}
	return string(body)
}

func TestAnOperatorAddsAndDrainsAWorkerWhileAClassGoesOn(t *testing.T) {
	inWorld(t, func(w *world) {
		server := w.serve("--workers").start()
		class := w.enrol(server, "127.0.0.1:8080", 1)
		if want := "sparkler worker --join 127.0.0.1:4222 --secret-file " + w.data; !strings.Contains(read(server.log), want) {
			t.Errorf("got the banner %s, want %q", read(server.log), want)
		}
		w.says(true, "No worker has joined", "workers", "--data", w.data)
		page := class.students[0].openTerminal(exercises.File{Name: "main.py", Content: "print(6 * 7)"})
		page.start("run")
		page.see("42")
		class.begin(*seed, 200*time.Millisecond)
		w.await("the server stands in", func() bool { return len(server.sandboxesWith(beingGraded)) > 0 })

		wrong, secret := filepath.Join(w.dir, "wrong"), strings.Split(read(filepath.Join(w.data, bus.SecretName)), ".")
		secret[1] = strings.Repeat("A", len(secret[1]))
		w.must(os.WriteFile(wrong, []byte(strings.Join(secret, ".")), 0o600))
		w.says(false, "refused the secret", "worker", "--name=x", "--join=127.0.0.1:4222", "--secret-file", wrong)
		w.says(false, "needs --secret-file", "worker", "--name=x", "--join=127.0.0.1:4222")
		w.says(false, "either --join", "worker", "--name=x")
		w.says(false, "needs --workers or --nats", "serve", "--listen=:0", "--data", t.TempDir(), "--workers-only")

		worker := w.joiner("one").start()
		w.await("the worker grades", func() bool { return len(worker.sandboxesWith(beingGraded)) > 0 })
		worker.noteCgroups()
		// In these namespaces there is one user id, which a worker's programs must share.
		w.says(true, `one +ready .*weaker than usual: .*user id`, "workers", "--data", w.data)
		key, err := command(w.Context(), "key", "create", "prometheus", "--data", w.data).Output()
		w.must(err)
		for path, want := range map[string]string{"/healthz": `"ok"`, "/metrics": `sparkler_workers{state="ready"} 1`} {
			if got := w.get(path, strings.TrimSpace(string(key))); !strings.Contains(got, want) {
				t.Errorf("%s: got %s, want %s", path, got, want)
			}
		}
		w.says(true, `one +draining`, "workers", "drain", "one", "--data", w.data)
		worker.wait()
		w.says(false, `(?s)one +stopped.*last heard from.*no worker of that name`, "workers", "drain", "one", "--data", w.data)
		class.end()
		if strings.Contains(read(server.log), "taken back") {
			t.Error("the worker dropped a job as it was drained")
		}
		w.stop(server)
		class.checkRecord(0)
	})
}
