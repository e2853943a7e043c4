package live

import (
	"context"
	"encoding/json"
	"time"

	"sparkler/classroom"
)

// typingFor is how long after a keystroke a student counts as typing.
const typingFor = 8 * time.Second

// MaxShown is the most tiles whose code a wall follows at once.
const MaxShown = 300

// Presence says whether a student is there.
type Presence string

// The kinds of presence.
const (
	Typing Presence = "typing"
	Idle   Presence = "idle"
	// Gone has been in the class, and has none of its exercises open.
	Gone Presence = "gone"
	// Absent has not been in the class. Nothing of their work is shown.
	Absent Presence = "absent"
)

// Row is what a wall knows of every student, on screen or not.
type Row struct {
	Name     string   `json:"name"`
	Presence Presence `json:"presence"`
	// Exercise is the one that the rest is about.
	Exercise int64 `json:"exercise"`
	// Marks has a character for each test: p passed, f failed, - not run.
	Marks     string `json:"marks,omitempty"`
	Submitted bool   `json:"submitted,omitempty"`
	Completed bool   `json:"completed,omitempty"`
	// Score is the best of the submissions.
	Score float64 `json:"score,omitempty"`
	// Trouble says why the student is struggling, and Need how badly.
	Trouble string `json:"trouble,omitempty"`
	Need    int    `json:"need,omitempty"`
	// Group is the ID of their mistake's group.
	Group string `json:"group,omitempty"`
}

// Figures sum up a class, or the exercise that a wall is narrowed to.
type Figures struct {
	Enrolled     int `json:"enrolled"`
	Participants int `json:"participants"`
	// Completed counts the participants who have completed every exercise.
	Completed int `json:"completed"`
	// Rate is Completed in percent of Participants.
	Rate float64 `json:"rate"`
	// Average is that of the participants' best scores, or nil before the first submission.
	Average    *float64 `json:"average"`
	Struggling int      `json:"struggling"`
}

// wallClass is the class with the names of its tests, or nil once it has ended.
func (v *View) wallClass(ctx context.Context) (any, error) {
	type test struct {
		Name   string `json:"name"`
		Hidden bool   `json:"hidden"`
	}
	state := struct {
		Class
		Tests map[int64][]test `json:"tests"`
	}{Tests: map[int64][]test{}}
	if v.withRoom(func(r *room) { state.Class = r.Class }) != nil {
		return nil, nil
	}
	for _, e := range state.Exercises {
		whole, err := v.hub.courses.Version(ctx, e.versionID)
		if err != nil {
			return nil, err
		}
		for _, t := range whole.Tests {
			state.Tests[e.ID] = append(state.Tests[e.ID], test{t.Name, t.Hidden})
		}
	}
	return state, nil
}

// withRoom calls use while it holds Hub.mu, or returns an error if the view has no class.
func (v *View) withRoom(use func(*room)) error {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	r := v.room()
	if r == nil {
		return errEnded
	}
	use(r)
	return nil
}

// placeOf returns the work of a student that the wall shows. The caller holds Hub.mu.
func (v *View) placeOf(r *room, s *student) place {
	for _, id := range [...]int64{v.focus, s.exerciseID} {
		if _, included := r.exercise(id); included {
			return place{s.id, id}
		}
	}
	return place{s.id, r.Current.ID}
}

// row describes a student. The caller holds Hub.mu.
func (v *View) row(r *room, s *student, now time.Time) Row {
	at := v.placeOf(r, s)
	row := Row{Name: s.name, Presence: Absent, Exercise: at.exerciseID}
	if s.arrivedAt.IsZero() {
		return row
	}
	w := s.in(at.exerciseID)
	connected, typedAt := v.hub.connected(r, s), s.in(s.exerciseID).typedAt
	switch {
	// Edits also arrive from behind a filter that blocks WebSockets.
	case now.Sub(typedAt) < typingFor && (connected || typedAt.After(s.leftAt)):
		row.Presence = Typing
	case connected:
		row.Presence = Idle
	default:
		row.Presence = Gone
	}
	if row.Presence != Gone && at.exerciseID == s.exerciseID {
		row.Trouble, row.Need = r.trouble(s, w, now)
	}
	row.Marks, row.Submitted, row.Completed, row.Score = w.tests.Marks, w.submitted, w.completed, w.best
	if w.mistake.Key != "" {
		row.Group = groupID{at.exerciseID, w.mistake.Key}.String()
	}
	return row
}

func (v *View) changedRows(context.Context) (any, error) {
	rows, now := make(map[int64]Row, len(v.sentRows)), v.hub.db.Now()
	_ = v.withRoom(func(r *room) {
		for id, s := range r.students {
			rows[id] = v.row(r, s, now)
		}
	})
	changed := changes(v.sentRows, rows)
	v.sentRows = rows
	return changed, nil
}

func (v *View) figures(context.Context) (any, error) {
	var f Figures
	var sum, scores float64
	now := v.hub.db.Now()
	_ = v.withRoom(func(r *room) {
		exercises := r.Exercises
		if only, narrowed := r.exercise(v.focus); narrowed {
			exercises = []Exercise{only}
		}
		f.Enrolled = len(r.students)
		for _, s := range r.students {
			if s.arrivedAt.IsZero() {
				continue
			}
			completed := 0
			for _, e := range exercises {
				w := s.in(e.ID)
				if w.completed {
					completed++
				}
				if w.submitted {
					// Whole hundredths add up to the same in any order.
					sum, scores = sum+float64(int(w.best*100+0.5)), scores+1
				}
			}
			if f.Participants++; completed == len(exercises) {
				f.Completed++
			}
			if v.row(r, s, now).Need > 0 {
				f.Struggling++
			}
		}
	})
	if f.Participants > 0 {
		f.Rate = 100 * float64(f.Completed) / float64(f.Participants)
	}
	if scores > 0 {
		f.Average = new(sum / scores / 100)
	}
	return f, nil
}

// show says all that a wall has on screen.
func (v *View) show(_ context.Context, request json.RawMessage) (any, error) {
	var screen struct {
		Students         []int64
		Opened, Exercise int64
	}
	if err := decode(request, &screen); err != nil {
		return nil, err
	}
	if len(screen.Students) > MaxShown {
		return nil, classroom.Errorf(classroom.TooLarge, "A wall can follow the code of %d students at once.", MaxShown)
	}
	shown := map[int64]bool{}
	for _, id := range screen.Students {
		shown[id] = true
	}
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	if v.look(shown, screen.Opened); v.focus != screen.Exercise {
		v.focus = screen.Exercise
		for id := range shown {
			v.hub.markDesks(id, partWatchers)
		}
		v.hub.markDesks(v.opened, partWatchers)
		v.mark(partRows, partFigures, partGroups)
	}
	v.mark(partTiles, partOpened)
	return nil, nil
}

// look changes whose code the wall follows, and tells them. The caller holds Hub.mu.
func (v *View) look(shown map[int64]bool, opened int64) {
	for id := range changes(v.shown, shown) {
		v.hub.markDesks(id, partWatchers)
	}
	if opened != v.opened {
		v.hub.markDesks(v.opened, partWatchers)
		v.hub.markDesks(opened, partWatchers)
	}
	v.shown, v.opened = shown, opened
}
