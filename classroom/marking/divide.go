package marking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/marking/internal/query"
)

const maxParts = 1000

// portion is one marker's part of a division.
type portion struct {
	Marker
	parts float64
	given int
}

// Divide lets an instructor deal out the unmarked work, in an order unrelated to
// names, by the parts typed for each marker's id. Marked work stays with whoever
// marked it. With no parts at all, the work is anybody's again.
func (s *Store) Divide(ctx context.Context, who account.Person, p Place, parts map[int64]string) error {
	if _, err := s.courses.AsInstructor(ctx, who, p.CourseID); err != nil {
		return err
	}
	pile, err := s.Pile(ctx, who, p)
	if err != nil {
		return err
	}
	var portions []*portion
	for _, m := range pile.Markers {
		n, err := readNumber("The parts of "+m.Name, cmp.Or(strings.TrimSpace(parts[m.ID]), "0"), 0, maxParts)
		if err != nil {
			return err
		}
		if n > 0 {
			portions = append(portions, &portion{Marker: m, parts: n})
		}
	}
	return s.writeMarked(ctx, s.courses.AsInstructor, who, p, func(c change) error {
		if err := c.q.ClearAllotments(ctx, c.ID); err != nil {
			return err
		}
		if len(portions) == 0 {
			return c.record(ctx, 0, "marking_divide", "Left the marking of “%s” to anybody.", c.Title)
		}
		markers, told := c.Rubric.divide(pile, portions)
		for personID, markerID := range markers {
			if err := c.q.Allot(ctx, query.AllotParams{ExerciseID: c.ID, PersonID: personID, MarkerID: markerID}); err != nil {
				return err
			}
		}
		return c.record(ctx, 0, "marking_divide", "Divided the unmarked work in “%s”: %s.", c.Title, told)
	})
}

// divide returns each student's marker, and a description.
func (r *Rubric) divide(pile Pile, portions []*portion) (map[int64]int64, string) {
	markers := map[int64]int64{}
	deal := func(students []int64) {
		slices.SortFunc(students, func(a, b int64) int { return cmp.Compare(r.alias(a), r.alias(b)) })
		for _, id := range students {
			next := slices.MinFunc(portions, func(a, b *portion) int {
				return cmp.Compare((float64(a.given)+0.5)/a.parts, (float64(b.given)+0.5)/b.parts)
			})
			next.given++
			markers[id] = next.ID
		}
	}
	var unmarked []int64
	for _, s := range pile.Scripts {
		if !s.Marked {
			unmarked = append(unmarked, s.personID)
		} else if s.authorID != 0 {
			markers[s.personID] = s.authorID
		}
	}
	deal(unmarked)
	var told []string
	for _, p := range portions {
		told = append(told, fmt.Sprintf("%d to %s", p.given, p.Name))
	}
	// Those who have yet to submit are dealt last, so that they skew nobody's share of what is there.
	deal(pile.absent)
	return markers, strings.Join(told, ", ")
}
