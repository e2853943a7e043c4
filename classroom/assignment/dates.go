package assignment

import (
	"cmp"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"sparkler/classroom"
)

// A year outside these is a slip of the hand.
const minYear, maxYear = 2000, 2199

// Dates are when work opens, is due and closes. A zero time means open from the
// start, never due, or never closed.
type Dates struct {
	Opens, Due, Closes time.Time
}

// over fills in what d leaves unset from base.
func (d Dates) over(base Dates) Dates {
	return Dates{cmp.Or(d.Opens, base.Opens), cmp.Or(d.Due, base.Due), cmp.Or(d.Closes, base.Closes)}
}

// widest takes the more generous of each date.
func (d Dates) widest(other Dates) Dates {
	if other.Opens.Before(d.Opens) {
		d.Opens = other.Opens
	}
	return Dates{d.Opens, laterEnd(d.Due, other.Due), laterEnd(d.Closes, other.Closes)}
}

// laterEnd returns the later of two ends, of which a zero one never comes.
func laterEnd(a, b time.Time) time.Time {
	if a.IsZero() || (!b.IsZero() && a.After(b)) {
		return a
	}
	return b
}

// postpone moves an end to a later time. One that never comes stays so.
func postpone(end, to time.Time) time.Time {
	if !end.IsZero() && to.After(end) {
		return to
	}
	return end
}

// readings returns the first and last moment at which the clocks of zone show
// wall, which is given in UTC. They differ in the hour that a clock change
// repeats. In the hour that it skips, exists is false and both are the moment
// at which an unchanged clock would have shown it.
func readings(wall time.Time, zone *time.Location) (first, last time.Time, exists bool) {
	const day = 24 * time.Hour
	reading := func(near time.Time) (time.Time, bool) {
		_, assumed := near.In(zone).Zone()
		at := wall.Add(-time.Duration(assumed) * time.Second).In(zone)
		_, actual := at.Zone()
		return at, actual == assumed
	}
	first, before := reading(wall.Add(-day))
	last, after := reading(wall.Add(day))
	switch {
	case !after:
		last = first
	case !before:
		first = last
	}
	return first, last, before || after
}

func fromMillis(n sql.NullInt64) time.Time {
	if !n.Valid {
		return time.Time{}
	}
	return time.UnixMilli(n.Int64)
}

func toMillis(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}

// FormatTime writes a time as the clocks of zone show it, with the zone's abbreviation.
func FormatTime(t time.Time, zone *time.Location) string {
	return t.In(cmp.Or(zone, time.UTC)).Format("Mon 2 Jan 2006, 15:04 MST")
}

// ParseDates reads times as typed in zone, such as 2026-10-31T20:00 or nothing.
// A time that a clock change skips is refused. Of one that comes twice it takes
// the reading that favours students, and says so in note.
func ParseDates(opens, due, closes string, zone *time.Location) (d Dates, note string, err error) {
	for _, field := range []struct {
		name, text string
		into       *time.Time
	}{{"opening", opens, &d.Opens}, {"due", due, &d.Due}, {"closing", closes, &d.Closes}} {
		text := strings.Replace(strings.TrimSpace(field.text), " ", "T", 1)
		if text == "" {
			continue
		}
		wall, err := time.Parse("2006-01-02T15:04", text)
		if err != nil {
			wall, err = time.Parse("2006-01-02T15:04:00", text)
		}
		if err != nil || wall.Year() < minYear || wall.Year() > maxYear {
			return Dates{}, "", invalid("The %s time %.40q is not a date and time between %d and %d. Write it as in 2026-10-31 20:00.", field.name, field.text, minYear, maxYear)
		}
		first, last, exists := readings(wall, zone)
		if !exists {
			return Dates{}, "", invalid("The %s time, %s, does not exist in %s: the clocks go forward then. Choose an earlier or a later time.", field.name, wall.Format("2 Jan 2006, 15:04"), zone)
		}
		which := "second"
		if *field.into = last; field.into == &d.Opens {
			*field.into, which = first, "first"
		}
		if !first.Equal(last) {
			note += fmt.Sprintf(" The %s time comes twice, as the clocks go back. The %s counts: %s.", field.name, which, FormatTime(*field.into, zone))
		}
	}
	return d, strings.TrimSpace(note), nil
}

// checkOrder starts its complaint with whose, which names the owner of the dates.
func (d Dates) checkOrder(whose string, zone *time.Location) error {
	show := func(t time.Time) string { return FormatTime(t, zone) }
	switch {
	case !d.Due.IsZero() && !d.Due.After(d.Opens):
		return invalid("%s due time (%s) must be after its opening time (%s).", whose, show(d.Due), show(d.Opens))
	case !d.Closes.IsZero() && !d.Closes.After(d.Opens):
		return invalid("%s closing time (%s) must be after its opening time (%s).", whose, show(d.Closes), show(d.Opens))
	case !d.Closes.IsZero() && d.Closes.Before(d.Due):
		return invalid("%s closing time (%s) must not be before its due time (%s).", whose, show(d.Closes), show(d.Due))
	}
	return nil
}

func invalid(format string, args ...any) error {
	return classroom.Errorf(classroom.Invalid, format, args...)
}
