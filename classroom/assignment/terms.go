package assignment

import (
	"cmp"
	"math"
	"time"
)

// Terms are one student's rules in one assignment, after their sections' dates
// and their extension. The zero Terms are those of practice: no dates, no
// limit, the best score, hidden results at once and no solution.
type Terms struct {
	AssignmentID       int64
	Opens, Due, Closes time.Time
	// Zone is the course's.
	Zone *time.Location
	// LatePenalty is the percentage of the score that is lost for each late day.
	LatePenalty float64
	// MaxAttempts is 0 for no limit.
	MaxAttempts               int
	Counts                    Counts
	ShowHidden, ShowSolutions Release
	// Marking is nil unless staff mark the exercise. Only the terms of one exercise have it.
	Marking *Marking
	// NoHints keeps the exercise's hints from the student.
	NoHints bool
	// Extended says that the student has an extension.
	Extended bool
	// Exam is nil unless the assignment is one.
	Exam *ExamTerms
}

// Attempt is a graded submission.
type Attempt struct {
	SubmissionID int64
	At           time.Time
	Score        float64
}

// Grade is what a submission earns.
type Grade struct {
	SubmissionID int64
	// Raw is the score of the tests and any mark, and Score what the late penalty leaves of it. Both are 0 to 100.
	Raw      float64
	LateDays int
	Score    float64
}

// Grade returns the attempt that counts, whatever their order, or false if there
// is none. The best is the best after the late penalty, and the earliest of equals.
// Where marks count, only an attempt that has one does.
func (t Terms) Grade(attempts []Attempt) (Grade, bool) {
	if t.Exam != nil {
		return t.gradeExam(attempts)
	}
	var counted Grade
	var countedAt time.Time
	attempts = t.Marking.marked(attempts)
	for i, a := range attempts {
		g := Grade{SubmissionID: a.SubmissionID, Raw: a.Score, LateDays: t.LateDays(a.At), Score: a.Score}
		if lost := t.Penalty(g.LateDays); lost > 0 {
			// Rounding keeps a true 63 from being shown, rounded down, as 62.
			g.Score = math.Round(a.Score*(100-lost)*1e4) / 1e6
		}
		order := cmp.Or(a.At.Compare(countedAt), cmp.Compare(a.SubmissionID, counted.SubmissionID))
		if t.Counts != Latest {
			order = cmp.Or(cmp.Compare(g.Score, counted.Score), -order)
		}
		if i == 0 || order > 0 {
			counted, countedAt = g, a.At
		}
	}
	return counted, len(attempts) > 0
}

// Penalty is the percentage of its score that work so many days late loses.
func (t Terms) Penalty(lateDays int) float64 { return min(100, t.LatePenalty*float64(lateDays)) }

// LateDays counts the calendar days begun since the due time. A day ends when
// the course's clocks next show the due time, so it may have 23 or 25 hours.
func (t Terms) LateDays(at time.Time) int {
	if t.Due.IsZero() || !at.After(t.Due) {
		return 0
	}
	// Counting whole days of 24 hours is off by one at most.
	days := max(1, int(at.Sub(t.Due)/(24*time.Hour)))
	for at.After(t.endOfLateDay(days)) {
		days++
	}
	return days
}

func (t Terms) endOfLateDay(n int) time.Time {
	zone := cmp.Or(t.Zone, time.UTC)
	due := t.Due.In(zone)
	wall := time.Date(due.Year(), due.Month(), due.Day()+n, due.Hour(), due.Minute(), due.Second(), due.Nanosecond(), time.UTC)
	_, last, _ := readings(wall, zone)
	return last
}

// Closed reports whether submissions are refused at that time.
func (t Terms) Closed(at time.Time) bool { return !t.Closes.IsZero() && at.After(t.Closes) }

// HiddenAt returns the time after which the results of hidden tests are shown:
// zero for at once. It reports false if they never are.
func (t Terms) HiddenAt() (time.Time, bool) {
	var at time.Time
	switch t.ShowHidden {
	case "", AtOnce:
		return at, true
	case AfterDue:
		at = cmp.Or(t.Due, t.Closes)
	case AfterClose:
		at = t.closedForAll()
	case Never:
	}
	return at, !at.IsZero()
}

// HiddenShown reports whether the student may by now learn what depends on a hidden test.
func (t Terms) HiddenShown(now time.Time) bool {
	at, ever := t.HiddenAt()
	return ever && now.After(at)
}

// SolutionsAt is HiddenAt for the solutions. AfterDue waits until late work
// earns nothing: the closing time, or the day whose penalty is the whole score.
func (t Terms) SolutionsAt() (time.Time, bool) {
	var at time.Time
	switch t.ShowSolutions {
	case AtOnce:
		return at, true
	case AfterDue:
		at = t.closedForAll()
		if !t.Due.IsZero() && t.LatePenalty > 0 {
			worthless := t.Due
			if earning := int(math.Ceil(100/t.LatePenalty)) - 1; earning > 0 {
				worthless = t.endOfLateDay(earning)
			}
			if at.IsZero() || worthless.Before(at) {
				at = worthless
			}
		}
	case AfterClose:
		at = t.closedForAll()
	case Never:
	}
	return at, !at.IsZero()
}

// SolutionsShown reports whether the student may by now read the solutions.
func (t Terms) SolutionsShown(now time.Time) bool {
	at, ever := t.SolutionsAt()
	return ever && now.After(at)
}
