package gradebook

import (
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// practice stands in the address for the exercises that are in no assignment.
const practice = "practice"

// choice is what an address asks of the gradebook.
type choice struct {
	gradebook.Filter
	order gradebook.Order
	page  int
	// by is "exercise", "assignment", or empty for the page's own default.
	by string
}

func readChoice(c echo.Context) (ch choice, err error) {
	if ch.CourseID, err = door.CourseID(c); err != nil {
		return ch, err
	}
	numbers := echo.QueryParamsBinder(c).Int64("section", &ch.SectionID).Int("page", &ch.page)
	if ch.Practice = c.QueryParam("assignment") == practice; !ch.Practice {
		numbers.Int64("assignment", &ch.AssignmentID)
	}
	if numbers.BindError() != nil {
		return ch, classroom.Errorf(classroom.Invalid, `"section", "page" and "assignment" must be numbers.`)
	}
	ch.Search, ch.Slug = strings.TrimSpace(c.QueryParam("q")), c.QueryParam("exercise")
	if ch.by, err = oneOf(c, "by", "exercise", "assignment"); err != nil {
		return ch, err
	}
	ch.order, err = readOrder(c.QueryParam("sort"))
	return ch, err
}

// oneOf returns a parameter that is empty or one of the allowed words.
func oneOf(c echo.Context, name string, allowed ...string) (string, error) {
	value := c.QueryParam(name)
	if value != "" && !slices.Contains(allowed, value) {
		return "", classroom.Errorf(classroom.Invalid, "%q must be %s, not %.40q.", name, strings.Join(allowed, " or "), value)
	}
	return value, nil
}

// readOrder reads "name", "-total" or "exercise-12".
func readOrder(text string) (gradebook.Order, error) {
	rest, descending := strings.CutPrefix(text, "-")
	by, id, _ := strings.Cut(rest, "-")
	order := gradebook.Order{By: gradebook.By(by), Descending: descending}
	var err error
	switch order.By {
	case "":
		return gradebook.Order{By: gradebook.ByName}, nil
	case gradebook.ByName, gradebook.ByLastName, gradebook.ByTotal, gradebook.ByPercent:
		return order, nil
	case gradebook.ByAssignment, gradebook.ByExercise:
		if order.ID, err = strconv.ParseInt(id, 10, 64); err == nil {
			return order, nil
		}
	}
	return order, classroom.Errorf(classroom.Invalid, "The gradebook cannot be sorted by %.40q.", text)
}

func (ch choice) sort() string {
	text := string(ch.order.By)
	if ch.order.ID != 0 {
		text += "-" + page.Number(ch.order.ID)
	}
	if ch.order.Descending {
		return "-" + text
	}
	if ch.order.By == gradebook.ByName {
		return ""
	}
	return text
}

func idOrEmpty(id int64) string {
	if id == 0 {
		return ""
	}
	return page.Number(id)
}

func (ch choice) assignment() string {
	if ch.Practice {
		return practice
	}
	return idOrEmpty(ch.AssignmentID)
}

// filters returns the filter as names and values.
func (ch choice) filters() []string {
	return []string{"assignment", ch.assignment(), "exercise", ch.Slug, "section", idOrEmpty(ch.SectionID), "q", ch.Search}
}

// link leads to a page with the same filters, and more names and values. Empty values are left out.
func (ch choice) link(f page.Frame, path string, more ...string) string {
	var query []string
	for pair := range slices.Chunk(append(ch.filters(), more...), 2) {
		if pair[1] != "" {
			query = append(query, pair...)
		}
	}
	return f.Link(path, query...)
}

func (ch choice) pageLink(f page.Frame, number int) string {
	return ch.link(f, home, "by", ch.by, "sort", ch.sort(), "page", strconv.Itoa(number))
}

// sortLink sorts by a column, or the other way if that is the order already.
func (ch choice) sortLink(f page.Frame, by gradebook.By, id int64) string {
	ch.order = gradebook.Order{By: by, ID: id, Descending: ch.sorted(by, id) == "ascending"}
	return ch.link(f, home, "by", ch.by, "sort", ch.sort())
}

// sorted is a column's aria-sort.
func (ch choice) sorted(by gradebook.By, id int64) string {
	switch {
	case ch.order.By != by || ch.order.ID != id:
		return "none"
	case ch.order.Descending:
		return "descending"
	}
	return "ascending"
}

func groupValue(g gradebook.Group) string {
	if g.AssignmentID == 0 {
		return practice
	}
	return page.Number(g.AssignmentID)
}

func groupTitle(g gradebook.Group) string {
	if g.Draft {
		return g.Title + " (not published)"
	}
	return g.Title
}

func hasPublished(v gradebook.View) bool {
	return slices.ContainsFunc(v.All, func(g gradebook.Group) bool { return g.AssignmentID != 0 && !g.Draft })
}

func isPractice(v gradebook.View) bool { return len(v.Groups) == 1 && v.Groups[0].AssignmentID == 0 }
