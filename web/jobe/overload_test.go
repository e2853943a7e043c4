package jobe_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/sandboxtest"
	"sparkler/web/door"
	"sparkler/web/jobe"
)

func TestARunThatGetsNoSandboxInTimeIsAnOverload(t *testing.T) {
	t.Parallel()
	// The pool lets no owner hold a sandbox.
	full := pool.New(sandboxtest.Backend(t), pool.Config{PerOwner: -1, MaxWait: time.Millisecond})
	t.Cleanup(full.Close)
	clock := new(classroom.Clock)
	entrance, err := door.New(door.Config{Clock: clock, Log: slog.Default()}, jobe.Routes(jobe.Config{
		Grader: grader.New(grader.Config{Pool: full, Toolchains: grader.ImageToolchains()}),
		Clock:  clock, Allowed: []netip.Prefix{netip.MustParsePrefix("0.0.0.0/0")},
	}))
	if err != nil {
		t.Fatal(err)
	}
	got, body := httptest.NewRecorder(), strings.NewReader(`{"run_spec": {"language_id": "python3", "sourcecode": ""}}`)
	entrance.ServeHTTP(got, httptest.NewRequestWithContext(t.Context(), http.MethodPost, api+"runs", body))
	if got.Code != http.StatusOK || !strings.Contains(got.Body.String(), `"outcome":21`) {
		t.Errorf("got %d %s, want 200 with the outcome 21", got.Code, got.Body)
	}
}
