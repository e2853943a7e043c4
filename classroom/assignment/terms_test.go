package assignment_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/assignment"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var newYork = must(time.LoadLocation("America/New_York"))

// at reads a time with its offset, such as "2026-10-31 20:00:00 -04".
func at(text string) time.Time { return must(time.Parse("2006-01-02 15:04:05 -07", text)) }

func TestALateDayEndsAtTheDueTimesWallClock(t *testing.T) {
	for _, c := range []struct {
		name, due, submitted string
		want                 int
	}{
		{"on the dot", "2026-10-31 20:00:00 -04", "2026-10-31 20:00:00 -04", 0},
		{"a second after", "2026-10-31 20:00:00 -04", "2026-10-31 20:00:01 -04", 1},
		{"24.5 hours over a day of 25", "2026-10-31 20:00:00 -04", "2026-11-01 19:30:00 -05", 1},
		{"the end of a day of 25", "2026-10-31 20:00:00 -04", "2026-11-01 20:00:00 -05", 1},
		{"after a day of 25", "2026-10-31 20:00:00 -04", "2026-11-01 20:00:01 -05", 2},
		{"23.5 hours over a day of 23", "2027-03-13 20:00:00 -05", "2027-03-14 20:30:00 -04", 2},
		{"a day whose end comes twice", "2026-10-31 01:30:00 -04", "2026-11-01 01:15:00 -05", 1},
		{"a day whose end is skipped", "2027-03-13 02:30:00 -05", "2027-03-14 03:15:00 -04", 1},
		{"after a skipped end", "2027-03-13 02:30:00 -05", "2027-03-14 03:31:00 -04", 2},
		{"a year", "2026-10-31 20:00:00 -04", "2027-10-31 20:00:00 -04", 365},
	} {
		if got := (assignment.Terms{Due: at(c.due), Zone: newYork}).LateDays(at(c.submitted)); got != c.want {
			t.Errorf("%s: got %d late days, want %d", c.name, got, c.want)
		}
	}
}

func TestTheGradeIsTheBestOrLatestAfterItsPenalty(t *testing.T) {
	due := at("2026-10-01 20:00:00 -04")
	attempts := []assignment.Attempt{
		{SubmissionID: 1, At: due.Add(-time.Hour), Score: 60},
		{SubmissionID: 2, At: due.Add(time.Hour), Score: 70},
		{SubmissionID: 3, At: due.Add(2 * time.Hour), Score: 70},
		{SubmissionID: 4, At: due.Add(100 * time.Hour), Score: 100},
	}
	for name, c := range map[string]struct {
		terms assignment.Terms
		want  assignment.Grade
	}{
		"practice":            {assignment.Terms{}, assignment.Grade{SubmissionID: 4, Raw: 100, Score: 100}},
		"best":                {assignment.Terms{Due: due, LatePenalty: 10}, assignment.Grade{SubmissionID: 2, Raw: 70, LateDays: 1, Score: 63}},
		"best, steep penalty": {assignment.Terms{Due: due, LatePenalty: 50}, assignment.Grade{SubmissionID: 1, Raw: 60, Score: 60}},
		"latest":              {assignment.Terms{Due: due, LatePenalty: 10, Counts: assignment.Latest}, assignment.Grade{SubmissionID: 4, Raw: 100, LateDays: 5, Score: 50}},
		"never below nothing": {assignment.Terms{Due: due, LatePenalty: 50, Counts: assignment.Latest}, assignment.Grade{SubmissionID: 4, Raw: 100, LateDays: 5}},
	} {
		for range 2 {
			if got, ok := c.terms.Grade(attempts); !ok || got != c.want {
				t.Errorf("%s: got %+v, want %+v", name, got, c.want)
			}
			slices.Reverse(attempts)
		}
	}
	if got, ok := (assignment.Terms{}).Grade(nil); ok {
		t.Errorf("got %+v for no attempts, want no grade", got)
	}
}

func TestSolutionsWaitUntilNoSubmissionCanEarnCredit(t *testing.T) {
	due := at("2026-10-30 20:00:00 -04")
	for _, show := range []assignment.Release{assignment.AfterDue, assignment.AfterClose} {
		for _, penalty := range []float64{0, 25, 30, 33.33, 100} {
			for _, closes := range []time.Time{{}, due, due.Add(30 * time.Hour), due.Add(200 * time.Hour)} {
				terms := assignment.Terms{Due: due, Closes: closes, Zone: newYork, LatePenalty: penalty, ShowSolutions: show}
				for now := due.Add(-time.Hour); now.Before(due.Add(250 * time.Hour)); now = now.Add(30 * time.Minute) {
					grade, _ := terms.Grade([]assignment.Attempt{{At: now, Score: 100}})
					want := terms.Closed(now) || show == assignment.AfterDue && grade.Score == 0
					if got := terms.SolutionsShown(now); got != want {
						t.Fatalf("%+v at %v: got shown = %v, want %v", terms, now, got, want)
					}
				}
			}
		}
	}
}

func TestTypedTimesAtAClockChange(t *testing.T) {
	dates, note, err := assignment.ParseDates("2026-11-01T01:30", "2026-11-01 01:30", "", newYork)
	if err != nil || !dates.Opens.Equal(at("2026-11-01 01:30:00 -04")) || !dates.Due.Equal(at("2026-11-01 01:30:00 -05")) || !dates.Closes.IsZero() {
		t.Errorf("got %+v (%v), want the first 01:30 to open and the second to be due", dates, err)
	}
	if want := "The second counts: Sun 1 Nov 2026, 01:30 EST."; !strings.Contains(note, want) {
		t.Errorf("got the note %q, want %q in it", note, want)
	}
	for text, want := range map[string]string{
		"2027-03-14T02:30": "does not exist in America/New_York",
		"2027-02-30T10:00": "is not a date and time",
		"0027-03-01T10:00": "between 2000 and 2199",
		"tomorrow":         "as in 2026-10-31 20:00",
	} {
		if _, _, err := assignment.ParseDates("", text, "", newYork); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q in it", text, err, want)
		}
	}
}
