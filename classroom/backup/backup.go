// Package backup keeps the backups that a server makes of itself, on a schedule
// and on request. Their format, and restoring one, are left to package db.
package backup

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
)

const (
	// Only files named like this are the schedule's to delete.
	prefix, suffix = "sparkler-", ".zip"
	timeLayout     = "20060102-150405"
	// checkEvery is short, since a laptop's timers stand still while it sleeps.
	checkEvery = time.Minute
	retryAfter = 15 * time.Minute
)

// Config says where and when backups are made.
type Config struct {
	DB *db.DB
	// Dir holds the backups. The default is a folder within the data folder.
	Dir string
	// Every is the age at which the newest backup is followed by another. Zero is never.
	Every time.Duration
	// Keep is how many backups are kept, and at least 1.
	Keep int
	Log  *slog.Logger
}

// Shelf is a server's backups.
type Shelf struct {
	config Config
	stop   func()
	making sync.Mutex

	mu       sync.Mutex
	failure  error
	failedAt time.Time
}

// File is one backup.
type File struct {
	Name    string
	Size    int64
	Created time.Time
}

// Status is what an administrator is told.
type Status struct {
	Dir   string
	Every time.Duration
	Keep  int
	// Files are the newest first.
	Files []File
	// Failure is why the latest try failed, or empty.
	Failure string
}

// Start returns a Shelf that follows its schedule until Close.
func Start(c Config) *Shelf {
	if c.Dir == "" {
		c.Dir = filepath.Join(c.DB.Dir(), db.BackupsDir)
	}
	c.Keep = max(c.Keep, 1)
	ctx, cancel := context.WithCancel(context.Background())
	var schedule sync.WaitGroup
	s := &Shelf{config: c, stop: func() { cancel(); schedule.Wait() }}
	schedule.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(checkEvery):
				s.makeIfDue(ctx)
			}
		}
	})
	return s
}

// Close stops the schedule.
func (s *Shelf) Close() { s.stop() }

// makeIfDue goes by the files' own times, so that a server which is started
// for each lesson still makes a backup a day.
func (s *Shelf) makeIfDue(ctx context.Context) {
	now, files := s.config.DB.Now(), s.files()
	s.mu.Lock()
	resting := s.failure != nil && now.Sub(s.failedAt) < retryAfter
	s.mu.Unlock()
	if s.config.Every <= 0 || resting || len(files) > 0 && now.Sub(files[0].Created).Abs() < s.config.Every {
		return
	}
	if _, err := s.make(ctx); err != nil && ctx.Err() == nil {
		s.config.Log.Error("the scheduled backup failed", "error", err)
	}
}

func (s *Shelf) make(ctx context.Context) (name string, err error) {
	s.making.Lock()
	defer s.making.Unlock()
	now := s.config.DB.Now()
	name = prefix + now.UTC().Format(timeLayout) + suffix
	if err = os.MkdirAll(s.config.Dir, 0o700); err == nil {
		_, err = db.Backup(ctx, s.config.DB.Dir(), filepath.Join(s.config.Dir, name), now)
	}
	if err != nil && ctx.Err() != nil {
		return name, err // Whoever asked has left, which must not put the schedule off.
	}
	s.mu.Lock()
	s.failure, s.failedAt = err, now
	s.mu.Unlock()
	if err == nil {
		s.prune(name)
	}
	return name, err
}

// prune deletes old backups, and what a crash left of unfinished ones.
func (s *Shelf) prune(newest string) {
	older := slices.DeleteFunc(s.files(), func(f File) bool { return f.Name == newest })
	for _, f := range older[min(len(older), s.config.Keep-1):] {
		if err := os.Remove(filepath.Join(s.config.Dir, f.Name)); err != nil {
			s.config.Log.Warn("cannot delete an old backup", "error", err)
		}
	}
	entries, _ := os.ReadDir(s.config.Dir)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), db.ScratchPrefix) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(s.config.Dir, entry.Name()))
		}
	}
}

func (s *Shelf) files() (files []File) {
	entries, _ := os.ReadDir(s.config.Dir) // it is made with the first backup
	for _, entry := range slices.Backward(entries) {
		created, err := time.Parse(prefix+timeLayout+suffix, entry.Name())
		if info, infoErr := entry.Info(); err == nil && infoErr == nil {
			files = append(files, File{Name: entry.Name(), Size: info.Size(), Created: created})
		}
	}
	return files
}

var errNotAdmin = classroom.Errorf(classroom.Forbidden, "Backups hold every course, so they are for administrators alone.")

// Status describes the backups to an administrator.
func (s *Shelf) Status(who account.Person) (Status, error) {
	if !who.Admin {
		return Status{}, errNotAdmin
	}
	status := Status{Dir: s.config.Dir, Every: s.config.Every, Keep: s.config.Keep, Files: s.files()}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil {
		status.Failure = s.failure.Error()
	}
	return status, nil
}

// Make makes a backup now for an administrator, and returns its name.
func (s *Shelf) Make(ctx context.Context, who account.Person) (string, error) {
	if !who.Admin {
		return "", errNotAdmin
	}
	name, err := s.make(ctx)
	if err != nil {
		return "", classroom.Errorf(classroom.Unavailable, "The backup failed: %v", err)
	}
	return name, nil
}

// Open opens a backup for an administrator to download.
func (s *Shelf) Open(who account.Person, name string) (*os.File, error) {
	if !who.Admin {
		return nil, errNotAdmin
	}
	if !slices.ContainsFunc(s.files(), func(f File) bool { return f.Name == name }) {
		return nil, classroom.Errorf(classroom.NotFound, "There is no such backup. Newer ones may have replaced it.")
	}
	file, err := os.Open(filepath.Join(s.config.Dir, name))
	if err != nil {
		return nil, fmt.Errorf("open a backup: %w", err)
	}
	return file, nil
}
