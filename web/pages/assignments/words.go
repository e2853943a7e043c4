package assignments

import (
	"slices"
	"strconv"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/web/internal/page"
)

// option is one entry of a select.
type option struct{ value, label string }

var (
	countsOptions = []option{
		{string(assignment.Best), "The best, after its late penalty"},
		{string(assignment.Latest), "The latest"},
	}
	hiddenOptions = []option{
		{string(assignment.AtOnce), "At once"},
		{string(assignment.AfterDue), "After the due time"},
		{string(assignment.AfterClose), "After the closing time"},
		{string(assignment.Never), "Never"},
	}
	solutionOptions = []option{
		{string(assignment.Never), "Never"},
		{string(assignment.AfterClose), "After the closing time"},
		{string(assignment.AfterDue), "Once late work earns nothing"},
		{string(assignment.AtOnce), "At once, while students can still submit"},
	}
)

func label[T ~string](options []option, value T) string {
	if i := slices.IndexFunc(options, func(o option) bool { return o.value == string(value) }); i >= 0 {
		return options[i].label
	}
	return string(value)
}

// when writes a time in the course's zone, and otherwise for a zero one.
func when(t time.Time, zone *time.Location, otherwise string) string {
	if t.IsZero() {
		return otherwise
	}
	return assignment.FormatTime(t, zone)
}

// typed writes a time as the value of its input.
func typed(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format("2006-01-02T15:04")
}

// decimal has two decimals at most.
func decimal(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

// unlessZero leaves a field empty where its zero means "none".
func unlessZero(x float64) string {
	if x == 0 {
		return ""
	}
	return decimal(x)
}

func penaltyText(a assignment.Assignment) string {
	if a.LatePenalty == 0 {
		return "None"
	}
	return decimal(a.LatePenalty) + "% of the score for each day"
}

func attemptsText(most int) string {
	if most == 0 {
		return "No limit"
	}
	return strconv.Itoa(most) + " for each exercise"
}

// state goes by the assignment's own dates, whatever its sections have.
func state(a assignment.Assignment, now time.Time) (text, tone string) {
	switch {
	case !a.Published:
		return "Draft", "plain"
	case now.Before(a.Opens):
		return "Scheduled", "info"
	case !a.Closes.IsZero() && now.After(a.Closes):
		return "Closed", "plain"
	case !a.Due.IsZero() && now.After(a.Due):
		return "Past due", "warn"
	}
	return "Open", "good"
}

// studentName tells namesakes apart where the roster can.
func studentName(s assignment.Student) string {
	if s.Login == "" || s.Login == s.Name {
		return s.Name
	}
	return s.Name + " (" + s.Login + ")"
}

func extended(students []assignment.Student) []assignment.Student {
	return slices.DeleteFunc(slices.Clone(students), func(s assignment.Student) bool { return !s.Terms.Extended })
}

func settingsLink(f page.Frame) string { return "/courses/" + page.Number(f.Course.ID) + "/settings" }
