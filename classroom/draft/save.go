package draft

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/throttle"
)

const (
	// A person's logs may grow by 16 MB at once, and then by 8 KB a second.
	growthUnit, growthBurst, growthEvery = 1 << 10, 16 << 10, time.Second / 8
	// freeBytes of each edit do not count towards that. A keystroke has fewer.
	freeBytes = 256
	// A person may save an hour's typing at once, and then 100 edits a second.
	editBurst, editEvery = 20_000, 10 * time.Millisecond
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
	// Origin is set if the batch's version has been pruned. Entries then follow it.
	Origin *Origin `json:"origin,omitempty"`
}

// Save is SaveAt for a person's own draft.
func (s *Store) Save(ctx context.Context, who account.Person, courseID int64, slug string, batch Batch) (Answer, error) {
	return s.SaveAt(ctx, who, Address{CourseID: courseID, Slug: slug}, batch)
}

// SaveAt appends a batch to a draft, whole or not at all. A batch sent twice
// applies once, since the second time its version is no longer the latest. A
// batch that can never be stored gets a *Refusal.
func (s *Store) SaveAt(ctx context.Context, who account.Person, at Address, batch Batch) (Answer, error) {
	k, exercise, err := s.reach(ctx, who, at)
	if err != nil {
		return Answer{}, err
	}
	d := s.take(k)
	defer d.leave()
	d.writing.Lock()
	defer d.writing.Unlock()
	return d.save(ctx, who, exercise, batch)
}

// save is for a caller that holds d.writing.
func (d *desk) save(ctx context.Context, who account.Person, exercise course.Exercise, batch Batch) (Answer, error) {
	// A keystroke reads nothing: the write itself finds out if memory was wrong.
	if h := d.held(); h != nil && len(batch.Edits) > 0 && h.Token == batch.Draft && h.Version == batch.Version && h.StarterID >= exercise.VersionID {
		if answer, err := d.append(ctx, who, exercise, *h, batch); !errors.Is(err, errOvertaken) {
			return answer, err
		}
	}
	for {
		row, err := d.find(ctx, exercise)
		switch {
		case errors.Is(err, sql.ErrNoRows), err == nil && row.Token != batch.Draft:
			return Answer{}, errOtherDraft
		case err != nil:
			return Answer{}, err
		case batch.Version < 0 || batch.Version > row.Version:
			return Answer{}, refuse(Diverged, 0, fmt.Errorf("the draft has no version %d; its latest is %d", batch.Version, row.Version))
		case batch.Version < row.Version || len(batch.Edits) == 0:
			origin, entries, err := d.catchUp(ctx, who, row, batch.Version)
			return Answer{Accepted: batch.Version == row.Version, Version: row.Version, Entries: entries, Origin: origin}, err
		}
		h, err := d.load(ctx, row)
		if err != nil {
			return Answer{}, err
		}
		if answer, err := d.append(ctx, who, exercise, h, batch); !errors.Is(err, errOvertaken) {
			return answer, err
		}
	}
}

var errOtherDraft = refuse(OtherDraft, 0, errors.New("these edits were typed under another sign-in"))

func (d *desk) append(ctx context.Context, who account.Person, exercise course.Exercise, h head, batch Batch) (Answer, error) {
	s := d.store
	files, edits, err := admit(h.files, batch.Edits, exercise.Content.SourceLimit)
	if err == nil {
		err = checkReadOnly(exercise.Content, files, edits)
	}
	if err != nil {
		return Answer{}, err
	}
	now := s.db.Now()
	for i := range edits {
		edits[i].At = now.UnixMilli() - min(max(batch.Now-edits[i].At, 0), maxEditAge.Milliseconds())
	}
	x, err := h.extend(edits, files, sql.NullInt64{Int64: who.ID, Valid: true}, now)
	if err != nil {
		return Answer{}, err
	}
	if err := spend(s.pace, who, len(edits)); err != nil {
		return Answer{}, err
	}
	// Keystrokes go free, and pastes are rationed.
	pasted := max(0, x.size()-freeBytes*len(edits))
	if err := spend(s.growth, who, min((pasted+growthUnit-1)/growthUnit, growthBurst)); err != nil {
		return Answer{}, err
	}
	if err := d.commitTyped(ctx, exercise, x); err != nil {
		return Answer{}, err
	}
	d.publish(x.after, edits, who.ID)
	return Answer{Accepted: true, Version: x.after.Version, Entries: edits}, nil
}

// spend takes all of the turns or none.
func spend(allowance *throttle.Throttle, who account.Person, turns int) error {
	owner := who.Owner()
	for taken := range turns {
		if err := allowance.Take(owner); err != nil {
			for range taken {
				allowance.Refund(owner)
			}
			return err
		}
	}
	return nil
}
