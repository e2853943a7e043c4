package pages

import (
	"slices"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/submission"
)

// group is an assignment as one person stands in it.
type group struct {
	assignment.Assignment
	terms assignment.Terms
	rows  []groupRow
}

type groupRow struct {
	submission.Standing
	points float64
}

// groupExercises sorts a person's exercises into their assignments, and those that are in none.
func groupExercises(p submission.Progress) (groups []group, practice []submission.Standing) {
	standings := map[int64]submission.Standing{}
	for _, s := range p.Exercises {
		standings[s.ID] = s
		if s.Terms.AssignmentID == 0 {
			practice = append(practice, s)
		}
	}
	for _, a := range p.Assignments {
		g := group{Assignment: a}
		for _, item := range a.Exercises {
			if s, ok := standings[item.ID]; ok {
				g.terms, g.rows = s.Terms, append(g.rows, groupRow{s, item.Points})
			}
		}
		if len(g.rows) > 0 {
			groups = append(groups, g)
		}
	}
	return groups, practice
}

// inPageOrder lists a person's exercises as the course page does.
func inPageOrder(p submission.Progress) (list []submission.Standing) {
	groups, practice := groupExercises(p)
	for _, g := range groups {
		for _, row := range g.rows {
			list = append(list, row.Standing)
		}
	}
	return append(list, practice...)
}

// points returns what the group has earned of what it can, and whether a withheld score is missing from that.
func (g group) points() (earned, possible float64, withheld bool) {
	for _, row := range g.rows {
		score, known := row.Counted()
		earned, possible = earned+assignment.Earned(score, row.points), possible+row.points
		withheld = withheld || (row.Withheld || row.Unmarked) && !known
	}
	return earned, possible, withheld
}

// awaited says what the group's missing scores wait for.
func (g group) awaited() string {
	if slices.ContainsFunc(g.rows, func(row groupRow) bool { return row.Withheld && !row.Terms.Marking.Alone() }) {
		return scoresCome(g.terms)
	}
	return marksCome
}

// state names the first two only to staff, since a student has no such group.
func (g group) state(now time.Time) (text, tone string) {
	switch {
	case !g.Published:
		return "Draft", "plain"
	case now.Before(g.terms.Opens):
		return "Not open yet", "plain"
	case g.terms.Closed(now):
		return "Closed", "plain"
	case g.terms.LateDays(now) > 0:
		return "Past due", "warn"
	}
	return "Open", "info"
}

// examsToStart are those of which a student is shown nothing but the title.
func examsToStart(p submission.Progress) (list []assignment.Assignment) {
	for _, a := range p.Assignments {
		if a.Exam != nil && a.Published && len(a.Exercises) == 0 {
			list = append(list, a)
		}
	}
	return list
}
