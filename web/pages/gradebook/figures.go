package gradebook

import (
	"math"
	"strconv"
	"time"

	"sparkler/classroom/gradebook"
	"sparkler/web/internal/page"
)

func points(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

func earned(t gradebook.Tally) string {
	if !t.Graded {
		return page.NoFigure
	}
	return points(t.Points)
}

func outOf(t gradebook.Tally, possible float64) string { return earned(t) + " of " + points(possible) }

func soFar(t gradebook.Tally) string {
	if share, ok := t.Percent(); ok {
		return page.Score(share)
	}
	return page.NoFigure
}

// exact is a score with its decimals, from which the points can be worked out.
func exact(score float64) string { return points(score) + "%" }

// mark is a word on a grade, and the tone that goes with it.
type mark struct{ word, tone string }

// marks returns the most urgent first.
func marks(t gradebook.Tally) (all []mark) {
	for _, m := range [...]struct {
		holds bool
		mark
	}{
		{t.Held, mark{"held", "warn"}},
		{t.Waiting, mark{"waiting", "plain"}},
		{t.Unmarked, mark{"to mark", "warn"}},
		{t.Missing, mark{"missing", "bad"}},
		{t.Overridden, mark{"override", "info"}},
		{t.Late, mark{"late", "warn"}},
		{t.Unreleased, mark{"unreleased", "plain"}},
	} {
		if m.holds {
			all = append(all, m.mark)
		}
	}
	return all
}

// inZone writes a time as the course's clocks show it, since they decide what is late.
func inZone(t time.Time, zone *time.Location) string {
	return t.In(zone).Format("2 Jan 2006, 15:04:05 MST")
}

func studentLink(f page.Frame, id int64) string { return f.Link(home + "/students/" + page.Number(id)) }

func exerciseLink(f page.Frame, slug string, query ...string) string {
	return f.Link(home+"/exercises/"+slug, query...)
}

func overridePath(studentID int64, slug string) string {
	return home + "/students/" + page.Number(studentID) + "/overrides/" + slug
}

func submissionLink(id int64) string { return "/submissions/" + page.Number(id) }
