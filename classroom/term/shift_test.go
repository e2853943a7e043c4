package term

import (
	"testing"
	"time"
)

func TestAShiftKeepsTheTimeOnTheWall(t *testing.T) {
	const york, berlin = "America/New_York", "Europe/Berlin"
	for _, c := range []struct {
		name, from, to, at string
		days               int
		want               string
		skipped            bool
	}{
		{"into winter", york, york, "2026-10-05T23:59:00-04:00", 91, "2027-01-04T23:59:00-05:00", false},
		{"back into summer", york, york, "2027-01-04T00:00:00-05:00", -91, "2026-10-05T00:00:00-04:00", false},
		{"to another zone", york, berlin, "2026-10-05T23:59:00-04:00", 7, "2026-10-12T23:59:00+02:00", false},
		{"over a leap day", berlin, berlin, "2028-02-28T09:00:00+01:00", 2, "2028-03-01T09:00:00+01:00", false},
		{"into a skipped hour in the west", york, york, "2027-03-07T02:30:00-05:00", 7, "2027-03-14T03:00:00-04:00", true},
		{"into a skipped hour in the east", berlin, berlin, "2027-03-21T02:30:00+01:00", 7, "2027-03-28T03:00:00+02:00", true},
	} {
		s := shift{days: c.days}
		s.from, _ = findZone(c.from)
		s.to, _ = findZone(c.to)
		at, _ := time.Parse(time.RFC3339, c.at)
		if got, skipped := s.move(at.UTC()); got.Format(time.RFC3339) != c.want || skipped != c.skipped {
			t.Errorf("%s: got %v, skipped %v, want %s, %v", c.name, got, skipped, c.want, c.skipped)
		}
	}
}

func TestAZoneMeansTheSameOnEveryHost(t *testing.T) {
	for name, want := range map[string]bool{
		"UTC": true, " America/New York ": true, "America/Argentina/Buenos_Aires": true, "Asia/Calcutta": true, "Etc/GMT+5": true,
		"": false, "Local": false, "localtime": false, "posix/Europe/Paris": false, "EST": false, "Europe/Atlantis": false, "Europe/../UTC": false,
	} {
		if _, got := findZone(name); got != want {
			t.Errorf("%q: got known = %v, want %v", name, got, want)
		}
	}
}

func TestACityNamesItsZone(t *testing.T) {
	for city, want := range map[string]string{
		"Berlin": "Europe/Berlin", " new york": "America/New_York", "Port-au-Prince": "America/Port-au-Prince", "utc": "UTC",
	} {
		if got, err := (Settings{Title: "Course", TimeZone: city}).clean(); got.TimeZone != want {
			t.Errorf("%q: got %q and %v, want %s", city, got.TimeZone, err, want)
		}
	}
}
