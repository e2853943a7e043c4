package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
)

const (
	// maxWait bounds a job's wait for a worker with room, as a pool does for a sandbox.
	maxWait = 30 * time.Second
	// maxTries is how many workers in a row may drop a job before the caller hears of it.
	maxTries = 3
)

// taker is a worker that has claimed a job.
type taker struct {
	name string
	link *remote.Link
}

// turn lets one job of an owner's be in a lane at a time. Their next joins at
// the end, so owners take turns however many jobs each has.
type turn struct {
	held    chan struct{}
	waiting int
}

// Grade is grader.Grader.Grade on a worker. However workers or NATS fail, the error is a pool.ErrBusy.
func (f *Fleet) Grade(ctx context.Context, owner string, priority pool.Priority, job grader.Job) (result grader.Result, err error) {
	o := order{Job: &job, Owner: owner, Priority: priority, Defaults: f.config.Defaults}
	for range maxTries {
		var worker taker
		worker, err = f.offer(ctx, owner, laneOf(priority))
		if errors.Is(err, remote.ErrNoWorker) && f.config.Standby != nil {
			return f.config.Standby.Grade(ctx, owner, priority, job)
		}
		if err != nil {
			return grader.Result{}, err
		}
		f.config.Log.InfoContext(ctx, "a worker has the job", "worker", worker.name)
		if result, err = worker.grade(ctx, o); !errors.Is(err, errUnable) {
			return result, err
		}
		f.config.Log.WarnContext(ctx, "a job is taken back from a worker", "worker", worker.name, "error", err)
	}
	return grader.Result{}, fmt.Errorf("%w: %w", pool.ErrBusy, err)
}

func (t taker) grade(ctx context.Context, o order) (grader.Result, error) {
	defer t.link.Close()
	defer context.AfterFunc(ctx, func() { _ = t.link.Close() })()
	var got outcome
	err := remote.Send(t.link, o)
	if err == nil {
		err = remote.Receive(t.link, &got)
	}
	switch {
	case err == nil:
		return got.Result, got.err(t.name)
	case ctx.Err() != nil:
		return grader.Result{}, ctx.Err()
	case errors.Is(err, remote.ErrUnfit):
		return grader.Result{}, fmt.Errorf("the job: %w", err)
	}
	return grader.Result{}, fmt.Errorf("%w: %w", errUnable, err)
}

// offer keeps a ticket in a lane until a worker claims it.
func (f *Fleet) offer(ctx context.Context, owner, lane string) (taker, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, vmm.Scale(maxWait), pool.ErrBusy)
	defer cancel()
	leave, err := f.awaitTurn(ctx, [2]string{lane, owner})
	if err != nil {
		return taker{}, err
	}
	defer leave()
	ticket, claimed := rand.Text(), make(chan taker, 1)
	f.mu.Lock()
	f.offers[ticket] = claimed
	f.mu.Unlock()

	ticker := time.NewTicker(f.config.Patience / 10)
	defer ticker.Stop()
	began := time.Now()
	for offered := began; err == nil; {
		if f.AnyReady() {
			f.queue.doubt(began)
			failure := f.queue.publish(ctx, lane, ticket)
			if failure == nil {
				offered = time.Now()
			} else if ctx.Err() == nil && time.Since(offered) > f.config.Patience {
				f.config.Log.ErrorContext(ctx, "cannot queue a job", "error", failure)
				err = remote.ErrNoWorker
			}
		} else if !f.worthWaiting() {
			err = remote.ErrNoWorker
		}
		if err == nil {
			select {
			case worker := <-claimed:
				return worker, nil
			case <-ticker.C:
			case <-ctx.Done():
				err = context.Cause(ctx)
			}
		}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	delete(f.offers, ticket)
	select {
	case worker := <-claimed:
		return worker, nil
	default:
		return taker{}, err
	}
}

func (f *Fleet) awaitTurn(ctx context.Context, key [2]string) (leave func(), err error) {
	f.mu.Lock()
	t := f.turns[key]
	if t == nil {
		t = &turn{held: make(chan struct{}, 1)}
		f.turns[key] = t
	}
	t.waiting++
	f.mu.Unlock()
	forget := func() {
		f.mu.Lock()
		defer f.mu.Unlock()
		if t.waiting--; t.waiting == 0 {
			delete(f.turns, key)
		}
	}
	select {
	case t.held <- struct{}{}:
		return func() { <-t.held; forget() }, nil
	case <-ctx.Done():
		forget()
		return nil, context.Cause(ctx)
	}
}

// serveClaim gives a ticket's job to the first ready worker that asks.
func (f *Fleet) serveClaim(link *remote.Link) {
	var c claim
	if remote.ReceiveNote(link, &c) != nil {
		return
	}
	f.mu.Lock()
	m, claimed := f.members[c.Worker], f.offers[c.Ticket]
	granted := claimed != nil && m != nil && m.State == Ready
	if granted {
		delete(f.offers, c.Ticket)
		claimed <- taker{m.Name, link}
	}
	f.mu.Unlock()
	if granted {
		<-link.Done()
		return
	}
	_ = remote.Send(link, order{Later: claimed != nil}) // the ticket is then delivered again
}
