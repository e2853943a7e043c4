package live

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/live/internal/query"
)

// maxHints is the most kept hints of one exercise.
const maxHints = 100

// Hint is a message that goes to whoever makes a mistake.
type Hint struct {
	ID       int64 `json:"id"`
	Exercise int64 `json:"exercise"`
	// Group is the ID that a group with this mistake has.
	Group   string `json:"group"`
	Heading string `json:"heading"`
	Body    string `json:"body"`
	// Given counts the students who have had it.
	Given int64 `json:"given"`
}

// keepHint stores a hint in place of the mistake's earlier one.
func keepHint(ctx context.Context, q *query.Queries, hint query.ReplaceHintParams) (sql.NullInt64, error) {
	id, err := q.ReplaceHint(ctx, hint)
	if err != nil {
		return sql.NullInt64{}, err
	}
	kept, err := q.CountHints(ctx, hint.ExerciseID)
	if err == nil && kept > maxHints {
		err = classroom.Errorf(classroom.Conflict, "An exercise keeps at most %d hints. Remove one first.", maxHints)
	}
	return optional(id), err
}

// giveHint sends the hint that is kept for an event's mistake, once to each student.
func (h *Hub) giveHint(ctx context.Context, e event) {
	if e.Mistake.Key == "" {
		return
	}
	if err := h.give(ctx, recipient{e.place, e.Mistake}); err != nil && !errors.Is(err, sql.ErrNoRows) {
		h.log.ErrorContext(ctx, "cannot give a kept hint", "error", err)
	}
}

func (h *Hub) give(ctx context.Context, to recipient) error {
	which := query.FindUngivenHintParams{ExerciseID: to.exerciseID, Mistake: to.mistake.Key, PersonID: to.personID}
	// Most mistakes have no hint, and need no write.
	if _, err := query.New(h.db).FindUngivenHint(ctx, which); err != nil {
		return err
	}
	// Where the verdict is kept back, a hint would give it away just by coming.
	about, err := h.about(ctx, to)
	if about == "" || err != nil {
		return err
	}
	err = h.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		hint, err := q.FindUngivenHint(ctx, which)
		if err != nil {
			return err
		}
		return q.CreateMessage(ctx, query.CreateMessageParams{
			PersonID: to.personID, ExerciseID: to.exerciseID, HintID: optional(hint.ID), About: about, Body: hint.Body, Now: h.db.Now().UnixMilli(),
		})
	})
	h.tell(to)
	return err
}

func (v *View) hints(ctx context.Context) (any, error) {
	var exercises []Exercise
	_ = v.withRoom(func(r *room) { exercises = r.Exercises })
	hints := []Hint{}
	for _, e := range exercises {
		rows, err := query.New(v.hub.db).ListHints(ctx, e.ID)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			hints = append(hints, Hint{ID: row.ID, Exercise: e.ID, Group: groupID{e.ID, row.Mistake}.String(), Heading: row.Heading, Body: row.Body, Given: row.Given})
		}
	}
	return hints, nil
}

func (v *View) forgetHint(ctx context.Context, request json.RawMessage) (any, error) {
	var forget struct{ Hint int64 }
	if err := decode(request, &forget); err != nil {
		return nil, err
	}
	err := v.hub.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).DeleteHint(ctx, query.DeleteHintParams{ID: forget.Hint, CourseID: v.courseID})
	})
	v.hub.tell()
	return nil, err
}
