package marking

import (
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/regrade"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) preview(c echo.Context) (regrade.Preview, error) {
	id, err := door.PathID(c, "id")
	if err != nil {
		return regrade.Preview{}, err
	}
	return s.regrades.Preview(c.Request().Context(), door.Person(c), id)
}

func (s site) show(c echo.Context) error { return s.render(c, nil) }

// render shows the regrade as it now is, with the reason if a change to it was refused.
func (s site) render(c echo.Context, refusal error) error {
	p, err := s.preview(c)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, p.Exercise.CourseID)
	if err != nil {
		return err
	}
	if refusal != nil {
		return page.Refuse(c, refusal, func(problem string) templ.Component { return showPage(f, p, problem) })
	}
	return page.Render(c, http.StatusOK, showPage(f, p, ""))
}

// showProgress answers the page's polls, and has it load anew once there is more to show than a bar.
func (s site) showProgress(c echo.Context) error {
	p, err := s.preview(c)
	if err != nil {
		return err
	}
	if !grading(p) {
		c.Response().Header().Set("HX-Redirect", address(p.ID))
	}
	return page.Render(c, http.StatusOK, progress(p))
}

func grading(p regrade.Preview) bool { return p.State == regrade.Open && !p.Ready() }

func having(p regrade.Preview, effect regrade.Effect) []regrade.Change {
	return slices.DeleteFunc(slices.Clone(p.Changes), func(c regrade.Change) bool { return c.Effect() != effect })
}

// titles names those who lose, gain and stay, in the tense that fits.
func titles(p regrade.Preview) (lose, gain, stay string) {
	switch {
	case p.State != regrade.Applied:
		return "Would lose", "Would gain", "Would stay"
	case slices.ContainsFunc(p.Changes, func(c regrade.Change) bool { return c.Spared }):
		return "Spared a loss", "Gained", "Stayed"
	}
	return "Lost", "Gained", "Stayed"
}

// percent keeps the decimals that page.Score drops, or a small change would look like none.
func percent(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64) + "%"
}

func people(n int) string {
	if n == 1 {
		return "1 person"
	}
	return strconv.Itoa(n) + " people"
}
