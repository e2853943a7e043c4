package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"
)

// campusStudents take turns, which keeps each far below a person's rate limits.
const campusStudents = 1000

// campus is a server with signed-in students who use its API.
type campus struct {
	*Server
	students []*browser
	turn     atomic.Int64
}

// onCampus calls use with a new server, and removes that.
func onCampus(ctx context.Context, program Program, options serverOptions, use func(*campus) error) (err error) {
	options.metered = true
	server, err := newServer(ctx, program, options)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.remove()) }()
	people, err := server.enrol(ctx, campusStudents, slug)
	if err != nil {
		return fmt.Errorf("enrol the students: %w", err)
	}
	c, client := &campus{Server: server}, keptAlive()
	defer client.CloseIdleConnections()
	for _, session := range people.students {
		b := newBrowser(server.host, session.Token)
		b.client = client
		c.students = append(c.students, b)
	}
	return use(c)
}

// keptAlive returns a client that opens no connection twice. It uses no proxy.
func keptAlive() *http.Client {
	client := newClient()
	client.Transport = &http.Transport{MaxIdleConnsPerHost: campusStudents}
	return client
}

func (c *campus) nextStudent() *browser { return c.students[int(c.turn.Add(1))%len(c.students)] }

// submitRight has the next student hand in a right program, and waits for its full marks.
func (c *campus) submitRight(ctx context.Context, l language, code string, _ []test) (time.Duration, error) {
	began, e := time.Now(), sumExercise(l)
	r, err := c.nextStudent().grade(ctx, e, code)
	if err != nil {
		return 0, err
	}
	return time.Since(began), r.check(e, testsEach)
}

// together calls do from so many goroutines, again and again with the count of the
// calls before, while more allows that count. The first error stops them all.
func together(ctx context.Context, goroutines int, more func(i int) bool, do func(ctx context.Context, i int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var calls atomic.Int64
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			for ctx.Err() == nil {
				i := int(calls.Add(1) - 1)
				if !more(i) {
					return
				}
				if err := do(ctx, i); err != nil {
					fail(err)
				}
			}
		})
	}
	all.Wait()
	return context.Cause(ctx)
}

func upTo(n int) func(int) bool { return func(i int) bool { return i < n } }

// meanwhile runs the task until the returned function is called, which gives the task's error if it failed before.
func meanwhile(ctx context.Context, task func(context.Context) error) (stop func() error) {
	ctx, cancel := context.WithCancel(ctx)
	failed := make(chan error, 1)
	go func() {
		err := task(ctx)
		if ctx.Err() != nil {
			err = nil
		}
		failed <- err
	}()
	return sync.OnceValue(func() error {
		cancel()
		return <-failed
	})
}
