package lti

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
	"sparkler/classroom/throttle"
)

const (
	lookEvery = time.Second
	// A round sends a platform at most maxPerRound scores, and begins none after maxRoundTime.
	maxPerRound  = 500
	maxRoundTime = 10 * time.Second
	// The pause after a failure doubles from the first to the longest. There is no last try.
	firstPause, longestPause = 5 * time.Second, 15 * time.Minute
	// An instructor's syncs have a rate, since each makes calls.
	syncBurst, syncEvery = 10, 30 * time.Second
)

// Score is a grade on its way to an LMS.
type Score struct {
	ColumnURL, Subject string
	// A Maximum of 0 takes the grade back.
	Given, Maximum float64
	SubmittedAt    time.Time
	// Repeat says that the LMS has had a score for the same work.
	Repeat bool
}

// Column is a column that an LMS keeps for this server.
type Column struct {
	URL    string
	Target Target
}

// Setback is a call that failed, in words for an instructor.
type Setback struct {
	Reason string
	// General says that the platform's other calls would fail too.
	General bool
	// Wait is how long the platform asked to be left alone.
	Wait time.Duration
}

// Error returns the reason.
func (s *Setback) Error() string { return s.Reason }

// Calls are a platform's services. What goes wrong on its side is a *Setback.
type Calls struct {
	Send func(ctx context.Context, p Platform, score Score) error
	// Roster lists a course's active members.
	Roster  func(ctx context.Context, p Platform, url string) ([]User, error)
	Columns func(ctx context.Context, p Platform, url string) ([]Column, error)
}

// Outbox sends grades and reads rosters. All that it has to do is in the database.
type Outbox struct {
	*Store
	calls Calls
	log   *slog.Logger
	syncs *throttle.Throttle
	// round is held while scores are settled and sent, so that none changes on its way.
	round   sync.Mutex
	stop    context.CancelFunc
	workers sync.WaitGroup
}

// Start starts the outbox. Close stops it.
func (s *Store) Start(calls Calls, log *slog.Logger) *Outbox {
	ctx, stop := context.WithCancel(context.Background())
	o := &Outbox{Store: s, calls: calls, log: log, stop: stop, syncs: throttle.New(s.db.Clock(), "syncs", syncBurst, syncEvery)}
	o.workers.Go(func() { o.repeat(ctx, o.Flush) })
	o.workers.Go(func() { o.repeat(ctx, o.SyncDue) })
	return o
}

// Close stops the outbox and waits. A score that was on its way is sent again after the next start.
func (o *Outbox) Close() {
	o.stop()
	o.workers.Wait()
}

func (o *Outbox) repeat(ctx context.Context, job func(context.Context) error) {
	for pause := lookEvery; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		pause = lookEvery
		if err := job(ctx); err != nil && ctx.Err() == nil {
			o.log.Error("the LMS outbox failed", "error", err)
			pause = firstPause
		}
	}
}

// Flush is one round: it works out the grades that may have changed, and sends those that are due.
func (o *Outbox) Flush(ctx context.Context) error {
	o.round.Lock()
	defer o.round.Unlock()
	q := query.New(o.db)
	columns, err := q.ListUnsettled(ctx, o.now())
	for _, column := range columns {
		err = errors.Join(err, o.settle(ctx, column))
	}
	platforms, listErr := q.ListPlatforms(ctx)
	failures := make([]error, len(platforms))
	var senders sync.WaitGroup
	for i, row := range platforms {
		senders.Go(func() { failures[i] = o.deliver(ctx, platformOf(row)) })
	}
	senders.Wait()
	return errors.Join(append(failures, err, listErr)...)
}

func (o *Outbox) deliver(ctx context.Context, p Platform) error {
	due, err := query.New(o.db).ListDue(ctx, query.ListDueParams{PlatformID: p.ID, Now: o.now(), Most: maxPerRound})
	if err != nil {
		return err
	}
	began := time.Now()
	for i, row := range due {
		if time.Since(began) > maxRoundTime {
			break
		}
		err := o.calls.Send(ctx, p, Score{
			ColumnURL: row.Url, Subject: row.Subject, Given: row.Given, Maximum: row.Maximum,
			SubmittedAt: time.UnixMilli(row.SubmittedAt), Repeat: row.SentFor == row.SubmittedAt,
		})
		setback, failed := errors.AsType[*Setback](err)
		switch {
		case failed && setback.General:
			return o.postpone(ctx, due[i:], setback)
		case failed:
			err = o.postpone(ctx, due[i:i+1], setback)
		case err == nil:
			err = o.db.Write(ctx, func(tx *db.Tx) error {
				return query.New(tx).MarkSent(ctx, query.MarkSentParams{ColumnID: row.ColumnID, UserID: row.UserID, Now: o.now()})
			})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// postpone puts off rows of which the first was tried.
func (o *Outbox) postpone(ctx context.Context, rows []query.ListDueRow, setback *Setback) error {
	return o.db.Write(ctx, func(tx *db.Tx) error {
		now := o.now()
		for i, row := range rows {
			pause := min(longestPause, max(setback.Wait, firstPause<<min(row.Failures, 10)))
			failed := query.MarkFailedParams{ColumnID: row.ColumnID, UserID: row.UserID, Problem: setback.Reason, RetryAt: now + pause.Milliseconds()}
			if i == 0 {
				failed.TriedAt = now
			}
			if err := query.New(tx).MarkFailed(ctx, failed); err != nil {
				return err
			}
		}
		return nil
	})
}
