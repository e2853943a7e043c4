package live

import (
	"context"
	"encoding/json"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/live/internal/query"
)

// Move is how often a class was sent to its current exercise.
type Move struct {
	Class int64  `json:"class"`
	Count int64  `json:"count"`
	Slug  string `json:"slug"`
}

// lead makes a write that touches no row once the wall's class has ended, and tells everybody in the class.
func (v *View) lead(ctx context.Context, write func(*query.Queries) (rows int64, err error)) error {
	h := v.hub
	err := h.db.Write(ctx, func(tx *db.Tx) error {
		rows, err := write(query.New(tx))
		if err == nil && rows == 0 {
			return errEnded
		}
		return err
	})
	if err != nil {
		return err
	}
	// The class must hear of what was written, even if this page has gone.
	err = h.reload(context.WithoutCancel(ctx), v.classID)
	_ = v.withRoom(func(r *room) {
		r.front = r.front.again()
		h.markClass(r)
	})
	return err
}

// pause only tells the pages: no keystroke that was already typed is refused.
func (v *View) pause(ctx context.Context, request json.RawMessage) (any, error) {
	var pause struct{ Paused bool }
	if err := decode(request, &pause); err != nil {
		return nil, err
	}
	row := query.SetPausedParams{ID: v.classID}
	if pause.Paused {
		row.Paused = 1
	}
	return nil, v.lead(ctx, func(q *query.Queries) (int64, error) { return q.SetPaused(ctx, row) })
}

// destinations lists the exercises that the class can be moved to.
func (v *View) destinations(ctx context.Context, _ json.RawMessage) (any, error) {
	type group struct {
		Title     string     `json:"title"`
		Exercises []Exercise `json:"exercises"`
	}
	offer, err := v.hub.Offer(ctx, v.who, v.courseID)
	groups := make([]group, len(offer.Groups))
	for i, g := range offer.Groups {
		groups[i] = group{g.Title, g.Exercises}
	}
	return groups, err
}

// moveClass sends everybody to an exercise, which may be the current one.
func (v *View) moveClass(ctx context.Context, request json.RawMessage) (any, error) {
	var to struct{ Slug string }
	if err := decode(request, &to); err != nil {
		return nil, err
	}
	offer, err := v.hub.Offer(ctx, v.who, v.courseID)
	if err != nil {
		return nil, err
	}
	exerciseID, err := offer.first(Plan{Slug: to.Slug})
	if err != nil {
		return nil, classroom.Errorf(classroom.Invalid, "Students of this course have no exercise %.100q.", to.Slug)
	}
	return nil, v.lead(ctx, func(q *query.Queries) (int64, error) {
		// The presenter's draft of the next exercise may hold its solution.
		if err := q.DeletePresenterUnlessOn(ctx, query.DeletePresenterUnlessOnParams{ClassID: v.classID, ExerciseID: exerciseID}); err != nil {
			return 0, err
		}
		rows, err := q.MoveClass(ctx, query.MoveClassParams{ID: v.classID, ExerciseID: exerciseID})
		if err != nil {
			return 0, err
		}
		return rows, checkOpen(ctx, q, v.classID, v.hub.db.Now().UnixMilli())
	})
}

// moves is the Move of a student's class, or nil.
func (v *View) moves(ctx context.Context) (any, error) {
	var classID int64
	if v.withRoom(func(r *room) { classID = r.ID }) != nil {
		return nil, nil
	}
	row, err := query.New(v.hub.db).FindMoves(ctx, classID)
	return Move{Class: classID, Count: row.Moves, Slug: row.Slug}, err
}
