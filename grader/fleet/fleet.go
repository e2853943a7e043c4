package fleet

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
	"sparkler/vmm/remote/bus"
	"sparkler/vmm/rootfs"
)

// lookAgain is the wait between looks at something in memory.
const lookAgain = 20 * time.Millisecond

// Config is what a Fleet needs. The caller keeps and closes the parts.
type Config struct {
	Bus      *bus.Bus
	Facts    Facts
	Defaults Defaults
	// Roots has the custom templates, which workers copy. It may be nil.
	Roots *rootfs.Store
	// Standby, unless nil, does the work while no worker can.
	Standby *Standby
	// Patience is DefaultPatience if zero.
	Patience time.Duration
	Log      *slog.Logger
}

// Standby is the server's own means of running code.
type Standby struct {
	Grade  grader.GradeFunc
	Pool   *pool.Pool
	Lender *remote.Lender
}

// Fleet is a server's workers. Its methods are safe for concurrent use.
type Fleet struct {
	config Config
	queue  *queue
	stop   context.CancelFunc
	tasks  sync.WaitGroup
	undo   []func()

	mu      sync.Mutex
	members map[string]*member // by id
	// lastReady is when a worker last was, or else when the server started.
	lastReady time.Time
	// offers has the jobs that wait for a worker, by ticket.
	offers map[string]chan taker
	// turns has the owners who have a ticket in a lane.
	turns map[[2]string]*turn
}

// Start begins to hear workers. It fails if NATS is there but will not keep the queue.
func Start(ctx context.Context, config Config) (_ *Fleet, err error) {
	config.Patience = cmp.Or(config.Patience, DefaultPatience)
	f := &Fleet{config: config, lastReady: time.Now(), members: map[string]*member{}, offers: map[string]chan taker{}, turns: map[[2]string]*turn{}}
	b := config.Bus
	js, err := jetstream.New(b.Conn)
	if err != nil {
		return nil, err
	}
	f.queue = &queue{bus: b, js: js, patience: config.Patience}
	if b.IsConnected() {
		if err := f.queue.prepare(ctx); err != nil {
			return nil, err
		}
	}
	life, stop := context.WithCancel(context.Background())
	f.stop = stop
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	for subject, handle := range map[string]nats.MsgHandler{reportSubject: f.hear, controlSubject: f.control} {
		sub, err := b.Subscribe(b.Subject(subject), handle)
		if err != nil {
			return nil, err
		}
		f.undo = append(f.undo, func() { _ = sub.Unsubscribe() })
	}
	sendTemplate := func(link *remote.Link) { remote.SendTemplate(link, config.Roots) }
	for subject, serve := range map[string]func(*remote.Link){claimSubject: f.serveClaim, templateSubject: sendTemplate} {
		stopListening, err := remote.Listen(b.Conn, b.Subject(subject), serve)
		if err != nil {
			return nil, err
		}
		f.undo = append(f.undo, stopListening)
	}
	f.tasks.Go(func() {
		for sleep(life, config.Patience/10) {
			f.callRoll()
		}
	})
	return f, nil
}

// Close stops hearing workers, which drop the jobs that they have.
func (f *Fleet) Close() {
	f.stop()
	f.tasks.Wait()
	for _, undo := range f.undo {
		undo()
	}
}

// Room is how many submissions to grade at once. Any more would wait in NATS,
// where students cannot be made to take turns.
func (f *Fleet) Room() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	var slots, finishing int
	for _, m := range f.members {
		switch m.State {
		case Ready:
			slots += m.Slots
		case Draining:
			finishing += m.Jobs
		}
	}
	if slots == 0 && f.config.Standby != nil {
		slots = SlotsPerCore * f.config.Standby.Pool.Stats().Cores
	}
	if slots == 0 {
		return 0
	}
	return slots + finishing
}

// Hosts is for a remote.Backend: the ready workers, least busy first, and then the standby.
func (f *Fleet) Hosts(ctx context.Context) []remote.Host {
	for !f.AnyReady() && f.worthWaiting() && sleep(ctx, lookAgain) {
		continue
	}
	var hosts []remote.Host
	for _, m := range f.leastBusy() {
		hosts = append(hosts, remote.Host{Name: m.Name, Dial: func(ctx context.Context) (io.ReadWriteCloser, error) {
			return remote.Dial(ctx, f.config.Bus.Conn, f.config.Bus.Subject(lendSubject, m.id), f.config.Patience)
		}})
	}
	if f.config.Standby != nil {
		hosts = append(hosts, f.config.Standby.Lender.Nearby("the server"))
	}
	return hosts
}

// AwaitWorker returns once a worker is ready.
func (f *Fleet) AwaitWorker(ctx context.Context) error {
	for !f.AnyReady() {
		if !sleep(ctx, lookAgain) {
			return errors.Join(remote.ErrNoWorker, ctx.Err())
		}
	}
	return nil
}

// sleep reports whether ctx outlasted the wait.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
