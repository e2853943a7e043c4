package fleet

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
)

const (
	// SlotsPerCore keeps a core busy while another job waits for a sandbox or the network.
	SlotsPerCore = 2
	// MaxSlots is the most that one worker may have.
	MaxSlots = 1024
	// watchedPerSlot is generous, since the pool has those jobs share the cores test by test.
	watchedPerSlot = 4
	// callAgain is the wait between reports while the server does not answer.
	callAgain = 200 * time.Millisecond
	// examineEvery is how often a faulty worker tries its sandboxes.
	examineEvery = time.Second
)

// WorkerConfig is what a Worker needs. The caller keeps and closes the parts.
type WorkerConfig struct {
	Bus   *bus.Bus
	Name  string
	Facts Facts
	// Weaknesses are those of its isolation, for the server to show.
	Weaknesses []string
	// Grader has the worker's pool. Its limits give way to the server's.
	Grader grader.Config
	// Slots is how many submissions it grades at once. The default is SlotsPerCore for each core.
	Slots int
	// DrainTime is how long it may take to finish what it has.
	DrainTime time.Duration
	Log       *slog.Logger
}

// Worker grades jobs and lends sandboxes for one server.
type Worker struct {
	config WorkerConfig
	id     string
	js     jetstream.JetStream
	lender *remote.Lender
	// draining ends when no more work is to be taken.
	draining context.Context
	drain    context.CancelFunc

	mu       sync.Mutex
	accepted bool
	patience time.Duration
	said     string // the last word on the server's answer
	fault    string
	jobs     int
	grader   *grader.Grader
	defaults Defaults // those that grader was made with
}

// CheckName refuses a name that a worker cannot have.
func CheckName(name string) error {
	if !namePattern.MatchString(name) {
		return fmt.Errorf("a worker's name is 1 to 64 letters, digits, dots, dashes or underscores, not %.80q", name)
	}
	return nil
}

// NewWorker returns a Worker that does nothing until Run.
func NewWorker(config WorkerConfig) (*Worker, error) {
	if config.Slots == 0 {
		config.Slots = SlotsPerCore * config.Grader.Pool.Stats().Cores
	}
	js, err := jetstream.New(config.Bus.Conn)
	w := &Worker{config: config, id: rand.Text(), js: js, patience: DefaultPatience}
	w.draining, w.drain = context.WithCancel(context.Background())
	return w, errors.Join(err, CheckName(config.Name))
}

// Drain makes Run return once the worker has finished what it has.
func (w *Worker) Drain() { w.drain() }

// Run works until the worker is drained, here or by the server. If ctx ends it
// stops at once, and the server gives its jobs to others.
func (w *Worker) Run(ctx context.Context) error {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	defer context.AfterFunc(ctx, w.drain)()
	b := w.config.Bus
	w.lender = remote.NewLender(w.config.Grader.Pool)
	stopLending, err := remote.Listen(b.Conn, b.Subject(lendSubject, w.id), func(link *remote.Link) {
		if failed := w.lender.Lend(link); failed {
			w.examine(ctx)
		}
	})
	if err != nil {
		w.lender.Close()
		return err
	}
	var working, tending sync.WaitGroup
	tending.Go(func() {
		for sleep(ctx, w.report(ctx, false)) {
			continue
		}
	})
	tending.Go(func() { w.convalesce(ctx) })
	working.Go(func() { w.pull(ctx, batchLane, w.config.Slots) })
	working.Go(func() { w.pull(ctx, watchedLane, watchedPerSlot*w.config.Slots) })

	<-w.draining.Done()
	w.config.Log.Info("draining: no new work is taken", "within", w.config.DrainTime)
	defer time.AfterFunc(w.config.DrainTime, abort).Stop()
	w.lender.Drain(ctx)
	working.Wait()
	abort()
	w.lender.Close()
	stopLending()
	tending.Wait()
	w.report(context.WithoutCancel(ctx), true)
	w.config.Log.Info("stopped")
	return nil
}

// report tells the server how the worker is, and returns when to do so again.
func (w *Worker) report(ctx context.Context, stopped bool) (next time.Duration) {
	b, stats := w.config.Bus, w.config.Grader.Pool.Stats()
	w.mu.Lock()
	patience := w.patience
	text, _ := json.Marshal(report{
		ID: w.id, Name: w.config.Name, Facts: w.config.Facts, Weaknesses: w.config.Weaknesses,
		Fault: w.fault, Draining: w.draining.Err() != nil, Stopped: stopped,
		Load: Load{Jobs: w.jobs, Slots: w.config.Slots, Sandboxes: w.lender.Lent(), Waiting: stats.Waiting, Memory: stats.Memory, Budget: stats.Budget},
	})
	w.mu.Unlock()
	patient, cancel := context.WithTimeout(ctx, patience/2)
	defer cancel()
	var a answer
	heard := false
	if b.IsConnected() {
		message, err := b.RequestWithContext(patient, b.Subject(reportSubject), text)
		heard = err == nil && json.Unmarshal(message.Data, &a) == nil && a.Patience > 0
	}
	if stopped || ctx.Err() != nil {
		return 0
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.accepted = heard && a.Objection == ""
	switch {
	case !heard:
		w.say(slog.LevelWarn, "waiting for the server", "")
		return callAgain
	case a.Objection != "":
		w.say(slog.LevelError, "the server gives this worker no work", a.Objection)
	default:
		w.say(slog.LevelInfo, "working for the server", "")
	}
	if w.patience = a.Patience; a.Drain {
		w.drain()
	}
	return a.Patience / 10
}

// say logs a change alone.
func (w *Worker) say(level slog.Level, what, reason string) {
	if w.said == what+reason {
		return
	}
	w.said = what + reason
	details := []any{"worker", w.config.Name}
	if reason != "" {
		details = append(details, "reason", reason)
	}
	w.config.Log.Log(context.Background(), level, what, details...)
}

// examine reports whether sandboxes work here. If not, the worker takes no job
// until they do: it would fail each one faster than the others can grade it.
func (w *Worker) examine(ctx context.Context) (healthy bool) {
	lease, err := w.config.Grader.Pool.Take(ctx, pool.Request{Owner: "examination", Priority: pool.Run})
	if err == nil {
		_, err = lease.Run(ctx, vmm.Command{Args: []string{"true"}, Last: true}, nil)
		lease.Release()
	}
	if errors.Is(err, pool.ErrBusy) || ctx.Err() != nil {
		return false
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	switch {
	case err != nil && w.fault == "":
		w.fault = "its sandboxes do not work: " + err.Error()
		w.config.Log.Error("no job is taken until sandboxes work again", "error", err)
	case err == nil && w.fault != "":
		w.fault = ""
		w.config.Log.Info("sandboxes work again")
	}
	return err == nil
}

func (w *Worker) convalesce(ctx context.Context) {
	for sleep(ctx, examineEvery) {
		w.mu.Lock()
		faulty := w.fault != ""
		w.mu.Unlock()
		if faulty {
			w.examine(ctx)
		}
	}
}
