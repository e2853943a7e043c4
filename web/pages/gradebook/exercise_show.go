package gradebook

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/gradebook"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxFailures is the most tests in the chart.
const maxFailures = 25

// behind is the students behind one bar of a chart.
type behind struct {
	title    string
	students []gradebook.Outcome
	// band is the bar of the distribution, and -1 for any other.
	band     int
	verdicts bool
}

func (s site) showExercise(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	ch.Filter = gradebook.Filter{CourseID: ch.CourseID, SectionID: ch.SectionID, Slug: c.Param("slug")}
	a, err := s.book.Exercise(c.Request().Context(), door.Person(c), ch.Filter)
	if err != nil {
		return err
	}
	picked, err := readBehind(c, a)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, ch.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, exercisePage(f, a, ch, picked))
}

func readBehind(c echo.Context, a gradebook.Analysis) (behind, error) {
	picked, scores := behind{band: -1}, c.QueryParam("scores")
	switch name := c.QueryParam("test"); {
	case name != "":
		picked.title, picked.verdicts = fmt.Sprintf("Students who fail “%.200s”", name), true
		if i := slices.IndexFunc(a.Failures, func(f gradebook.Failure) bool { return f.Name == name }); i >= 0 {
			picked.students = a.Failures[i].Students
		}
	case scores == "none":
		picked.title, picked.students = "Students with no grade", a.Ungraded
	case scores != "":
		from, err := strconv.Atoi(scores)
		if err != nil || from < 0 || from > 100 {
			return picked, classroom.Errorf(classroom.Invalid, `"scores" must be a number from 0 to 100, or "none".`)
		}
		picked.band = from / 10
		picked.title, picked.students = "Students with "+bandName(picked.band), a.Bands[picked.band]
	}
	return picked, nil
}

func behindLink(f page.Frame, ch choice, name, value string) string {
	return choice{}.link(f, home+"/exercises/"+ch.Slug, "section", idOrEmpty(ch.SectionID), name, value) + "#students"
}

func bandName(band int) string {
	if band == 10 {
		return "100%"
	}
	return fmt.Sprintf("%d–%d%%", band*10, band*10+9)
}

// The distribution's heights are in pixels and its widths in percent, so that its text keeps its size on any screen.
const (
	chartHeight = 200
	baseline    = 172
	tallestBar  = 148
)

// bar is one band of the distribution, laid out.
type bar struct {
	band, students      int
	slot, slotWidth     string
	left, width, middle string
	top                 int
}

func bars(a gradebook.Analysis) []bar {
	most := 1
	for _, students := range a.Bands {
		most = max(most, len(students))
	}
	all := make([]bar, len(a.Bands))
	for i, students := range a.Bands {
		at := func(slots float64) string { return share(slots, float64(len(all))) }
		x := float64(i)
		all[i] = bar{
			band: i, students: len(students), slot: at(x), slotWidth: at(1), left: at(x + 0.1), width: at(0.8), middle: at(x + 0.5),
			// Rounding up keeps one student among a thousand in sight.
			top: baseline - (len(students)*tallestBar+most-1)/most,
		}
	}
	return all
}

func share(part, whole float64) string { return exact(100 * part / whole) }

func average(a gradebook.Analysis, score float64) string {
	if a.Graded == 0 {
		return page.NoFigure
	}
	return page.Score(score)
}

func verdictName(v grader.Verdict) string { return strings.ReplaceAll(string(v), "_", " ") }

// verdicts says how a test is failed, the commonest way first.
func verdicts(f gradebook.Failure) string {
	var order []grader.Verdict
	counts := map[grader.Verdict]int{}
	for _, o := range f.Students {
		if counts[o.Verdict]++; counts[o.Verdict] == 1 {
			order = append(order, o.Verdict)
		}
	}
	slices.SortStableFunc(order, func(a, b grader.Verdict) int { return counts[b] - counts[a] })
	parts := make([]string, len(order))
	for i, v := range order {
		parts[i] = fmt.Sprintf("%s: %d", verdictName(v), counts[v])
	}
	return strings.Join(parts, ", ")
}
