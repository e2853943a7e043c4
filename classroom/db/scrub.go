package db

import (
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	// Writes wait while a scrub waits for readers, so it tries briefly and often.
	scrubWaitMillis = 100
	scrubPause      = 200 * time.Millisecond
	scrubTries      = 15
)

// Scrub takes what has been deleted off the disk. The writer overwrites deleted
// rows with zeros, but their old pages last until the write-ahead log is copied
// back and emptied. It reports false if a long read, such as a backup, was in the way.
func (d *DB) Scrub(ctx context.Context) (bool, error) {
	for range scrubTries {
		if done, err := d.emptyLog(context.WithoutCancel(ctx)); done || err != nil {
			return done, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(scrubPause):
		}
	}
	return false, nil
}

func (d *DB) emptyLog(ctx context.Context) (done bool, err error) {
	conn, err := d.writer.Conn(ctx)
	if err != nil {
		return false, err
	}
	defer conn.Close()
	setWait := func(millis int) error {
		_, err := conn.ExecContext(ctx, fmt.Sprintf("PRAGMA busy_timeout = %d", millis))
		return err
	}
	var usual, busy, frames, copied int
	if err := conn.QueryRowContext(ctx, "PRAGMA busy_timeout").Scan(&usual); err != nil {
		return false, err
	}
	if err := setWait(scrubWaitMillis); err != nil {
		return false, err
	}
	err = conn.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &frames, &copied)
	return err == nil && busy == 0, errors.Join(err, setWait(usual))
}
