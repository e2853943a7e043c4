package live

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/live/internal/query"
)

const (
	// MaxPresented is how many UTF-16 units of a presenter's files each student is sent.
	MaxPresented = 20_000
	// frontGap is the least time between two readings of the presenter's work.
	frontGap = 100 * time.Millisecond
)

// Screen is the presenter's editor and console.
type Screen struct {
	Presenter string       `json:"presenter"`
	Files     []draft.File `json:"files"`
	// Omitted names the files for which MaxPresented left no room.
	Omitted []string     `json:"omitted"`
	Console ConsoleState `json:"console"`
}

// front is what a class is shown. It is encoded once for all its students.
type front struct {
	// These are guarded by Hub.mu. The place is zero while nobody presents.
	place
	name    string
	console *Console
	// current says that nothing has changed since screen was begun.
	current bool

	// reading guards the rest, and is taken before Hub.mu.
	reading sync.Mutex
	loaded  bool
	readAt  time.Time
	screen  json.RawMessage
}

// again returns a front that is still to be loaded, and has the console that f had.
func (f *front) again() *front {
	if f == nil {
		return nil
	}
	return &front{console: f.console}
}

// showFront tells a class that its presenter has typed, or that their program has printed.
func showFront(h *Hub, at place) {
	for _, r := range h.rooms {
		f := r.front
		if f == nil || f.place != at {
			continue
		}
		// The hub forgets the console of somebody who has no exercise page open.
		if console := h.consoles[at]; console != nil {
			f.console = console
		}
		// Otherwise every page is still to render the last change, and will get this one with it.
		if f.current {
			f.current = false
			for id := range r.students {
				h.markDesks(id, partFront)
			}
		}
	}
}

// findPresenter returns a class's presenter, or the zero row. It takes down one who is no longer of the staff.
func (h *Hub) findPresenter(ctx context.Context, classID int64) (query.FindPresenterRow, error) {
	row, err := query.New(h.db).FindPresenter(ctx, classID)
	if errors.Is(err, sql.ErrNoRows) {
		return query.FindPresenterRow{}, nil
	} else if err != nil || row.Staff == 1 {
		return row, err
	}
	return query.FindPresenterRow{}, h.db.Write(ctx, func(tx *db.Tx) error {
		return query.New(tx).DeleteThisPresenter(ctx, query.DeleteThisPresenterParams{ClassID: classID, PersonID: row.ID})
	})
}

// withFront calls use with the front of the view's class, while it holds reading. If nobody presents, the result is nil.
func (v *View) withFront(ctx context.Context, use func(*front) (any, error)) (any, error) {
	var f *front
	var classID int64
	_ = v.withRoom(func(r *room) {
		if r.front == nil {
			r.front = &front{}
		}
		f, classID = r.front, r.ID
	})
	if f == nil {
		return nil, nil
	}
	f.reading.Lock()
	defer f.reading.Unlock()
	if !f.loaded {
		row, err := v.hub.findPresenter(ctx, classID)
		if err != nil {
			return nil, err
		}
		v.hub.mu.Lock()
		f.place, f.name, f.loaded = place{row.ID, row.ExerciseID}, row.Name, true
		if f.console != nil && f.console.at != f.place {
			f.console = nil
		}
		f.console = cmp.Or(v.hub.consoles[f.place], f.console)
		v.hub.mu.Unlock()
	}
	if f.personID == 0 {
		return nil, nil
	}
	return use(f)
}

// presenter tells a wall who presents, or is nil.
func (v *View) presenter(ctx context.Context) (any, error) {
	return v.withFront(ctx, func(f *front) (any, error) {
		return map[string]any{"name": f.name, "mine": f.personID == v.who.ID}, nil
	})
}

// screen is the Screen for a desk in the presenter's exercise, or nil.
func (v *View) screen(ctx context.Context) (any, error) {
	h := v.hub
	return v.withFront(ctx, func(f *front) (any, error) {
		if f.exerciseID != v.exerciseID {
			return nil, nil
		}
		h.mu.Lock()
		current := f.current
		h.mu.Unlock()
		if current && f.screen != nil {
			return f.screen, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(time.Until(f.readAt.Add(frontGap))):
		}
		h.mu.Lock()
		console := f.console
		f.current, f.screen, f.readAt = true, nil, time.Now()
		h.mu.Unlock()
		now, err := h.drafts.Peek(ctx, f.personID, f.exerciseID)
		if err != nil {
			return nil, err
		}
		screen := Screen{Presenter: f.name, Files: []draft.File{}, Omitted: []string{}, Console: console.state(shownOutput)}
		left := MaxPresented
		for _, file := range now.Files {
			if len(file.Content) > left {
				screen.Omitted = append(screen.Omitted, file.Name)
			} else {
				screen.Files, left = append(screen.Files, file), left-len(file.Content)
			}
		}
		f.screen, err = json.Marshal(screen)
		return f.screen, err
	})
}

// present shows the class the viewer's draft of its current exercise, in place of anybody else's.
func (v *View) present(ctx context.Context, request json.RawMessage) (any, error) {
	var shown struct{ Exercise int64 }
	if err := decode(request, &shown); err != nil {
		return nil, err
	}
	return nil, v.lead(ctx, func(q *query.Queries) (int64, error) {
		rows, err := q.SetPresenter(ctx, query.SetPresenterParams{ClassID: v.classID, PersonID: v.who.ID, ExerciseID: shown.Exercise})
		if err == nil && rows == 0 {
			err = classroom.Errorf(classroom.Conflict, "The class is not on that exercise any more.")
		}
		return rows, err
	})
}

func (v *View) stopPresenting(ctx context.Context, _ json.RawMessage) (any, error) {
	return nil, v.lead(ctx, func(q *query.Queries) (int64, error) { return 1, q.DeletePresenter(ctx, v.classID) })
}
