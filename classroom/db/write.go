package db

import (
	"context"
	"database/sql"
	"fmt"
	"runtime/debug"
	"time"

	"sparkler/classroom"
)

// maxBatch bounds the writes that share a commit, and so the first one's wait.
const maxBatch = 256

// busyGap is the least time from one shared commit to the next. Without it a
// fast disk is kept busy, and a core with it, by commits of two or three writes.
const busyGap = 5 * time.Millisecond

var errClosed = classroom.Errorf(classroom.Unavailable, "The server is stopping. Try again in a moment.")

type write struct {
	change func(*Tx) error
	err    error
	done   chan struct{}
}

// Write runs change on the one writer, and returns nil only once its work is on
// disk. If change fails, its work alone is undone. Writes that arrive together
// share a commit, so change should be quick; it must not call Write, and sees
// earlier writes of its batch only through tx. Once change has begun, Write
// waits for the outcome even if ctx ends, so an error means nothing was stored.
func (d *DB) Write(ctx context.Context, change func(tx *Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	w := &write{change: change, done: make(chan struct{})}
	select {
	case d.writes <- w:
		<-w.done
		return w.err
	case <-ctx.Done():
		return ctx.Err()
	case <-d.closing:
		return errClosed
	}
}

func (d *DB) writeBatches(ctx context.Context) {
	defer close(d.stopped)
	var next time.Time
	for {
		select {
		case <-d.closing:
			return
		case first := <-d.writes:
			time.Sleep(time.Until(next))
			batch := d.gather(first)
			if len(batch) > 1 {
				next = time.Now().Add(busyGap)
			}
			err := d.commit(ctx, batch)
			for _, w := range batch {
				// A refusal may rest on an earlier write of the batch, so a
				// failed commit overrides it too.
				if err != nil {
					w.err = err
				}
				w.err = explainFullDisk(w.err)
			}
			d.noteCommit(batch)
			for _, w := range batch {
				close(w.done)
			}
		}
	}
}

// gather adds the writes that are already waiting; it never waits for more.
func (d *DB) gather(first *write) []*write {
	batch := []*write{first}
	for len(batch) < maxBatch {
		select {
		case w := <-d.writes:
			batch = append(batch, w)
		default:
			return batch
		}
	}
	return batch
}

func (d *DB) commit(ctx context.Context, batch []*write) error {
	tx, err := d.writer.BeginTx(ctx, nil)
	if err != nil {
		return fmt.Errorf("begin a write: %w", err)
	}
	defer func() { _ = tx.Rollback() }()
	for _, w := range batch {
		if _, err := tx.ExecContext(ctx, "SAVEPOINT one_write"); err != nil {
			return fmt.Errorf("begin a write: %w", err)
		}
		end := "RELEASE one_write"
		if w.err = w.run(&Tx{tx}); w.err != nil {
			end = "ROLLBACK TO one_write; " + end
		}
		if _, err := tx.ExecContext(ctx, end); err != nil {
			// Some errors make SQLite abandon the whole transaction. The cause
			// is not wrapped, since it may be a refusal meant for one caller.
			if isFullDisk(w.err) {
				return w.err
			}
			return fmt.Errorf("end a write (%v): %w", w.err, err) //nolint:errorlint // See above.
		}
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return nil
}

// run keeps one caller's panic from taking everybody's writer with it.
func (w *write) run(tx *Tx) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	return w.change(tx)
}

// Tx is one write's view of the database, with the methods that sqlc's code
// needs. They ignore cancellation: interrupting a statement would roll back
// the other writes of the batch.
type Tx struct {
	tx *sql.Tx
}

// ExecContext runs a statement.
func (t *Tx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	return t.tx.ExecContext(context.WithoutCancel(ctx), query, args...)
}

// PrepareContext prepares a statement.
func (t *Tx) PrepareContext(ctx context.Context, query string) (*sql.Stmt, error) {
	return t.tx.PrepareContext(context.WithoutCancel(ctx), query)
}

// QueryContext runs a statement that returns rows.
func (t *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return t.tx.QueryContext(context.WithoutCancel(ctx), query, args...)
}

// QueryRowContext runs a statement that returns one row.
func (t *Tx) QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row {
	return t.tx.QueryRowContext(context.WithoutCancel(ctx), query, args...)
}
