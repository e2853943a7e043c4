package web_test

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"sparkler/classroom/account"
	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/web/webtest"
)

type receipt struct {
	ID     int64
	Status string
	Place  int
	Result struct{ Score float64 }
}

func submit(c *webtest.Client, slug, code string) (r receipt) {
	c.Post("/api/exercises/"+slug+"/submissions", webtest.Message{"key": rand.Text(), "code": code}).Decode(&r)
	return r
}

func await(c *webtest.Client, id int64, seconds int) (r receipt) {
	c.Get(fmt.Sprintf("/api/submissions/%d?wait=%d", id, seconds)).Decode(&r)
	return r
}

func eventually(t *testing.T, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(vmm.Scale(time.Minute)); !happened(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantTexts(t *testing.T, got webtest.Response, status int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if got.Status != status || !strings.Contains(got.Body, text) {
			t.Errorf("got %d %.6000s, want %d with %q", got.Status, got.Body, status, text)
			return
		}
	}
}

// brokenChecker returns the exercise "broken", whose checker crashes and quotes the program's output.
func brokenChecker(t *testing.T) *exercises.Exercise {
	t.Helper()
	e, err := exercises.LoadFS(fstest.MapFS{
		"broken/exercise.yaml":    {Data: []byte(`{id: broken, title: Broken, language: python, description: Any., test_cases: [{name: Only, input: a}]}`)},
		"broken/checker/check.py": {Data: []byte("raise ValueError(input())")},
	}, "broken")
	if err != nil {
		t.Fatal(err)
	}
	return e
}

// hold has the queue fail to grade a submission until it gives up.
func hold(t *testing.T, s *webtest.Server, c *webtest.Client, code string) {
	t.Helper()
	id := submit(c, "broken", code).ID
	eventually(t, "the submission is held", func() bool {
		s.DB.Clock().Advance(time.Second)
		return await(c, id, 0).Status == "held"
	})
}

// occupyCores stalls all grading until the function that it returns is called.
func occupyCores(t *testing.T, s *webtest.Server) (free func()) {
	t.Helper()
	var leases []*pool.Lease
	var turns []func()
	for i := range s.Pool.Stats().Cores {
		lease, err := s.Pool.Take(t.Context(), pool.Request{Owner: fmt.Sprint("occupier", i)})
		if err != nil {
			t.Fatal(err)
		}
		done, err := lease.Core(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		leases, turns = append(leases, lease), append(turns, done)
	}
	return func() {
		for i, lease := range leases {
			turns[i]()
			lease.Release()
		}
	}
}

func TestAnOperatorAndTheStudentsSeeTheQueue(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t), brokenChecker(t))
	operator, owner := s.Operator(), s.Admin("Owner")
	wantTexts(t, s.Stranger().Get("/metrics"), http.StatusUnauthorized)
	wantTexts(t, s.Key(owner.Person, account.ScopeRun).Get("/metrics"), http.StatusForbidden)
	wantTexts(t, s.Key(owner.Person, account.ScopeRead).Get("/metrics"), http.StatusOK, "sparkler_queue_depth 0\n", `sparkler_gradings_total{outcome="failed"} 0`)
	hold(t, s, operator, "print(1)")

	free := occupyCores(t, s)
	graders := 2 * runtime.GOMAXPROCS(0)
	var senders []*webtest.Client
	var ids []int64
	for i := range graders + 2 {
		senders = append(senders, s.Operator())
		ids = append(ids, submit(senders[i], "echo", "print(input())").ID)
	}
	// The first sender's next submission goes behind everybody's first.
	senders, ids = append(senders, senders[0]), append(ids, submit(senders[0], "echo", "print(input())").ID)
	eventually(t, "the line has formed", func() bool { return await(operator, ids[graders+1], 0).Place == 2 })
	for i, id := range ids {
		if got, want := await(senders[i], id, 0), max(0, i-graders+1); got.Place != want || got.Status != "queued" {
			t.Errorf("submission %d: got %+v, want the place %d", i, got, want)
		}
	}
	poll, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, fmt.Sprintf("%s/api/submissions/%d?wait=50", s.URL, ids[0]), nil)
	poll.Header = operator.Header
	if answer, err := (&http.Client{Timeout: vmm.Scale(300 * time.Millisecond)}).Do(poll); err == nil {
		_ = answer.Body.Close()
		t.Fatal("a long poll was answered while nothing could be graded")
	}
	eventually(t, "the abandoned poll is counted", func() bool { return strings.Contains(operator.Get("/metrics").Body, `status="499"} 1`) })
	s.DB.Clock().Advance(10 * time.Minute)
	wantTexts(t, owner.Get("/admin"), http.StatusOK, "10 min", "1 submission could not be graded", "Database")
	wantTexts(t, operator.Get("/metrics"), http.StatusOK,
		fmt.Sprintf("sparkler_queue_depth %d\n", len(ids)), "sparkler_queue_oldest_seconds 6", "sparkler_submissions_held 1\n",
		fmt.Sprintf("sparkler_pool_busy_cores %d\n", graders/2), `sparkler_gradings_total{outcome="failed"} 3`)

	free()
	for i, id := range ids {
		if got := await(senders[i], id, 50); got.Status != "graded" || got.Place != 0 {
			t.Errorf("got %+v, want a result and no place", got)
		}
	}
	operator.Get("/made-up-4417")
	operator.Do("MADEUP", "/healthz", nil)
	operator.Dial("/ws/repl").Until("ready")
	got := operator.Get("/metrics")
	wantTexts(t, got, http.StatusOK,
		"go_goroutines ", "process_open_fds ", "sparkler_queue_depth 0\n", "sparkler_disk_full 0\n", "sparkler_websockets 1\n",
		fmt.Sprintf("sparkler_grading_duration_seconds_count{language=\"python\"} %d\n", len(ids)),
		`sparkler_grading_wait_seconds_bucket{le="900"} `+fmt.Sprint(len(ids)),
		fmt.Sprintf("sparkler_http_requests_total{route=\"POST /api/exercises/:id/submissions\",status=\"200\"} %d\n", len(ids)+1),
		`sparkler_http_requests_total{route="other",status="404"} 1`, `sparkler_http_requests_total{route="other",status="405"} 1`)
	if strings.Contains(got.Body, "4417") || strings.Contains(got.Body, "MADEUP") {
		t.Errorf("got %s, want no label that a caller chose", got.Body)
	}
}
