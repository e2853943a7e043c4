package draft

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/draft/internal/query"
)

// maxEditAge bounds how far back a browser's word can date an edit.
const maxEditAge = 365 * 24 * time.Hour

// Batch is a client's edits on top of one version. With no edits it only asks
// what has happened since.
type Batch struct {
	// Draft is the Snapshot's.
	Draft   string `json:"draft"`
	Version int64  `json:"version"`
	// Now is the sender's clock, against which each Edit.At is read. Without it,
	// the edits count as made on arrival.
	Now   int64  `json:"now"`
	Edits []Edit `json:"edits"`
}

// Answer is the outcome of a Batch.
type Answer struct {
	// Accepted says that the batch's edits are on disk. Otherwise its version
	// was not the latest: the sender rebases over Entries and tries again.
	Accepted bool `json:"accepted"`
	// Version is the latest, which one answer's Entries may stop short of.
	Version int64 `json:"version"`
	// Entries are the log after the batch's version, accepted edits included.
	Entries []Edit `json:"entries"`
}

// Save appends a batch to a person's draft, whole or not at all. A batch sent
// twice applies once, since the second time its version is no longer the
// latest. A batch that can never be stored gets a *Refusal.
func (s *Store) Save(ctx context.Context, who account.Person, courseID int64, slug string, batch Batch) (Answer, error) {
	exercise, err := s.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return Answer{}, err
	}
	for {
		row, err := s.find(ctx, who, exercise)
		switch {
		case errors.Is(err, sql.ErrNoRows), err == nil && row.Token != batch.Draft:
			return Answer{}, refuse(OtherDraft, 0, errors.New("these edits were typed under another sign-in"))
		case err != nil:
			return Answer{}, err
		case batch.Version < 0 || batch.Version > row.Version:
			return Answer{}, refuse(Diverged, 0, fmt.Errorf("the draft has no version %d; its latest is %d", batch.Version, row.Version))
		case batch.Version < row.Version || len(batch.Edits) == 0:
			entries, err := readPage(ctx, query.New(s.db), row, batch.Version)
			return Answer{Accepted: batch.Version == row.Version, Version: row.Version, Entries: entries}, err
		}
		entries, err := s.append(ctx, who, exercise, row, batch)
		if err == nil {
			return Answer{Accepted: true, Version: row.Version + int64(len(entries)), Entries: entries}, nil
		} else if !errors.Is(err, errOvertaken) {
			return Answer{}, err
		}
	}
}

func (s *Store) append(ctx context.Context, who account.Person, exercise course.Exercise, row query.FindDraftRow, batch Batch) ([]Edit, error) {
	h, err := replay(ctx, query.New(s.db), row)
	if err != nil {
		return nil, err
	}
	files, edits, err := admit(h.files, batch.Edits, exercise.Content.SourceLimit)
	if err != nil {
		return nil, err
	}
	now := s.db.Now()
	for i := range edits {
		edits[i].At = now.UnixMilli() - min(max(batch.Now-edits[i].At, 0), maxEditAge.Milliseconds())
	}
	x, err := h.extend(edits, files, sql.NullInt64{Int64: who.ID, Valid: true}, now)
	if err != nil {
		return nil, err
	}
	if err := s.allowGrowth(who, x.size()); err != nil {
		return nil, err
	}
	return edits, s.commit(ctx, x)
}

// allowGrowth lets keystrokes through free, and rations large pastes.
func (s *Store) allowGrowth(who account.Person, size int) error {
	for taken := range min(size/growthUnit, growthBurst) {
		if err := s.growth.Take(who.Owner()); err != nil {
			for range taken {
				s.growth.Refund(who.Owner())
			}
			return err
		}
	}
	return nil
}
