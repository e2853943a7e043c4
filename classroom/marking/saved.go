package marking

import (
	"context"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

// maxSaved is the most saved comments of an exercise.
const maxSaved = 200

// Saved is a comment that all markers of an exercise can use again. Using it copies its words.
type Saved struct {
	ID   int64
	Body string
}

func listSaved(ctx context.Context, q *query.Queries, exerciseID int64) ([]Saved, error) {
	rows, err := q.ListSaved(ctx, exerciseID)
	saved := make([]Saved, len(rows))
	for i, row := range rows {
		saved[i] = Saved(row)
	}
	return saved, err
}

// Keep lets any of the staff save a comment for reuse. The same words are kept once.
func (s *Store) Keep(ctx context.Context, who account.Person, p Place, body string) error {
	return s.writeMarked(ctx, s.courses.AsStaff, who, p, func(c change) error { return c.keep(ctx, body) })
}

func (c change) keep(ctx context.Context, body string) error {
	body, err := needText("The comment", body, MaxText)
	if err != nil {
		return err
	}
	saved, err := listSaved(ctx, c.q, c.ID)
	if err != nil || slices.ContainsFunc(saved, func(s Saved) bool { return s.Body == body }) {
		return err
	}
	if len(saved) >= maxSaved {
		return classroom.Errorf(classroom.Conflict, "An exercise keeps at most %d comments for reuse. Delete one on its marking page, or do not keep this one.", maxSaved)
	}
	return c.q.CreateSaved(ctx, query.CreateSavedParams{ExerciseID: c.ID, Body: body})
}

// Forget lets any of the staff delete a saved comment. Where it was used, it stays.
func (s *Store) Forget(ctx context.Context, who account.Person, p Place, id int64) error {
	return s.writeMarked(ctx, s.courses.AsStaff, who, p, func(c change) error {
		return c.q.DeleteSaved(ctx, query.DeleteSavedParams{ID: id, ExerciseID: c.ID})
	})
}
