package db

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// The kernel drops these locks when their process dies, so none is ever stale.
const (
	openingLock = "open.lock"
	servingLock = "server.lock"
)

// lockOpening makes processes that open one folder take turns, so that only one migrates it.
func lockOpening(ctx context.Context, dir string) (*os.File, error) {
	for {
		file, err := tryLock(filepath.Join(dir, openingLock))
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return file, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(20 * time.Millisecond):
		}
	}
}

func lockServing(dir string) (*os.File, error) {
	file, err := tryLock(filepath.Join(dir, servingLock))
	if errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, fmt.Errorf("another Sparkler server is using the data folder %s: stop it, or choose another folder with --data", dir)
	}
	return file, err
}

func tryLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("lock %s: %w", path, err)
	}
	return file, nil
}
