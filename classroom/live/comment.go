package live

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/live/internal/query"
)

const (
	// MaxComments is the most open comments on one draft.
	MaxComments = 30
	// repinAfter is how many edits a stored pin may fall behind, each of which has to be read to follow it.
	repinAfter = 200
)

// Comment is an open comment on a line of a draft.
type Comment struct {
	ID     int64  `json:"id"`
	Author string `json:"author"`
	Body   string `json:"body"`
	File   string `json:"file"`
	// Line counts from 1. Quote is its start, by which a page whose text is ahead or behind can tell.
	Line  int    `json:"line"`
	Quote string `json:"quote"`
}

// Comments are those on one draft.
type Comments struct {
	Student  int64     `json:"student"`
	Exercise int64     `json:"exercise"`
	List     []Comment `json:"list"`
}

var errNotInClass = classroom.Errorf(classroom.NotFound, "That student is not in this class.")

// commented names a draft of one of a wall's students.
type commented struct{ Student, Exercise int64 }

// draftOf returns the draft that a request is about. A desk has only its own.
func (v *View) draftOf(c commented) (place, error) {
	if v.classID == 0 {
		return place{v.who.ID, v.exerciseID}, nil
	}
	at, refusal := place{c.Student, c.Exercise}, errNotInClass
	err := v.withRoom(func(r *room) {
		if _, included := r.exercise(c.Exercise); included && r.students[c.Student] != nil {
			refusal = nil
		}
	})
	if err != nil {
		return at, err
	}
	return at, refusal
}

func (v *View) addComment(ctx context.Context, request json.RawMessage) (any, error) {
	var c struct {
		commented
		File, Quote, Body string
		Line              int
	}
	if err := decode(request, &c); err != nil {
		return nil, err
	}
	if c.Body = strings.TrimSpace(c.Body); c.Body == "" || utf8.RuneCountInString(c.Body) > MaxMessage {
		return nil, classroom.Errorf(classroom.Invalid, "Write a comment of at most %d characters.", MaxMessage)
	}
	if c.Line < 1 {
		return nil, classroom.Errorf(classroom.Invalid, "Lines are counted from 1.")
	}
	h := v.hub
	at, err := v.draftOf(c.commented)
	if err != nil {
		return nil, err
	}
	pin, err := h.drafts.Pin(ctx, at.personID, at.exerciseID, c.File, c.Line, c.Quote)
	if err != nil {
		return nil, err
	}
	defer h.markComments(at)
	return nil, h.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		open, err := q.ListComments(ctx, query.ListCommentsParams{PersonID: at.personID, ExerciseID: at.exerciseID})
		if err != nil {
			return err
		}
		if len(open) >= MaxComments {
			return classroom.Errorf(classroom.TooLarge, "A draft can have %d open comments. Resolve one first.", MaxComments)
		}
		return q.CreateComment(ctx, query.CreateCommentParams{
			PersonID: at.personID, ExerciseID: at.exerciseID, AuthorID: optional(v.who.ID),
			Pin: encodePin(pin), Body: c.Body, Now: h.db.Now().UnixMilli(),
		})
	})
}

func (v *View) resolveComment(ctx context.Context, request json.RawMessage) (any, error) {
	var c struct {
		commented
		Comment int64
	}
	if err := decode(request, &c); err != nil {
		return nil, err
	}
	h := v.hub
	at, err := v.draftOf(c.commented)
	if err != nil {
		return nil, err
	}
	defer h.markComments(at)
	return nil, h.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).ResolveComment(ctx, query.ResolveCommentParams{
			ID: c.Comment, PersonID: at.personID, ExerciseID: at.exerciseID, Now: optional(h.db.Now().UnixMilli()),
		})
	})
}

func (h *Hub) markComments(at place) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.markDesks(at.personID, partComments)
	for v := range h.walls {
		if v.steppedIn == at {
			v.mark(partComments)
		}
	}
}

// moveComments has the lines of a draft's comments worked out again.
func moveComments(h *Hub, at place) {
	for v := range h.desks[at.personID] {
		if v.commented == at {
			v.mark(partComments)
		}
	}
	for v := range h.walls {
		if v.commented == at {
			v.mark(partComments)
		}
	}
}

// stepIn chooses the draft whose comments a wall is sent.
func (v *View) stepIn(_ context.Context, request json.RawMessage) (any, error) {
	var c commented
	if err := decode(request, &c); err != nil {
		return nil, err
	}
	var at place
	if c.Student != 0 {
		var err error
		if at, err = v.draftOf(c); err != nil {
			return nil, err
		}
	}
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	v.steppedIn = at
	v.mark(partComments)
	return nil, nil
}

// comments are those on the draft that a wall has stepped into, or on a desk's own, also outside a class.
func (v *View) comments(ctx context.Context) (any, error) {
	h, at := v.hub, place{v.who.ID, v.exerciseID}
	if v.classID != 0 {
		at = place{}
		_ = v.withRoom(func(*room) { at = v.steppedIn })
	}
	found := Comments{at.personID, at.exerciseID, []Comment{}}
	rows, err := query.New(h.db).ListComments(ctx, query.ListCommentsParams{PersonID: at.personID, ExerciseID: at.exerciseID})
	h.mu.Lock()
	if v.commented = at; len(rows) == 0 {
		v.commented = place{}
	}
	h.mu.Unlock()
	if len(rows) == 0 {
		return found, err
	}
	now, err := h.drafts.Peek(ctx, at.personID, at.exerciseID)
	if err != nil {
		return found, err
	}
	for _, row := range rows {
		pin, err := h.follow(ctx, at, row, now)
		if err != nil {
			return found, fmt.Errorf("comment %d: %w", row.ID, err)
		}
		if pin.Line > 0 {
			found.List = append(found.List, Comment{row.ID, row.Author.String, row.Body, pin.File, pin.Line, pin.Quote})
		}
	}
	return found, nil
}

func (h *Hub) follow(ctx context.Context, at place, row query.ListCommentsRow, now draft.Snapshot) (draft.Pin, error) {
	var stored draft.Pin
	if err := json.Unmarshal([]byte(row.Pin), &stored); err != nil {
		return stored, err
	}
	pin, err := h.drafts.Follow(ctx, at.personID, at.exerciseID, stored, now)
	if err != nil || pin.Line == 0 || pin.Draft == stored.Draft && pin.Version-stored.Version < repinAfter {
		return pin, err
	}
	return pin, h.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).RepinComment(ctx, query.RepinCommentParams{ID: row.ID, Pin: encodePin(pin)})
	})
}

func encodePin(pin draft.Pin) string {
	text, _ := json.Marshal(pin) // It has only strings and whole numbers.
	return string(text)
}
