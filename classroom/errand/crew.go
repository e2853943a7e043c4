package errand

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/grader"
	"sparkler/vmm"
	"sparkler/vmm/pool"
)

var (
	errStopping = classroom.Errorf(classroom.Unavailable, "The server stopped before this was done. Try again.")
	errStopped  = classroom.Errorf(classroom.Conflict, "You stopped this before it was done.")
)

// Crew owns work that outlasts the request which began it.
type Crew struct {
	log  *slog.Logger
	life context.Context
	stop context.CancelCauseFunc
	// mu keeps Go from adding to working once Close waits for it.
	mu      sync.Mutex
	working sync.WaitGroup
}

// NewCrew returns a Crew that takes work until Close.
func NewCrew(log *slog.Logger) *Crew {
	life, stop := context.WithCancelCause(context.Background())
	return &Crew{log: log, life: life, stop: stop}
}

// Close stops all work, and waits for it.
func (c *Crew) Close() {
	c.mu.Lock()
	c.stop(errStopping)
	c.mu.Unlock()
	c.working.Wait()
}

// Go starts work, which has patience to finish, and returns what stops it. Then end
// is called once, with a sentence for whoever asked if the work failed.
func (c *Crew) Go(patience time.Duration, work func(context.Context) error, end func(failure string)) (stop func(), err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return nil, errStopping
	}
	ctx, cancel := context.WithCancelCause(c.life)
	c.working.Go(func() {
		defer cancel(nil)
		late := classroom.Errorf(classroom.Unavailable, "The model was too slow: this was not done within %.0f minutes.", patience.Minutes())
		ctx, release := context.WithTimeoutCause(ctx, vmm.Scale(patience), late)
		defer release()
		err := guarded(ctx, work)
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		end(c.explain(err))
	})
	return func() { cancel(errStopped) }, nil
}

// guarded keeps a panic over what a model wrote from ending the server, as the door does for a request.
func guarded(ctx context.Context, work func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return work(ctx)
}

func (c *Crew) explain(err error) string {
	if err == nil {
		return ""
	}
	if known, ok := errors.AsType[*classroom.Error](err); ok {
		return known.Message
	}
	if input, ok := errors.AsType[grader.InputError](err); ok {
		return fmt.Sprintf("The code could not be run: %v.", input)
	}
	if errors.Is(err, pool.ErrBusy) {
		return "Every sandbox is in use. Try again in a moment."
	}
	c.log.Error("work for the assistant failed", "error", err)
	return "Something went wrong in the server. It is not your fault; try again."
}
