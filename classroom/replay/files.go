package replay

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/draft"
	"sparkler/exercises"
)

// Starter returns the files that a draft would begin with today, which pruning never takes away.
func (s *Store) Starter(ctx context.Context, who account.Person, at draft.Address) ([]exercises.File, error) {
	subject, err := s.admit(ctx, who, at)
	if err != nil {
		return nil, err
	}
	s.bytes.ChargeProgram(who.Owner(), subject.starter)
	return append([]exercises.File{}, subject.starter...), nil
}

// Submitted returns the files of one of a draft's submissions. They are what was on
// screen, which the log need never have had.
func (s *Store) Submitted(ctx context.Context, who account.Person, at draft.Address, submissionID int64) ([]exercises.File, error) {
	subject, err := s.admit(ctx, who, at)
	if err != nil {
		return nil, err
	}
	found, err := s.submissions.Get(ctx, who, submissionID)
	if err != nil {
		return nil, err
	}
	if found.PersonID != subject.OwnerID || found.Exercise.ID != subject.Exercise.ID {
		return nil, classroom.Errorf(classroom.NotFound, "That submission is not from this draft.")
	}
	s.bytes.ChargeProgram(who.Owner(), found.Files)
	return found.Files, nil
}
