package trace

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/db"
	"sparkler/classroom/trace/internal/query"
)

const (
	// PerPerson is how many of one person's traces are kept.
	PerPerson = 1000
	// PageSize is how many traces List returns.
	PageSize = 50

	firstSweep, sweepEvery = time.Minute, time.Hour
)

// Store keeps the traces of one database. Administrators see all, instructors their
// courses', and others their own. A student sees none in a course, since those hold what was withheld.
type Store struct{ db *db.DB }

// New returns the store of d.
func New(d *db.DB) *Store { return &Store{db: d} }

// Now is the time by the database's clock.
func (s *Store) Now() time.Time { return s.db.Now() }

// Save stores a finished trace and returns its id, or 0 if its asker has been erased from its course.
func (s *Store) Save(ctx context.Context, t Trace) (id int64, err error) {
	steps, err := json.Marshal(t.Steps)
	if err != nil {
		return 0, err
	}
	err = s.db.Write(ctx, func(tx *db.Tx) (err error) {
		q := query.New(tx)
		id, err = q.SaveTrace(ctx, query.SaveTraceParams{
			PersonID: t.PersonID, CourseID: sql.NullInt64{Int64: t.CourseID, Valid: t.CourseID != 0}, OfClass: number(t.OfClass),
			Kind: t.Kind, Title: t.Title, Model: t.Model, BeganAt: t.Began.UnixMilli(), Milliseconds: int64(t.Duration * 1000),
			InputTokens: int64(t.Tokens.Input), OutputTokens: int64(t.Tokens.Output), Estimated: number(t.Tokens.Estimated),
			Error: t.Error, LeftOut: int64(t.LeftOut), Steps: string(steps),
		})
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		return q.KeepLatest(ctx, query.KeepLatestParams{PersonID: t.PersonID, Kept: PerPerson})
	})
	if err != nil {
		return 0, fmt.Errorf("store a trace: %w", err)
	}
	return id, nil
}

func number(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

// List returns a page of the traces that who may see, newest first and without steps. With before, it begins below that id.
func (s *Store) List(ctx context.Context, who account.Person, before int64) (page []Trace, more bool, err error) {
	if before <= 0 {
		before = math.MaxInt64
	}
	page, err = s.list(ctx, query.ListTracesParams{Viewer: who.ID, Last: before - 1, Most: PageSize + 1})
	return page[:min(len(page), PageSize)], len(page) > PageSize, err
}

// Trace returns one trace with its steps.
func (s *Store) Trace(ctx context.Context, who account.Person, id int64) (Trace, error) {
	found, err := s.list(ctx, query.ListTracesParams{Viewer: who.ID, First: id, Last: id, Most: 1})
	if err != nil {
		return Trace{}, err
	}
	if len(found) == 0 {
		return Trace{}, classroom.Errorf(classroom.NotFound, "There is no such trace. It may have expired.")
	}
	steps, err := query.New(s.db).ReadSteps(ctx, id)
	if err == nil {
		err = json.Unmarshal([]byte(steps), &found[0].Steps)
	}
	return found[0], err
}

func (s *Store) list(ctx context.Context, params query.ListTracesParams) ([]Trace, error) {
	rows, err := query.New(s.db).ListTraces(ctx, params)
	traces := make([]Trace, len(rows))
	for i, row := range rows {
		traces[i] = Trace{
			ID: row.ID, PersonID: row.PersonID, Person: row.PersonName, CourseID: row.CourseID.Int64, Course: row.CourseTitle.String,
			OfClass: row.OfClass == 1, Kind: row.Kind, Title: row.Title, Model: row.Model,
			Began: time.UnixMilli(row.BeganAt), Duration: float64(row.Milliseconds) / 1000,
			Tokens: Tokens{int(row.InputTokens), int(row.OutputTokens), row.Estimated == 1}, Error: row.Error, LeftOut: int(row.LeftOut),
		}
	}
	return traces, err
}

// Prune deletes the traces that are older than days, a few in each write so that no other waits long.
func (s *Store) Prune(ctx context.Context, days int) error {
	cutoff := s.db.Now().AddDate(0, 0, -days).UnixMilli()
	for {
		var deleted int64
		err := s.db.Write(ctx, func(tx *db.Tx) (err error) {
			deleted, err = query.New(tx).PruneTraces(ctx, cutoff)
			return err
		})
		if err != nil || deleted == 0 {
			return err
		}
	}
}

// Enforce prunes in the background until stop is called.
func (s *Store) Enforce(days int, log *slog.Logger) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var sweeper sync.WaitGroup
	sweeper.Go(func() {
		for wait := firstSweep; ; wait = sweepEvery {
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
			if err := s.Prune(ctx, days); err != nil && ctx.Err() == nil {
				log.Error("pruning old traces failed", "error", err)
			}
		}
	})
	return func() { cancel(); sweeper.Wait() }
}
