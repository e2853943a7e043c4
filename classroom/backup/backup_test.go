package backup

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/db/dbtest"
)

var admin = account.Person{ID: 1, Admin: true}

func start(t *testing.T, d *db.DB, dir string) *Shelf {
	s := Start(Config{DB: d, Dir: dir, Every: 24 * time.Hour, Keep: 2, Log: slog.New(slog.DiscardHandler)})
	t.Cleanup(s.Close)
	return s
}

func TestTheScheduleOutlivesRestartsAndKeepsTheNewest(t *testing.T) {
	d, dir := dbtest.Open(t), t.TempDir()
	other := filepath.Join(dir, "sparkler-by-hand.zip")
	if err := os.WriteFile(other, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	first := time.Date(2027, 1, 11, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		hour, newest time.Duration
		kept         int
	}{{0, 0, 1}, {23, 0, 1}, {25, 25, 2}, {30, 25, 2}, {60, 60, 2}} {
		d.Clock().Set(first.Add(c.hour * time.Hour))
		s := start(t, d, dir)
		s.makeIfDue(t.Context())
		if files := s.files(); len(files) != c.kept || files[0].Created.Sub(first).Round(time.Hour) != c.newest*time.Hour {
			t.Errorf("at hour %d: got %+v, want %d with the newest from hour %d", c.hour, files, c.kept, c.newest)
		}
	}
	if _, err := os.Stat(other); err != nil {
		t.Errorf("a file that the schedule did not make: got %v, want it kept", err)
	}
}

func TestAFailureIsShownUntilABackupWorks(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "blocked")
	if err := os.WriteFile(dir, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	s := start(t, dbtest.Open(t), dir)
	s.makeIfDue(t.Context())
	if status, _ := s.Status(admin); status.Failure == "" {
		t.Errorf("got %+v, want the failure", status)
	}
	_ = os.Remove(dir)
	name, err := s.Make(t.Context(), admin)
	if status, _ := s.Status(admin); err != nil || status.Failure != "" || len(status.Files) != 1 {
		t.Errorf("got %+v and %v, want one backup and no failure", status, err)
	}
	if _, err := s.Open(account.Person{ID: 2}, name); classroom.CodeOf(err) != classroom.Forbidden {
		t.Errorf("for somebody else: got %v, want Forbidden", err)
	}
}

func TestABackupThatWasCalledOffIsNoFailure(t *testing.T) {
	s := start(t, dbtest.Open(t), t.TempDir())
	gone, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := s.Make(gone, admin); err == nil {
		t.Fatal("got a backup, want it called off")
	}
	s.makeIfDue(t.Context())
	if status, _ := s.Status(admin); status.Failure != "" || len(status.Files) != 1 {
		t.Errorf("got %+v, want the scheduled backup and no failure", status)
	}
}
