package live

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
)

// maxGroups is the most groups that a wall is sent, largest first, and
// maxMistakes the most that a class remembers having sent.
const maxGroups, maxMistakes = 50, 5000

// groupID names a mistake in an exercise.
type groupID struct {
	exerciseID int64
	key        string
}

func (id groupID) String() string { return strconv.FormatInt(id.exerciseID, 10) + "/" + id.key }

func parseGroupID(text string) groupID {
	exercise, key, _ := strings.Cut(text, "/")
	id, _ := strconv.ParseInt(exercise, 10, 64)
	return groupID{id, key}
}

// Group is the students who are making the same mistake.
type Group struct {
	ID       string `json:"id"`
	Exercise int64  `json:"exercise"`
	// Heading has the names and numbers only if they are the same for all.
	Heading string `json:"heading"`
	// Test is empty unless it showed on the same test for all.
	Test     string  `json:"test,omitempty"`
	Hidden   bool    `json:"hidden,omitempty"`
	Students []int64 `json:"students"`
}

func (v *View) groups(context.Context) (any, error) {
	byID := map[groupID]*Group{}
	_ = v.withRoom(func(r *room) {
		if len(r.mistakes) > maxMistakes {
			clear(r.mistakes)
		}
		for _, s := range r.students {
			at := v.placeOf(r, s)
			m := s.in(at.exerciseID).mistake
			if m.Key == "" || s.arrivedAt.IsZero() {
				continue
			}
			id := groupID{at.exerciseID, m.Key}
			g := byID[id]
			if g == nil {
				g = &Group{ID: id.String(), Exercise: at.exerciseID, Heading: m.Text, Test: m.Test, Hidden: m.Hidden}
				byID[id], r.mistakes[id] = g, m
			}
			// One wrong output can be worded in two ways, and the choice must not depend on the map's order.
			if m.General < r.mistakes[id].General {
				r.mistakes[id], g.Heading = m, m.General
			}
			if g.Students = append(g.Students, s.id); g.Heading != m.Text {
				g.Heading = r.mistakes[id].General
			}
			if g.Test != m.Test {
				g.Test = ""
			}
		}
	})
	groups := make([]*Group, 0, len(byID))
	for _, g := range byID {
		slices.Sort(g.Students)
		groups = append(groups, g)
	}
	slices.SortFunc(groups, func(a, b *Group) int {
		return cmp.Or(len(b.Students)-len(a.Students), strings.Compare(a.Heading, b.Heading), strings.Compare(a.ID, b.ID))
	})
	return groups[:min(len(groups), maxGroups)], nil
}
