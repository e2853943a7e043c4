package fleet

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"sparkler/grader"
	"sparkler/vmm/remote"
)

// pullFor is how long one request for a ticket waits. A restart of NATS forgets the request, so it is short.
const pullFor = 2 * time.Second

// pull takes a ticket from a lane whenever a slot is free, until the worker is draining and its jobs are done.
func (w *Worker) pull(ctx context.Context, lane string, slots int) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	taken := make(chan struct{}, slots)
	var consumer jetstream.Consumer
	for w.draining.Err() == nil {
		select {
		case taken <- struct{}{}:
		case <-w.draining.Done():
			return
		}
		var ticket jetstream.Msg
		if ticket, consumer = w.next(lane, consumer); ticket == nil {
			<-taken
			continue
		}
		jobs.Go(func() {
			defer func() { <-taken }()
			w.serve(ctx, ticket)
		})
	}
}

// next returns a ticket if one comes soon, and the consumer to ask next time if it still works.
func (w *Worker) next(lane string, consumer jetstream.Consumer) (ticket jetstream.Msg, _ jetstream.Consumer) {
	if willing, _ := w.willing(); !willing {
		sleep(w.draining, lookAgain)
		return nil, consumer
	}
	ctx, cancel := context.WithTimeout(w.draining, pullFor)
	defer cancel()
	var err error
	if consumer == nil {
		consumer, err = w.js.Consumer(ctx, streamName(w.config.Bus), lane)
	}
	if err == nil {
		ticket, err = consumer.Next(jetstream.FetchContext(ctx))
	}
	if err != nil && !errors.Is(err, nats.ErrTimeout) {
		// The server makes the queue anew when it next has a job.
		sleep(ctx, callAgain)
		return nil, nil
	}
	return ticket, consumer
}

func (w *Worker) willing() (_ bool, patience time.Duration) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.accepted && w.fault == "" && w.draining.Err() == nil, w.patience
}

// serve claims a ticket's job and grades it. An acknowledgement that is lost does no harm: the ticket comes again, and is spent.
func (w *Worker) serve(ctx context.Context, ticket jetstream.Msg) {
	willing, patience := w.willing()
	if !willing {
		_ = ticket.Nak()
		return
	}
	link, err := remote.Dial(ctx, w.config.Bus.Conn, w.config.Bus.Subject(claimSubject), patience)
	if err != nil {
		_ = ticket.NakWithDelay(callAgain)
		return
	}
	defer link.Close()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-link.Done():
			cancel()
		case <-ctx.Done():
			_ = link.Close()
		}
	}()
	var o order
	if err = remote.Send(link, claim{w.id, string(ticket.Data())}); err == nil {
		err = remote.Receive(link, &o)
	}
	if err != nil || o.Later {
		_ = ticket.NakWithDelay(callAgain)
		return
	}
	// From here on the link tells the server whether the job is in hand.
	if _ = ticket.Ack(); o.Job == nil {
		return
	}
	done := outcomeOf(w.grade(ctx, o))
	if ctx.Err() != nil {
		return
	}
	if done.Kind == failedKind && !w.examine(ctx) {
		done.Kind = unableKind
	}
	if err := remote.Send(link, done); errors.Is(err, remote.ErrUnfit) {
		_ = remote.Send(link, outcome{Kind: failedKind, Error: "the result: " + err.Error()})
	}
}

func (w *Worker) grade(ctx context.Context, o order) (_ grader.Result, err error) {
	w.mu.Lock()
	if w.jobs++; w.grader == nil || w.defaults != o.Defaults {
		config := w.config.Grader
		config.Limits, config.TestTime = o.Defaults.Limits, o.Defaults.TestTime
		w.grader, w.defaults = grader.New(config), o.Defaults
	}
	g := w.grader
	w.mu.Unlock()
	defer func() {
		// The job would go on to end every other worker in turn.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic while grading: %v", cause)
		}
		w.mu.Lock()
		defer w.mu.Unlock()
		w.jobs--
	}()
	return g.Grade(ctx, o.Owner, o.Priority, *o.Job)
}
