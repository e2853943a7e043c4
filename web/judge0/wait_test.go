package judge0

import (
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/web/door"
)

func TestAWaitEndsWithTheTokenAlone(t *testing.T) {
	g := grader.New(grader.Config{Toolchains: grader.FindToolchains(t.Context())})
	synctest.Test(t, func(t *testing.T) {
		clock, log := new(classroom.Clock), slog.New(slog.DiscardHandler)
		local := door.Keyless{Addresses: []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}}
		// With no core, a submission stays in the queue.
		d, err := door.New(door.Config{Clock: clock, Log: log}, Routes(Config{Grader: g, Keyless: local, Clock: clock, Log: log}))
		if err != nil {
			t.Fatal(err)
		}
		defer d.Close()
		request := httptest.NewRequest(http.MethodPost, "http://localhost/submissions?wait=true", strings.NewReader(`{"language_id": 71, "source_code": "pass"}`))
		request.RemoteAddr = "127.0.0.1:1"
		request.Header.Set("Content-Type", "application/json")
		answer, began := httptest.NewRecorder(), time.Now()
		d.ServeHTTP(answer, request)
		var got struct {
			Token  string
			Status struct{ ID int }
		}
		if err := json.Unmarshal(answer.Body.Bytes(), &got); err != nil || got.Token == "" || got.Status.ID != 1 || time.Since(began) != 10*time.Minute {
			t.Errorf("got %s after %v, want a token and the status 1 after 10 minutes", answer.Body, time.Since(began))
		}
	})
}
