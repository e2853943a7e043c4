package draft

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom/account"
	"sparkler/classroom/draft/internal/query"
)

// Update is a draft after a write.
type Update struct {
	PersonID, ExerciseID int64
	// AuthorID is who typed, or 0 when the draft was begun or given new starter files.
	AuthorID int64
	Version  int64
	// Files are shared: do not change them.
	Files []File
	// File and Position are where the last edit ended, in UTF-16 units. File is
	// one of Files, and Position lies within it.
	File     string
	Position int
	// Pasted is the length of the longest text that one edit inserted.
	Pasted int
}

func (u *Update) note(edit Edit) {
	switch edit.Kind {
	case Change:
		end, longest := edit.parsed.trace()
		u.File, u.Position, u.Pasted = edit.File, end, max(u.Pasted, longest)
	case Add:
		u.File, u.Position, u.Pasted = edit.File, len(edit.Content), max(u.Pasted, len(edit.Content))
	case Remove, Skip:
	}
}

// OnUpdate has hear called after each commit to the draft of an exercise, in the order of a draft's
// versions. The typist waits for hear, so it must not block.
func (s *Store) OnUpdate(hear func(Update)) {
	s.hearing.Lock()
	defer s.hearing.Unlock()
	s.onUpdate = append(s.onUpdate, hear)
}

func (s *Store) announce(u Update) {
	if fileSet(u.Files).index(u.File) < 0 && len(u.Files) > 0 {
		u.File, u.Position = u.Files[0].Name, 0
	}
	s.hearing.RLock()
	defer s.hearing.RUnlock()
	for _, hear := range s.onUpdate {
		hear(u)
	}
}

// OnWatchers has hear called whenever staff open or close a student's draft,
// with all who then have it open. It must not block.
func (s *Store) OnWatchers(hear func(personID, exerciseID int64, staff []account.Person)) {
	s.hearing.Lock()
	defer s.hearing.Unlock()
	s.onWatchers = append(s.onWatchers, hear)
}

// Peek returns a person's draft, which is empty if it was never begun. It
// checks nobody's right to see it, and waits for no write.
func (s *Store) Peek(ctx context.Context, personID, exerciseID int64) (Snapshot, error) {
	return s.peek(ctx, key{personID: personID, exerciseID: exerciseID})
}

func (s *Store) peek(ctx context.Context, k key) (Snapshot, error) {
	d := s.take(k)
	defer d.leave()
	row, err := d.row(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return Snapshot{}, nil
	} else if err != nil {
		return Snapshot{}, err
	}
	if h := d.held(); h != nil && h.Token == row.Token && h.Version >= row.Version {
		return h.snapshot(), nil
	}
	h, err := replay(ctx, query.New(s.db), row)
	return h.snapshot(), err
}

// LastPlace returns where a person's draft was typed in to bring it to a version, as
// an Update does. The file is empty if nobody typed that edit, or it is no longer kept.
func (s *Store) LastPlace(ctx context.Context, personID, exerciseID, version int64) (file string, position int, err error) {
	history, err := OpenHistory(ctx, s.db, personID, exerciseID)
	if errors.Is(err, sql.ErrNoRows) {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	history.Latest = version
	steps, err := history.Steps(ctx, version-1)
	if errors.Is(err, ErrHistoryChanged) || err == nil && steps[0].AuthorID == 0 {
		return "", 0, nil
	} else if err != nil {
		return "", 0, err
	}
	edit := steps[0].Edit
	if edit.Kind == Change {
		edit.parsed, err = parseChanges(edit.Changes)
	}
	var u Update
	u.note(edit)
	return u.File, u.Position, err
}
