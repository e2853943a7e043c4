package term

import (
	"time"

	"sparkler/classroom/assignment"
)

// shift moves times by whole calendar days and keeps what the clock on the wall shows.
type shift struct {
	from, to *time.Location
	days     int
}

// wall is what t's own clocks show, as a time in UTC, where no day is short or long.
func wall(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
}

// daysBetween counts the calendar days from one date to another, each in its own zone.
func daysBetween(from, to time.Time) int {
	const day = 24 * 60 * 60
	number := func(t time.Time) int64 {
		return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix() / day
	}
	return int(number(to) - number(from))
}

// move also reports whether the clocks skip that time on the new day. It is then
// the moment of the change, so that times keep their order.
func (s shift) move(t time.Time) (moved time.Time, skipped bool) {
	if t.IsZero() {
		return t, false
	}
	w := wall(t.In(s.from)).AddDate(0, 0, s.days)
	moved = time.Date(w.Year(), w.Month(), w.Day(), w.Hour(), w.Minute(), w.Second(), w.Nanosecond(), s.to)
	start, end := moved.ZoneBounds()
	switch wall(moved).Compare(w) {
	case -1:
		return end, true
	case 1:
		return start, true
	}
	return moved, false
}

func (s shift) dates(d assignment.Dates) (moved assignment.Dates, skipped bool) {
	for _, t := range []*time.Time{&d.Opens, &d.Due, &d.Closes} {
		var gap bool
		*t, gap = s.move(*t)
		skipped = skipped || gap
	}
	return d, skipped
}
