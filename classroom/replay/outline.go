package replay

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/draft"
)

// MaxEdits is the most that a replay has. Of a longer log it has the end.
const MaxEdits = 500_000

// Outline is all of a replay but its edits. That of a draft which was never begun has no Draft.
type Outline struct {
	// Draft is as in a draft.Snapshot.
	Draft string `json:"draft"`
	// Files are those at the version From, and the edits lead from there to To.
	From  int64        `json:"from"`
	To    int64        `json:"to"`
	Files []draft.File `json:"files"`
	// PrunedUntil is as in a draft.History, and Shortened says that MaxEdits left something out.
	PrunedUntil time.Time `json:"pruned_until,omitzero"`
	Shortened   bool      `json:"shortened,omitempty"`
	// Coauthors has names for Edit.By. It lacks those who have been erased.
	Coauthors map[int64]string `json:"coauthors"`
	Marks     []Mark           `json:"marks"`
}

// Outline returns the start of a replay.
func (s *Store) Outline(ctx context.Context, who account.Person, at draft.Address) (Outline, error) {
	subject, history, err := s.open(ctx, who, at)
	if errors.Is(err, sql.ErrNoRows) {
		return Outline{Files: []draft.File{}, Coauthors: map[int64]string{}, Marks: []Mark{}}, nil
	} else if err != nil {
		return Outline{}, err
	}
	o := Outline{Draft: history.Draft, From: max(history.Oldest, history.Latest-MaxEdits), To: history.Latest, PrunedUntil: history.PrunedUntil}
	o.Shortened = o.From > history.Oldest
	if o.Files, err = history.Files(ctx, o.From); err != nil {
		return Outline{}, err
	}
	s.bytes.Charge(who.Owner(), o.Files, nil)
	if o.Coauthors, err = history.Coauthors(ctx); err != nil {
		return Outline{}, err
	}
	if o.Marks = []Mark{}; at.Project == nil {
		o.Marks, err = s.marks(ctx, who, subject, history.PrunedUntil)
	}
	return o, err
}

// Edit is a draft.Edit, with no more than it takes to show it.
type Edit struct {
	Kind    draft.Kind      `json:"kind"`
	File    string          `json:"file,omitempty"`
	Changes json.RawMessage `json:"changes,omitempty"`
	Content draft.Text      `json:"content,omitzero"`
	At      int64           `json:"at"`
	// By is who typed it, unless that is the draft's owner.
	By int64 `json:"by,omitempty"`
	// Automatic edits bring starter files and merged drafts. Nobody typed them.
	Automatic bool `json:"automatic,omitempty"`
}

// Edits returns a page of the edits after a version of the draft that an Outline named.
func (s *Store) Edits(ctx context.Context, who account.Person, at draft.Address, token string, after int64) ([]Edit, error) {
	subject, history, err := s.open(ctx, who, at)
	switch {
	case errors.Is(err, sql.ErrNoRows), err == nil && (history.Draft != token || after >= 0 && after < history.Oldest):
		return nil, draft.ErrHistoryChanged
	case err != nil:
		return nil, err
	case after < 0 || after > history.Latest:
		return nil, classroom.Errorf(classroom.Invalid, "The draft has no version %d; its latest is %d.", after, history.Latest)
	}
	steps, err := history.Steps(ctx, after)
	edits, read := make([]Edit, len(steps)), make([]draft.Edit, len(steps))
	for i, step := range steps {
		read[i] = step.Edit
		edits[i] = Edit{Kind: step.Kind, File: step.File, Changes: step.Changes, At: step.At, Automatic: step.Client == ""}
		if step.Kind == draft.Add {
			edits[i].Content = step.Content
		}
		if step.AuthorID != subject.OwnerID {
			edits[i].By = step.AuthorID
		}
	}
	s.bytes.Charge(who.Owner(), nil, read)
	return edits, err
}
