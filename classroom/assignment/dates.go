package assignment

import (
	"cmp"
	"database/sql"
	"time"
)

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
