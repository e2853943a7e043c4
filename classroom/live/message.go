package live

import (
	"context"
	"encoding/json"
	"strings"
	"unicode/utf8"

	"sparkler/classroom"
	"sparkler/classroom/assignment"
	"sparkler/classroom/db"
	"sparkler/classroom/live/internal/query"
	"sparkler/classroom/mistake"
)

const (
	// MaxMessage is the most characters in a message.
	MaxMessage = 2000
	// listedMessages is how many of a student's latest messages their page gets.
	listedMessages = 20
)

// Message is one that a student was sent.
type Message struct {
	ID int64 `json:"id"`
	// Author is empty for a kept hint.
	Author string `json:"author"`
	// About is the student's own mistake, if the message is about one and they may know it.
	About string `json:"about"`
	Body  string `json:"body"`
	Read  bool   `json:"read"`
}

// recipient is a student with the mistake that a message is about.
type recipient struct {
	place
	mistake mistake.Mistake
}

// sendMessage writes to those who are in a group now, or to one student. Its result is how many they were.
func (v *View) sendMessage(ctx context.Context, request json.RawMessage) (any, error) {
	var m struct {
		Group, Body string
		Student     int64
		Keep        bool
	}
	if err := decode(request, &m); err != nil {
		return nil, err
	}
	if m.Body = strings.TrimSpace(m.Body); m.Body == "" || utf8.RuneCountInString(m.Body) > MaxMessage {
		return nil, classroom.Errorf(classroom.Invalid, "Write a message of at most %d characters.", MaxMessage)
	}
	h, group := v.hub, parseGroupID(m.Group)
	var to []recipient
	var made mistake.Mistake
	err := v.withRoom(func(r *room) {
		made = r.mistakes[group]
		for _, s := range r.students {
			at := v.placeOf(r, s)
			if own := s.in(at.exerciseID).mistake; made.Key != "" && !s.arrivedAt.IsZero() && (groupID{at.exerciseID, own.Key}) == group {
				to = append(to, recipient{at, own})
			} else if m.Group == "" && s.id == m.Student {
				to = append(to, recipient{place: at})
			}
		}
	})
	switch {
	case err != nil:
		return nil, err
	case m.Group == "" && len(to) == 0:
		return nil, classroom.Errorf(classroom.NotFound, "That student is not in this class.")
	case m.Keep && made.Key == "":
		return nil, classroom.Errorf(classroom.NotFound, "A hint needs a mistake that this class has made.")
	case !m.Keep && len(to) == 0:
		return nil, classroom.Errorf(classroom.Conflict, "Nobody is making this mistake any more. You can still keep the message as a hint.")
	}
	abouts := make([]string, len(to))
	for i, r := range to {
		if abouts[i], err = h.about(ctx, r); err != nil {
			return nil, err
		}
	}
	err = h.db.Write(ctx, func(tx *db.Tx) (err error) {
		q := query.New(tx)
		row := query.CreateMessageParams{AuthorID: optional(v.who.ID), Body: m.Body, Now: h.db.Now().UnixMilli()}
		if m.Keep {
			row.HintID, err = keepHint(ctx, q, query.ReplaceHintParams{
				ExerciseID: group.exerciseID, Mistake: group.key, Heading: made.General, Body: m.Body, Now: row.Now,
			})
		}
		for i := 0; i < len(to) && err == nil; i++ {
			row.PersonID, row.ExerciseID, row.About = to[i].personID, to[i].exerciseID, abouts[i]
			err = q.CreateMessage(ctx, row)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	h.tell(to...)
	return len(to), nil
}

// about words a mistake as far as the terms of whoever made it let them know it.
func (h *Hub) about(ctx context.Context, r recipient) (string, error) {
	if !r.mistake.Hidden {
		return r.mistake.ForStudent(false), nil
	}
	terms, err := assignment.New(h.db, h.courses).Terms(ctx, r.personID, r.exerciseID)
	return r.mistake.ForStudent(err == nil && terms.HiddenShown(h.db.Now())), err
}

// tell has students' messages sent again, and the hints that count them.
func (h *Hub) tell(to ...recipient) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, r := range to {
		h.markDesks(r.personID, partMessages)
	}
	for v := range h.walls {
		v.mark(partHints)
	}
}

func (v *View) messages(ctx context.Context) (any, error) {
	rows, err := query.New(v.hub.db).ListMessages(ctx, query.ListMessagesParams{PersonID: v.who.ID, ExerciseID: v.exerciseID, Most: listedMessages})
	messages := make([]Message, len(rows))
	for i, row := range rows {
		messages[i] = Message{ID: row.ID, Author: row.Author.String, About: row.About, Body: row.Body, Read: row.ReadAt.Valid}
	}
	return messages, err
}

func (v *View) readMessage(ctx context.Context, request json.RawMessage) (any, error) {
	var read struct{ Message int64 }
	if err := decode(request, &read); err != nil {
		return nil, err
	}
	h := v.hub
	err := h.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).ReadMessage(ctx, query.ReadMessageParams{ID: read.Message, PersonID: v.who.ID, Now: optional(h.db.Now().UnixMilli())})
	})
	h.mu.Lock()
	defer h.mu.Unlock()
	h.markDesks(v.who.ID, partMessages)
	return nil, err
}
