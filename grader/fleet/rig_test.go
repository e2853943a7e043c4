package fleet_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/grader/gradertest"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/remote/bus/bustest"
	"sparkler/vmm/sandboxtest"
)

var facts = fleet.Facts{"build": "v1", "template version": "abc", "Python": "/usr/bin/python3 3.11"}

// journal is a log that a test can read.
type journal struct {
	mu   sync.Mutex
	text strings.Builder
}

func (j *journal) Write(p []byte) (int, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.text.Write(p)
}

func (j *journal) has(text string) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return strings.Contains(j.text.String(), text)
}

func (j *journal) log() *slog.Logger { return slog.New(slog.NewTextHandler(j, nil)) }

// rig is a fleet on a real NATS.
type rig struct {
	*fleet.Fleet
	t       *testing.T
	bus     *bus.Bus
	address string
	join    func(address string) (*bus.Bus, error)
	journal journal
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func embedded(t *testing.T, config fleet.Config) *rig {
	t.Helper()
	r, data := &rig{t: t}, t.TempDir()
	var err error
	if r.bus, r.address, err = bus.Embed("127.0.0.1:0", data, r.journal.log()); err != nil {
		t.Fatal(err)
	}
	secret := must(os.ReadFile(filepath.Join(data, bus.SecretName)))
	r.join = func(address string) (*bus.Bus, error) { return bus.Join(address, string(secret), r.journal.log()) }
	return r.start(config)
}

func onCluster(t *testing.T, cluster *bustest.Cluster, config fleet.Config) *rig {
	t.Helper()
	r := &rig{t: t, address: cluster.Address}
	r.join = func(address string) (*bus.Bus, error) {
		return bus.Cluster{URLs: bustest.URL(address), CA: cluster.CA, PlainText: cluster.CA == "", Prefix: "school"}.Connect(r.journal.log())
	}
	r.bus = must(r.join(r.address))
	return r.start(config)
}

func (r *rig) start(config fleet.Config) *rig {
	r.t.Cleanup(r.bus.Close)
	config.Bus, config.Facts, config.Log = r.bus, facts, r.journal.log()
	if config.Patience == 0 {
		config.Patience = 4 * time.Second
	}
	r.Fleet = must(fleet.Start(r.t.Context(), config))
	r.t.Cleanup(r.Close)
	return r
}

// worker is a fleet.Worker with real sandboxes, behind a tap.
type worker struct {
	*fleet.Worker
	tap     *bustest.Tap
	pool    *pool.Pool
	journal journal
	stopped chan struct{}
}

// hire returns once the server has heard of the worker. change may be nil.
func (r *rig) hire(name string, change func(*fleet.WorkerConfig)) *worker {
	r.t.Helper()
	w := &worker{tap: bustest.NewTap(r.t, r.address), stopped: make(chan struct{})}
	config := fleet.WorkerConfig{
		Bus: must(r.join(w.tap.Address)), Name: name, Facts: facts, Grader: gradertest.Config(r.t), Slots: 1, DrainTime: time.Minute, Log: w.journal.log(),
	}
	r.t.Cleanup(config.Bus.Close)
	config.Grader.Sessions.Close()
	if change != nil {
		change(&config)
	}
	w.Worker, w.pool = must(fleet.NewWorker(config)), config.Grader.Pool
	go func() {
		defer close(w.stopped)
		if err := w.Run(r.t.Context()); err != nil {
			r.t.Error(err)
		}
	}()
	r.t.Cleanup(func() { <-w.stopped })
	r.await("the worker has reported", name, func(fleet.Status) bool { return true })
	return w
}

func (r *rig) await(what, name string, is func(fleet.Status) bool) {
	r.t.Helper()
	sandboxtest.Eventually(r.t, what, func() bool {
		return slices.ContainsFunc(r.Workers(), func(s fleet.Status) bool { return s.Name == name && is(s) })
	})
}

func (r *rig) awaitState(name string, want fleet.State) {
	r.t.Helper()
	r.await(fmt.Sprint(name, " is ", want), name, func(s fleet.Status) bool { return s.State == want })
}

func (w *worker) awaitJob(t *testing.T) {
	t.Helper()
	sandboxtest.Eventually(t, "the worker has a job", func() bool { return w.pool.Stats().InUse > 0 })
}

// echo is a job whose program passes after it has run code.
func echo(code string) grader.Job {
	return grader.Job{
		Program: grader.Program{Language: "python", Files: []exercises.File{{Name: "main.py", Content: code + "\nprint(input())"}}},
		Tests:   []exercises.Test{{Name: "Only", Input: "hi", ExpectedOutput: "hi", Points: 1}},
	}
}

// pass grades a job that must pass in the background, and returns a way to wait for that.
func (r *rig) pass(owner string, priority pool.Priority, job grader.Job) (wait func()) {
	var grading sync.WaitGroup
	grading.Go(func() {
		if result, err := r.Grade(context.Background(), owner, priority, job); err != nil || result.Score != 100 {
			r.t.Errorf("got %+v, %v; want a score of 100", result, err)
		}
	})
	r.t.Cleanup(grading.Wait)
	return grading.Wait
}
