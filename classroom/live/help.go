package live

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/live/internal/query"
)

// MaxQuestion is the most characters in a question.
const MaxQuestion = 500

// Hand is a raised hand, as staff see it.
type Hand struct {
	ID       int64     `json:"id"`
	Student  int64     `json:"student"`
	Question string    `json:"question"`
	RaisedAt time.Time `json:"raised"`
	// Helper names who has claimed it, and is empty until then.
	Helper string `json:"helper"`
	// Mine says that the viewer has claimed it, and Free that they may close it or put it back.
	Mine bool `json:"mine"`
	Free bool `json:"free"`
}

// Turn is a student's own raised hand.
type Turn struct {
	Question string `json:"question"`
	// Place counts from 1 among those who wait. It is 0 once there is a Helper.
	Place  int    `json:"place"`
	Helper string `json:"helper"`
}

// queue returns the hands of those who are in the view's class, oldest first.
func (v *View) queue(ctx context.Context) ([]query.ListHandsRow, error) {
	var classID int64
	if v.withRoom(func(r *room) { classID = r.ID }) != nil {
		return nil, nil
	}
	rows, err := query.New(v.hub.db).ListHands(ctx, classID)
	_ = v.withRoom(func(r *room) {
		rows = slices.DeleteFunc(rows, func(row query.ListHandsRow) bool { return r.students[row.PersonID] == nil })
	})
	return rows, err
}

func (v *View) hands(ctx context.Context) (any, error) {
	rows, err := v.queue(ctx)
	hands := make([]Hand, len(rows))
	for i, row := range rows {
		hands[i] = Hand{
			ID: row.ID, Student: row.PersonID, Question: row.Question, RaisedAt: time.UnixMilli(row.RaisedAt).UTC(),
			Helper: row.Helper.String, Mine: row.HelperID.Int64 == v.who.ID, Free: v.mayClose(row.HelperID),
		}
	}
	return hands, err
}

// mayClose lets an instructor free a hand whose helper has left.
func (v *View) mayClose(helper sql.NullInt64) bool {
	return !helper.Valid || helper.Int64 == v.who.ID || v.role == course.Instructor
}

// turn is the student's own hand, or nil. It tells nothing of the others but their number.
func (v *View) turn(ctx context.Context) (any, error) {
	rows, err := v.queue(ctx)
	waiting := 0
	for _, row := range rows {
		place := 0
		if !row.HelperID.Valid {
			waiting++
			place = waiting
		}
		if row.PersonID == v.who.ID {
			return Turn{Question: row.Question, Place: place, Helper: row.Helper.String}, err
		}
	}
	return nil, err
}

// changeQueue writes to the queue of the view's class, and tells those who are or were in it.
func (v *View) changeQueue(ctx context.Context, write func(q *query.Queries, classID int64) error) error {
	h := v.hub
	var classID int64
	if err := v.withRoom(func(r *room) { classID = r.ID }); err != nil {
		return err
	}
	var before []query.ListHandsRow
	err := h.db.Write(ctx, func(tx *db.Tx) (err error) {
		if before, err = query.New(tx).ListHands(ctx, classID); err != nil {
			return err
		}
		return write(query.New(tx), classID)
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.markWalls(classID, partHelp)
	h.markDesks(v.who.ID, partHelp)
	for _, row := range before {
		h.markDesks(row.PersonID, partHelp)
	}
	return err
}

func (v *View) raiseHand(ctx context.Context, request json.RawMessage) (any, error) {
	var raised struct{ Question string }
	if err := decode(request, &raised); err != nil {
		return nil, err
	}
	question := strings.TrimSpace(raised.Question)
	if utf8.RuneCountInString(question) > MaxQuestion {
		return nil, classroom.Errorf(classroom.Invalid, "A question can have at most %d characters.", MaxQuestion)
	}
	return nil, v.changeQueue(ctx, func(q *query.Queries, classID int64) error {
		return q.RaiseHand(ctx, query.RaiseHandParams{ClassID: classID, PersonID: v.who.ID, Question: question, Now: v.hub.db.Now().UnixMilli()})
	})
}

func (v *View) lowerHand(ctx context.Context, _ json.RawMessage) (any, error) {
	return nil, v.changeQueue(ctx, func(q *query.Queries, classID int64) error {
		return q.LowerHand(ctx, query.LowerHandParams{ClassID: classID, PersonID: v.who.ID})
	})
}

// answerHand claims a hand, puts it back in its place in the queue, or takes it down.
func (v *View) answerHand(ctx context.Context, request json.RawMessage) (any, error) {
	var answer struct {
		Type string
		Hand int64
	}
	if err := decode(request, &answer); err != nil {
		return nil, err
	}
	return nil, v.changeQueue(ctx, func(q *query.Queries, classID int64) error {
		hand, err := q.FindHand(ctx, query.FindHandParams{ID: answer.Hand, ClassID: classID})
		others := hand.HelperID.Valid && hand.HelperID.Int64 != v.who.ID
		switch {
		case errors.Is(err, sql.ErrNoRows):
			return classroom.Errorf(classroom.NotFound, "That hand is no longer up.")
		case err != nil:
			return err
		case others && (answer.Type == actionClaim || !v.mayClose(hand.HelperID)):
			// It names nobody, since the wall may be on a projector.
			return classroom.Errorf(classroom.Conflict, "Somebody else has claimed that hand.")
		case answer.Type == actionClaim:
			return q.SetHelper(ctx, query.SetHelperParams{ID: answer.Hand, HelperID: optional(v.who.ID)})
		case answer.Type == actionRelease:
			return q.SetHelper(ctx, query.SetHelperParams{ID: answer.Hand})
		}
		return q.LowerHand(ctx, query.LowerHandParams{ClassID: classID, PersonID: hand.PersonID})
	})
}
