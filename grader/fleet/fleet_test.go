package fleet_test

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/grader/gradertest"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/remote/bus/bustest"
	"sparkler/vmm/sandboxtest"
)

func TestAWorkerGradesAsTheServerWould(t *testing.T) {
	t.Parallel()
	defaults := fleet.Defaults{Limits: vmm.Limits{Output: 2000}, TestTime: 3 * time.Second}
	r := embedded(t, fleet.Config{Defaults: defaults})
	r.hire("one", nil)
	config := gradertest.Config(t)
	config.Limits, config.TestTime = defaults.Limits, defaults.TestTime
	here := grader.New(config)

	large, failingChecker, unknown := echo("assert len(open('/data/big', 'rb').read()) == 3 << 20"), echo(""), echo("")
	large.Program.Data = []exercises.DataFile{{Name: "big", Content: make([]byte, 3<<20)}}
	failingChecker.Checker = &exercises.Checker{Language: "python", Files: []exercises.File{{Name: "main.py", Content: "raise SystemExit(9)"}}}
	failingChecker.Compare = &exercises.Compare{Rule: exercises.RuleChecker}
	unknown.Program.Language = "cobol"
	for name, c := range map[string]struct {
		job     grader.Job
		verdict grader.Verdict
	}{
		"larger than a NATS message": {large, grader.Passed},
		"past the server's limit":    {echo("print('x' * 5000)"), grader.OutputLimit},
		"a crash":                    {echo("1 / 0"), grader.RuntimeError},
		"a checker's fault":          {failingChecker, ""},
		"the caller's fault":         {unknown, ""},
	} {
		got, gotErr := r.Grade(t.Context(), "sam", pool.Check, c.job)
		want, wantErr := here.Grade(t.Context(), "sam", pool.Check, c.job)
		if c.verdict == "" {
			if gotErr == nil || !errors.Is(wantErr, gotErr) {
				t.Errorf("%s: got %#v, want %#v", name, gotErr, wantErr)
			}
			continue
		}
		if gotErr != nil || wantErr != nil {
			t.Fatalf("%s: %v, %v", name, gotErr, wantErr)
		}
		got.Tests[0].CPUTime, got.Tests[0].MemoryUsed, got.Tests[0].ExitCode = want.Tests[0].CPUTime, want.Tests[0].MemoryUsed, want.Tests[0].ExitCode
		if want.Tests[0].Warm = false; got.Tests[0].Verdict != c.verdict || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v, with the verdict %s", name, got, want, c.verdict)
		}
	}
}

func TestCapturedTrafficHoldsNoSourceUnlessPlainTextIsAllowed(t *testing.T) {
	t.Parallel()
	const source = "my_own_unusual_variable"
	for _, c := range []struct {
		name  string
		rig   *rig
		shown bool
	}{
		{"embedded", embedded(t, fleet.Config{}), false},
		{"a cluster with TLS", onCluster(t, bustest.Start(t, "127.0.0.1", true, nil), fleet.Config{}), false},
		{"plain text", onCluster(t, bustest.Start(t, "127.0.0.1", false, nil), fleet.Config{}), true},
	} {
		w := c.rig.hire("one", nil)
		c.rig.pass("sam", pool.Batch, echo(source+"_graded = 1"))()
		sandbox := must((&remote.Backend{Hosts: c.rig.Hosts}).Start(t.Context(), vmm.Spec{}))
		if err := errors.Join(sandbox.WriteFiles(t.Context(), []vmm.File{{Path: "/work/main.py", Data: []byte(source + "_run")}}), sandbox.Close()); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{source + "_graded", source + "_run", bustest.Password} {
			if w.tap.Saw(text) != c.shown {
				t.Errorf("%s: got %s on the wire: %t, want %t", c.name, text, !c.shown, c.shown)
			}
		}
	}
}

func TestAWorkerThatDiffersTakesNoJobAndBothEndsSayWhy(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{Patience: time.Second})
	for _, c := range []struct{ name, fact, value, reason string }{
		{"old", "build", "v0", "its build is v0, and the server's is v1"},
		{"stale", "template version", "def", "its template version is def, and the server's is abc"},
		{"bare", "Python", "", "it has no Python, and the server's is /usr/bin/python3 3.11"},
	} {
		w := r.hire(c.name, func(config *fleet.WorkerConfig) {
			config.Facts = maps.Clone(facts)
			if config.Facts[c.fact] = c.value; c.value == "" {
				delete(config.Facts, c.fact)
			}
		})
		r.await("it is refused", c.name, func(s fleet.Status) bool { return s.State == fleet.Refused && s.Reason == c.reason })
		sandboxtest.Eventually(t, "both have logged why", func() bool { return w.journal.has(c.reason) && r.journal.has(c.reason) })
	}
	if _, err := r.Grade(t.Context(), "sam", pool.Batch, echo("")); !errors.Is(err, remote.ErrNoWorker) || !errors.Is(err, pool.ErrBusy) || r.Room() != 0 {
		t.Errorf("got %v and room for %d, want no worker", err, r.Room())
	}
	r.hire("richer", func(config *fleet.WorkerConfig) {
		config.Facts = maps.Clone(facts)
		config.Facts["Rust"] = "1.80"
	})
	if r.pass("sam", pool.Batch, echo(""))(); len(r.Hosts(t.Context())) != 1 {
		t.Errorf("got the hosts %v, want the one that agrees", r.Hosts(t.Context()))
	}
}

// counting is a back end that counts its sandboxes, and can be broken.
type counting struct {
	vmm.Backend
	started atomic.Int64
	broken  atomic.Bool
}

func (c *counting) Start(ctx context.Context, spec vmm.Spec) (*vmm.Sandbox, error) {
	if c.broken.Load() {
		return nil, errors.New("the launcher is down")
	}
	c.started.Add(1)
	return c.Backend.Start(ctx, spec)
}

func (c *counting) under(t *testing.T) func(*fleet.WorkerConfig) {
	return func(config *fleet.WorkerConfig) {
		c.Backend = sandboxtest.Backend(t, config.Grader.Toolchains.Paths()...)
		config.Grader.Pool = pool.New(c, pool.Config{Log: config.Log})
		t.Cleanup(config.Grader.Pool.Close)
	}
}

func TestATicketThatIsDeliveredTwiceIsHonouredOnce(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{})
	tickets := must(r.bus.SubscribeSync("sparkler.jobs.batch"))
	var backend counting
	r.hire("one", func(config *fleet.WorkerConfig) {
		backend.under(t)(config)
		config.Slots = 3
	})
	wait := r.pass("sam", pool.Batch, echo("import time; time.sleep(0.2)"))
	ticket, js := must(tickets.NextMsg(time.Minute)), must(jetstream.New(r.bus.Conn))
	must(js.Publish(t.Context(), ticket.Subject, ticket.Data))
	wait()
	must(js.Publish(t.Context(), ticket.Subject, ticket.Data))
	stream := must(js.Stream(t.Context(), "sparkler_jobs"))
	sandboxtest.Eventually(t, "all three are spent", func() bool {
		state := must(stream.Info(t.Context())).State
		return state.LastSeq == 3 && state.Msgs == 0
	})
	if got := backend.started.Load(); got != 1 {
		t.Errorf("got %d sandboxes, want 1", got)
	}
}

func TestACutOffWorkersJobGoesToAnotherAndItsLateResultNowhere(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{Patience: 1500 * time.Millisecond})
	// Only the worker that is cut off would fail the program.
	slow := r.hire("slow", func(config *fleet.WorkerConfig) {
		config.Grader.Elsewhere = func(context.Context, string, pool.Priority, grader.Job) (grader.Result, error) {
			lease := must(config.Grader.Pool.Take(t.Context(), pool.Request{}))
			defer lease.Release()
			r.awaitState("slow", fleet.Lost)
			return grader.Result{Score: 0}, nil
		}
	})
	wait := r.pass("sam", pool.Batch, echo("import time; time.sleep(0.5)"))
	slow.awaitJob(t)
	release := slow.tap.Hold()
	defer release()
	other := r.hire("other", nil)
	other.awaitJob(t)
	r.awaitState("slow", fleet.Lost)
	release()
	wait()
	r.awaitState("slow", fleet.Ready)
}

func TestARestartOfNATSLosesNoJob(t *testing.T) {
	t.Parallel()
	cluster := bustest.Start(t, "127.0.0.1", true, nil)
	r := onCluster(t, cluster, fleet.Config{})
	w := r.hire("one", nil)
	running, queued := r.pass("sam", pool.Batch, echo("import time; time.sleep(0.3)")), r.pass("kim", pool.Batch, echo("import time; time.sleep(0.3)"))
	w.awaitJob(t)
	cluster.Stop()
	cluster.Resume()
	running()
	queued()
}

func TestOwnersTakeTurnsAndWatchedJobsWaitForNoSubmission(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{})
	var mu sync.Mutex
	var order []string
	gate, tickets := make(chan struct{}), must(r.bus.SubscribeSync("sparkler.jobs.batch"))
	r.hire("one", func(config *fleet.WorkerConfig) {
		config.Grader.Elsewhere = func(_ context.Context, owner string, priority pool.Priority, _ grader.Job) (grader.Result, error) {
			if priority == pool.Batch {
				<-gate
			}
			mu.Lock()
			defer mu.Unlock()
			order = append(order, owner)
			return grader.Result{Score: 100}, nil
		}
	})
	var waits []func()
	for range 4 {
		waits = append(waits, r.pass("flood", pool.Batch, echo("")))
	}
	seen := map[string]bool{}
	awaitTickets := func(n int) {
		for len(seen) < n {
			seen[string(must(tickets.NextMsg(time.Minute)).Data)] = true
		}
	}
	awaitTickets(2)
	waits = append(waits, r.pass("kim", pool.Batch, echo("")))
	awaitTickets(3)
	r.pass("watcher", pool.Check, echo(""))()
	close(gate)
	for _, wait := range waits {
		wait()
	}
	if want := []string{"watcher", "flood", "flood", "kim", "flood", "flood"}; !slices.Equal(order, want) {
		t.Errorf("got %v, want %v", order, want)
	}
}

func TestADrainedWorkerFinishesItsJobAndThenTheStandbyTakesOver(t *testing.T) {
	t.Parallel()
	config := gradertest.Config(t)
	var stoodIn atomic.Int64
	r := embedded(t, fleet.Config{Standby: &fleet.Standby{Pool: config.Pool, Grade: func(ctx context.Context, owner string, priority pool.Priority, job grader.Job) (grader.Result, error) {
		stoodIn.Add(1)
		return grader.New(config).Grade(ctx, owner, priority, job)
	}}})
	w := r.hire("one", nil)
	if r.Room() != 1 {
		t.Errorf("got room for %d, want the worker's one slot", r.Room())
	}
	wait := r.pass("sam", pool.Batch, echo("import time; time.sleep(0.8)"))
	w.awaitJob(t)
	if _, err := fleet.Ask(t.Context(), r.bus, "nobody"); !errors.Is(err, fleet.ErrUnknownWorker) {
		t.Errorf("got %v, want %v", err, fleet.ErrUnknownWorker)
	}
	if list, err := fleet.Ask(t.Context(), r.bus, "one"); err != nil || list[0].State != fleet.Draining {
		t.Errorf("got %+v, %v; want it draining", list, err)
	}
	wait()
	<-w.stopped
	r.awaitState("one", fleet.Stopped)
	if r.pass("sam", pool.Batch, echo(""))(); stoodIn.Load() != 1 || r.Room() != 2*config.Pool.Stats().Cores {
		t.Errorf("got %d jobs on the standby and room for %d, want the second job alone and two for each core", stoodIn.Load(), r.Room())
	}
}

func TestAWorkerWhoseSandboxesFailGivesItsJobBackUntilTheyWork(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{})
	var backend counting
	backend.broken.Store(true)
	r.hire("sick", backend.under(t))
	wait := r.pass("sam", pool.Batch, echo(""))
	r.await("it is faulty", "sick", func(s fleet.Status) bool {
		return s.State == fleet.Faulty && strings.Contains(s.Reason, "the launcher is down")
	})
	backend.broken.Store(false)
	wait()
}

func TestAWorkerThatCannotLendIsFaultyThoughItHasHadNoJob(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{Patience: 2 * time.Second})
	var backend counting
	backend.broken.Store(true)
	r.hire("sick", backend.under(t))
	if _, err := (&remote.Backend{Hosts: r.Hosts}).Start(t.Context(), vmm.Spec{}); err == nil {
		t.Error("got a sandbox from a broken back end")
	}
	r.awaitState("sick", fleet.Faulty)
}

func TestAQueueThatLosesItsConsumerIsMended(t *testing.T) {
	t.Parallel()
	r := embedded(t, fleet.Config{Patience: 2 * time.Second})
	if err := must(jetstream.New(r.bus.Conn)).DeleteConsumer(t.Context(), "sparkler_jobs", "batch"); err != nil {
		t.Fatal(err)
	}
	r.hire("one", nil)
	if r.pass("sam", pool.Batch, echo(""))(); !r.journal.has(`msg="a worker has the job" worker=one`) {
		t.Error("the server's log does not say which worker graded")
	}
}

func TestAClusterWithoutJetStreamIsRefusedAtTheStart(t *testing.T) {
	t.Parallel()
	cluster := bustest.Start(t, "127.0.0.1", false, func(options *server.Options) { options.JetStream = false })
	log := new(journal).log()
	b := must(bus.Cluster{URLs: bustest.URL(cluster.Address), PlainText: true}.Connect(log))
	defer b.Close()
	if _, err := fleet.Start(t.Context(), fleet.Config{Bus: b, Log: log}); err == nil || !strings.Contains(strings.ToLower(err.Error()), "jetstream") {
		t.Errorf("got %v, want JetStream named", err)
	}
}
