package pages

import (
	"fmt"
	"math"
	"strconv"

	"sparkler/classroom/submission"
)

// noFigure stands for a ratio with nothing to divide by.
const noFigure = "–"

// score rounds down, so that only full marks read as 100%.
func score(percent float64) string { return fmt.Sprintf("%.0f%%", math.Floor(percent)) }

func successRate(t submission.Totals) string {
	if t.Submissions == 0 {
		return noFigure
	}
	return tenths(t.SuccessRate()) + "%"
}

func attemptsPerCompleted(t submission.Totals) string {
	if t.Completed == 0 {
		return noFigure
	}
	return tenths(t.AttemptsPerCompleted())
}

func tenths(x float64) string { return strconv.FormatFloat(math.Round(x*10)/10, 'f', -1, 64) }

func outOf(n, all int) string { return fmt.Sprintf("%d of %d", n, all) }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
