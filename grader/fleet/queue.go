package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"sparkler/vmm/remote/bus"
)

const (
	// ticketLife is longer than any job waits for a worker.
	ticketLife     = 2 * time.Minute
	maxTicketBytes = 8 << 20
)

// queue is the JetStream work queue of tickets. Losing it loses nothing: it is
// made anew, and whoever waits publishes their ticket again.
type queue struct {
	bus      *bus.Bus
	js       jetstream.JetStream
	patience time.Duration
	// prepared is the number of the connection on which the queue was last seen whole, or 0.
	prepared atomic.Uint64
	// doubted is when it was last checked for no reason but a wait.
	doubted atomic.Pointer[time.Time]
}

func (q *queue) connection() uint64 { return q.bus.Stats().Reconnects + 1 }

// prepare makes whatever is missing of the stream and its consumers.
func (q *queue) prepare(ctx context.Context) error {
	connection := q.connection()
	ctx, cancel := context.WithTimeout(ctx, q.patience)
	defer cancel()
	stream, err := q.js.Stream(ctx, streamName(q.bus))
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		stream, err = q.create(ctx)
	}
	for _, lane := range []string{watchedLane, batchLane} {
		if err == nil {
			_, err = stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
				Durable: lane, FilterSubject: q.bus.Subject(jobsSubject, lane), AckPolicy: jetstream.AckExplicitPolicy,
				AckWait: q.patience / 2, MaxWaiting: 4 * MaxWorkers,
			})
		}
	}
	if errors.Is(err, nats.ErrNoResponders) {
		err = errors.New("it has no JetStream; start it with --jetstream")
	}
	if err != nil {
		return fmt.Errorf("NATS cannot keep the queue of jobs: %w", err)
	}
	q.prepared.Store(connection)
	return nil
}

// create takes the best that the cluster allows: a queue that outlives one of its servers, and in memory.
func (q *queue) create(ctx context.Context) (stream jetstream.Stream, err error) {
	for _, replicas := range []int{3, 1} {
		for _, storage := range []jetstream.StorageType{jetstream.MemoryStorage, jetstream.FileStorage} {
			stream, err = q.js.CreateStream(ctx, jetstream.StreamConfig{
				Name: streamName(q.bus), Subjects: []string{q.bus.Subject(jobsSubject, "*")}, Retention: jetstream.WorkQueuePolicy,
				Storage: storage, Replicas: replicas, MaxAge: ticketLife, Duplicates: ticketLife / 2, MaxBytes: maxTicketBytes,
			})
			if _, refused := errors.AsType[*jetstream.APIError](err); !refused {
				return stream, err
			}
		}
	}
	return nil, err
}

// doubt has the queue checked, at most once in a span of patience, if a ticket has waited that long.
// A stream that has lost a consumer takes tickets without complaint, and no worker gets them.
func (q *queue) doubt(waitingSince time.Time) {
	now, last := time.Now(), q.doubted.Load()
	due := now.Sub(waitingSince) > q.patience && (last == nil || now.Sub(*last) > q.patience)
	if due && q.doubted.CompareAndSwap(last, &now) {
		q.prepared.Store(0)
	}
}

// publish adds a ticket, unless the queue has had it already.
func (q *queue) publish(ctx context.Context, lane, ticket string) error {
	if q.prepared.Load() != q.connection() {
		if err := q.prepare(ctx); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, q.patience/2)
	defer cancel()
	_, err := q.js.Publish(ctx, q.bus.Subject(jobsSubject, lane), []byte(ticket), jetstream.WithMsgID(ticket), jetstream.WithRetryAttempts(0))
	if err != nil && !errors.Is(err, context.Canceled) {
		q.prepared.Store(0)
	}
	return err
}
