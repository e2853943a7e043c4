package live

import (
	"context"
	"slices"
)

// deskClass is a student's class as far as they need to know it, or nil.
func (v *View) deskClass(context.Context) (state any, _ error) {
	_ = v.withRoom(func(r *room) {
		_, here := r.exercise(v.exerciseID)
		state = struct {
			ID      int64    `json:"id"`
			Title   string   `json:"title"`
			Current Exercise `json:"current"`
			Paused  bool     `json:"paused"`
			// Here says that the page's exercise is one of the class's.
			Here bool `json:"here"`
		}{r.ID, r.Title, r.Current, r.Paused, here}
	})
	return state, nil
}

// watchers names the staff who have the page's code before them: on a tile of
// their wall, or close up.
func (v *View) watchers(context.Context) (any, error) {
	h, at := v.hub, place{v.who.ID, v.exerciseID}
	h.mu.Lock()
	defer h.mu.Unlock()
	wall, closeUp := []string{}, append([]string{}, h.watchers[at]...)
	for other := range h.walls {
		r := other.room()
		if r == nil || r.students[at.personID] == nil || other.placeOf(r, r.students[at.personID]) != at {
			continue
		}
		if other.opened == at.personID {
			closeUp = append(closeUp, other.who.Name)
		} else if other.shown[at.personID] {
			wall = append(wall, other.who.Name)
		}
	}
	slices.Sort(wall)
	slices.Sort(closeUp)
	return map[string][]string{"wall": slices.Compact(wall), "close": slices.Compact(closeUp)}, nil
}
