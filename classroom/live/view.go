package live

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
)

// View is what one page follows: a wall, which is a class as staff see it, or a
// desk, which is an exercise page. Whoever opens it calls Run, and then Close.
type View struct {
	hub      *Hub
	who      account.Person
	courseID int64
	role     course.Role
	// A wall has a classID, and a desk an exerciseID.
	classID, exerciseID int64
	slug                string
	openedAt            time.Time
	parts               []part
	actions             map[string]action
	wake                chan struct{}

	// These are guarded by Hub.mu.
	dirty map[string]bool
	// seen counts the updates that the page has taken in.
	seen int64
	// refusal ends the view. checkedAt is when its rights were last checked.
	refusal   error
	checkedAt time.Time
	// shown are the students whose tiles are on screen, opened the one whose tile
	// is open, and focus the one exercise that the wall is narrowed to.
	shown         map[int64]bool
	opened, focus int64
	// steppedIn is the draft whose comments a wall shows. commented is that, or a desk's own, while it has any.
	steppedIn, commented place

	// These belong to Run.
	sentRows  map[int64]Row
	sentTiles map[int64]Tile
}

// all, as the names of parts, stands for every part.
var all []string

func (h *Hub) newView(who account.Person, parts []part, actions map[string]action) *View {
	v := &View{hub: h, who: who, openedAt: h.db.Now(), parts: parts, actions: actions, wake: make(chan struct{}, 1), dirty: map[string]bool{}}
	v.mark(all...)
	return v
}

// Wall opens a class to one of its course's staff.
func (h *Hub) Wall(ctx context.Context, who account.Person, classID int64) (*View, error) {
	in, err := h.asStaff(ctx, who, classID)
	if err != nil {
		return nil, err
	}
	v := h.newView(who, wallParts, wallActions)
	v.courseID, v.role, v.classID = in.ID, in.Role, classID
	h.mu.Lock()
	defer h.mu.Unlock()
	h.walls[v] = true
	return v, nil
}

// Desk opens the view of an exercise's page, whether or not a class is live.
func (h *Hub) Desk(ctx context.Context, who account.Person, courseID int64, slug string) (*View, error) {
	exercise, err := h.courses.Exercise(ctx, who, courseID, slug)
	if err != nil {
		return nil, err
	}
	v := h.newView(who, deskParts, deskActions)
	v.courseID, v.role, v.exerciseID = exercise.CourseID, exercise.Role, exercise.ID
	// Spread out, since a class's checks in one go would hold up its keystrokes.
	v.slug, v.checkedAt = slug, v.openedAt.Add(-rand.N(deskCheckEvery))
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.desks[who.ID] == nil {
		h.desks[who.ID] = map[*View]bool{}
	}
	h.desks[who.ID][v] = true
	h.moved(who.ID)
	for _, r := range h.rooms {
		if r.CourseID == v.courseID && !v.role.Staff() && r.students[who.ID] == nil {
			signal(h.newcomer)
		}
	}
	return v, nil
}

// Close forgets the view.
func (v *View) Close() {
	h := v.hub
	h.mu.Lock()
	defer h.mu.Unlock()
	if v.classID != 0 {
		v.look(nil, 0)
		delete(h.walls, v)
		return
	}
	if delete(h.desks[v.who.ID], v); len(h.desks[v.who.ID]) == 0 {
		delete(h.desks, v.who.ID)
	}
	h.moved(v.who.ID)
}

// moved follows a person who has opened or closed a page. The caller holds mu.
func (h *Hub) moved(personID int64) {
	for _, r := range h.rooms {
		if s := r.students[personID]; s != nil {
			if h.seat(r, s); !h.connected(r, s) {
				s.leftAt = h.db.Now()
			}
			h.markWalls(r.ID, partRows, partFigures, partGroups)
			h.markDesks(personID, partWatchers)
			h.showChange(r, s)
		}
	}
}

// mark has parts sent again: all of them, if it names none. The caller holds Hub.mu.
func (v *View) mark(names ...string) {
	for _, p := range v.parts {
		if !v.dirty[p.name] && (len(names) == 0 || slices.Contains(names, p.name)) {
			v.dirty[p.name] = true
			signal(v.wake)
		}
	}
}

// room returns the view's class, or nil. A student who is in several gets the
// newest that has the page's exercise, or else the newest. The caller holds Hub.mu.
func (v *View) room() (found *room) {
	if v.classID != 0 {
		return v.hub.rooms[v.classID]
	}
	var foundHere bool
	for _, r := range v.hub.rooms {
		if r.CourseID != v.courseID || r.students[v.who.ID] == nil {
			continue
		}
		if _, here := r.exercise(v.exerciseID); found == nil || here && !foundHere || here == foundHere && r.ID > found.ID {
			found, foundHere = r, here
		}
	}
	return found
}

// checkViews ends the views of those who have lost their class or exercise, or have another role.
func (h *Hub) checkViews(ctx context.Context) {
	now := h.db.Now()
	h.mu.Lock()
	var views []*View
	addDue := func(among map[*View]bool, every time.Duration) {
		for v := range among {
			if now.Sub(v.checkedAt).Abs() >= every {
				views, v.checkedAt = append(views, v), now
			}
		}
	}
	addDue(h.walls, reloadEvery)
	for _, own := range h.desks {
		addDue(own, deskCheckEvery)
	}
	h.mu.Unlock()
	for _, v := range views {
		err := v.check(ctx)
		if code := classroom.CodeOf(err); code == classroom.Forbidden || code == classroom.NotFound {
			h.mu.Lock()
			v.refusal = err
			h.mu.Unlock()
			signal(v.wake)
		}
	}
}

// check returns an error unless the viewer still has the role in which they opened the view.
func (v *View) check(ctx context.Context) error {
	role, err := v.presentRole(ctx)
	if err == nil && role != v.role {
		return classroom.Errorf(classroom.Forbidden, "Your role in this course has changed.")
	}
	return err
}

func (v *View) presentRole(ctx context.Context) (course.Role, error) {
	if v.classID != 0 {
		in, err := v.hub.courses.AsStaff(ctx, v.who, v.courseID)
		return in.Role, err
	}
	exercise, err := v.hub.courses.Exercise(ctx, v.who, v.courseID, v.slug)
	return exercise.Role, err
}

// Do carries out the action that a page's message names, and returns its result.
func (v *View) Do(ctx context.Context, name string, request json.RawMessage) (any, error) {
	if name == "seen" {
		return nil, v.confirm(request)
	}
	do := v.actions[name]
	if do == nil {
		return nil, classroom.Errorf(classroom.Invalid, "Unknown message type %.40q.", name)
	}
	// A refusal ends only Run, which a page that does not read can hold up.
	if name != actionShow {
		if err := v.check(ctx); err != nil {
			return nil, err
		}
	}
	return do(v, ctx, request)
}

// decode reads an action's request.
func decode(request json.RawMessage, into any) error {
	if err := json.Unmarshal(request, into); err != nil {
		return classroom.Errorf(classroom.Invalid, "Malformed message: %.200v.", err)
	}
	return nil
}
