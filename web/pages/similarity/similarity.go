// Package similarity has the pages on which staff look at submissions that are
// alike. Whose work is compared, and who may look, is left to classroom's package of this name.
package similarity

import (
	"cmp"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/similarity"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// section is the navigation's entry that these pages belong to.
const section = "/gradebook"

type site struct {
	finder *similarity.Finder
	framer page.Framer
}

// Routes returns the pages under /similarity.
func Routes(finder *similarity.Finder, framer page.Framer) []door.Route {
	s := site{finder, framer}
	return []door.Route{
		{Method: http.MethodGet, Path: "/similarity", Access: door.SignedIn, Handler: s.listExercises},
		{Method: http.MethodGet, Path: "/similarity/:id", Access: door.SignedIn, Handler: s.showReport},
		{Method: http.MethodGet, Path: "/similarity/:id/:a/:b", Access: door.SignedIn, Handler: s.showPair},
	}
}

// choice is what an address asks for.
type choice struct {
	similarity.Scope
	// threshold is as it was typed.
	threshold string
}

func readChoice(c echo.Context) (ch choice, err error) {
	ch.Slug = c.Param("id")
	ch.threshold = cmp.Or(strings.TrimSpace(c.QueryParam("threshold")), strconv.FormatFloat(similarity.DefaultThreshold, 'f', -1, 64))
	if echo.QueryParamsBinder(c).Int64s("earlier", &ch.Earlier).BindError() != nil {
		return ch, classroom.Errorf(classroom.Invalid, `"earlier" must be a course's number.`)
	}
	ch.CourseID, err = door.CourseID(c)
	return ch, err
}

// link leads to the report, or to an address under it, with the same choices.
func (ch choice) link(f page.Frame, rest string) string {
	query := url.Values{"course": {page.Number(f.Course.ID)}, "threshold": {ch.threshold}}
	for _, id := range ch.Earlier {
		query.Add("earlier", page.Number(id))
	}
	return "/similarity/" + ch.Slug + rest + "?" + query.Encode()
}

// figure rounds down, so that a pair never seems to reach a threshold that it misses.
func figure(score float64) string {
	return strconv.FormatFloat(math.Floor(math.Round(score*1e4)/100)/100, 'f', 2, 64)
}

func (s site) listExercises(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	in, err := s.framer.Courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return err
	}
	entries, err := s.framer.Courses.Exercises(ctx, who, in.ID)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, in.ID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, exercisesPage(f, entries))
}

func (s site) showReport(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	threshold, err := strconv.ParseFloat(strings.Replace(ch.threshold, ",", ".", 1), 64)
	if err != nil {
		threshold = math.NaN() // The finder refuses it, once it has checked who asks.
	}
	report, err := s.finder.Report(c.Request().Context(), door.Person(c), ch.Scope, threshold)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, report.Exercise.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, reportPage(f, report, ch))
}
