package pages

import (
	"sparkler/classroom/submission"
	"sparkler/web/internal/page"
)

func successRate(t submission.Totals) string {
	if t.Submissions == 0 {
		return page.NoFigure
	}
	return page.Tenths(t.SuccessRate()) + "%"
}

func attemptsPerCompleted(t submission.Totals) string {
	if t.Completed == 0 {
		return page.NoFigure
	}
	return page.Tenths(t.AttemptsPerCompleted())
}
