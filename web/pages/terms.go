package pages

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// termsLife is the longest that a workspace goes without asking for its terms again.
const termsLife = time.Minute

// showTerms answers with the workspace's line of terms alone.
func (s site) showTerms(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	exercise, err := s.Courses.Exercise(ctx, who, courseID, c.Param("id"))
	if err != nil {
		return err
	}
	outlook, err := s.Submissions.Outlook(ctx, who, exercise)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, termsLine(outlook, exercise))
}

// freshFor is how long what is said of an outlook holds, in milliseconds.
func freshFor(o submission.Outlook) int64 {
	life := termsLife
	for _, change := range []time.Time{o.Terms.Due, o.Terms.Closes} {
		if change.After(o.Now) {
			life = min(life, change.Sub(o.Now)+time.Second)
		}
	}
	return life.Milliseconds()
}

func attemptsLeft(o submission.Outlook) int { return max(0, o.Terms.MaxAttempts-o.Used) }

func canSubmit(o submission.Outlook) bool {
	return !o.Terms.Closed(o.Now) && (o.Terms.MaxAttempts == 0 || attemptsLeft(o) > 0)
}

// submitWarning is what to confirm before a submission that cannot be made good, or empty.
func submitWarning(o submission.Outlook) string {
	lost := o.Terms.Penalty(o.Terms.LateDays(o.Now))
	switch {
	case !canSubmit(o):
		return ""
	case o.Terms.Counts == assignment.Latest && o.Used > 0 && lost > 0:
		return fmt.Sprintf("Your latest submission is the one that counts, and this one would lose %s%% for being late. It may lower your grade.", decimal(lost))
	case attemptsLeft(o) == 1:
		return "This is your last attempt at this exercise."
	}
	return ""
}

func decimal(x float64) string { return strconv.FormatFloat(math.Round(x*100)/100, 'f', -1, 64) }

// lateness writes "2 days late, 20% off".
func lateness(days int, penalty float64) string {
	text := page.Count(days, "day") + " late"
	if penalty > 0 {
		text += ", " + decimal(penalty) + "% off"
	}
	return text
}

const marksCome = "The grade is shown once your teachers release their marks"

// scoresCome says when a student learns what the hidden tests gave.
func scoresCome(t assignment.Terms) string {
	at, ever := t.HiddenAt()
	if !ever {
		return "Scores and hidden results are not shown"
	}
	return "Scores are shown after " + assignment.FormatTime(at, t.Zone)
}

// gradeNote says how the score that counts came about, where that is not plain.
func gradeNote(s submission.Standing) string {
	switch {
	case s.Override != nil:
		return "Set by your teacher: " + s.Override.Reason
	case s.Grade != nil && s.Unmarked:
		return "For an earlier attempt: a newer one is not marked yet"
	case s.Grade == nil || s.Grade.LateDays == 0:
		return ""
	case s.Grade.Score == s.Grade.Raw:
		return lateness(s.Grade.LateDays, 0)
	}
	return "Scored " + page.Score(s.Grade.Raw) + ", " + lateness(s.Grade.LateDays, s.Terms.Penalty(s.Grade.LateDays))
}
