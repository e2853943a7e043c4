package assignment

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Limits on an assignment and an extension. Texts are measured in characters.
const (
	MaxTitle  = 200
	MaxReason = 500
	// MaxPoints is for one exercise.
	MaxPoints = 10000
	// MaxAttempts bounds a limit on attempts, and the extra ones of an extension.
	MaxAttempts = 1000

	maxExercises   = 200
	maxAssignments = 500
)

// checkLine reports whether text is one line of at most so many characters, and not empty.
func checkLine(text string, most int) bool {
	return text != "" && utf8.ValidString(text) && utf8.RuneCountInString(text) <= most && !strings.ContainsFunc(text, unicode.IsControl)
}

// inHundredths reports whether x is from 0 to most, with two decimals at most.
func inHundredths(x, most float64) bool {
	return x >= 0 && x <= most && math.Round(x*100)/100 == x
}

func (a *Assignment) check(zone *time.Location) error {
	switch {
	case !checkLine(a.Title, MaxTitle):
		return invalid("Give the assignment a title of at most %d characters, on one line.", MaxTitle)
	case len(a.Exercises) > maxExercises:
		return invalid("An assignment holds at most %d exercises. Split this one.", maxExercises)
	case a.Published && len(a.Exercises) == 0:
		return invalid("A published assignment needs at least one exercise. Choose one.")
	}
	for _, item := range a.Exercises {
		if !inHundredths(item.Points, MaxPoints) {
			return invalid("The points for %.80q must be from 0 to %d, with two decimals at most.", item.Slug, MaxPoints)
		}
	}
	if err := a.checkExam(); err != nil {
		return err
	}
	if err := a.checkOrder("The assignment's", zone); err != nil {
		return err
	}
	for _, section := range a.Sections {
		if err := section.over(a.Dates).checkOrder(fmt.Sprintf("Section %s: its", section.Name), zone); err != nil {
			return err
		}
	}
	return a.checkRules()
}

func (a *Assignment) checkRules() error {
	releases := []Release{AtOnce, AfterDue, AfterClose, Never}
	_, solutionsCome := a.terms(a.Dates, nil).SolutionsAt()
	switch {
	case !inHundredths(a.LatePenalty, 100):
		return invalid("The late penalty must be from 0 to 100 percent, with two decimals at most.")
	case a.LatePenalty > 0 && a.Due.IsZero():
		return invalid("A late penalty needs a due time. Set one, or leave the penalty empty.")
	case a.MaxAttempts < 0 || a.MaxAttempts > MaxAttempts:
		return invalid("Allow from 1 to %d attempts, or leave the number empty for no limit.", MaxAttempts)
	case a.Counts != Best && a.Counts != Latest:
		return invalid("Choose whether the best or the latest submission counts.")
	case !slices.Contains(releases, a.ShowHidden) || !slices.Contains(releases, a.ShowSolutions):
		return invalid("Choose when hidden results and solutions are shown.")
	case a.ShowHidden == AfterDue && a.Due.IsZero():
		return invalid("Hidden results are to be shown after the due time, but there is none. Set one, or choose another time to show them.")
	case a.ShowHidden == AfterClose && a.Closes.IsZero():
		return invalid("Hidden results are to be shown after the closing time, but there is none. Set one, or choose another time to show them.")
	case a.ShowSolutions != Never && !solutionsCome:
		return invalid("The solutions would never be shown, since students could submit for credit for ever. Set a closing time, or choose another time to show them.")
	}
	return nil
}
