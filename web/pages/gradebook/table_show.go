package gradebook

import (
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/gradebook"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showTable(c echo.Context) error {
	ch, err := readChoice(c)
	if err != nil {
		return err
	}
	table, err := s.book.Table(c.Request().Context(), door.Person(c), ch.Filter, ch.order, ch.page)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, ch.CourseID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, tablePage(f, table, ch))
}

// columns says which columns each group has in the table.
type columns struct{ exercises, subtotal bool }

func columnsOf(t gradebook.Table, ch choice) columns {
	if ch.by == "assignment" && !isPractice(t.View) {
		return columns{subtotal: true}
	}
	// The subtotal of the only group would repeat the total.
	return columns{exercises: true, subtotal: len(t.Groups) > 1}
}

func (c columns) span(g gradebook.Group) (n int) {
	if c.exercises {
		n = len(g.Exercises)
	}
	if c.subtotal {
		n++
	}
	return n
}

func shownOf(t gradebook.Table) string {
	if t.Pages == 1 {
		return page.Count(t.Matched, "student")
	}
	first := (t.Page-1)*gradebook.PageSize + 1
	return fmt.Sprintf("Students %d–%d of %d", first, first+len(t.Rows)-1, t.Matched)
}

// nearPage picks the pages that get a link: both ends, and those around the current one.
func nearPage(t gradebook.Table, n int) bool {
	return n == 1 || n == t.Pages || max(n-t.Page, t.Page-n) <= 2
}

// nameSort is the aria-sort of the column that has two orders.
func nameSort(ch choice) string {
	if ch.order.By == gradebook.ByLastName {
		return ch.sorted(gradebook.ByLastName, 0)
	}
	return ch.sorted(gradebook.ByName, 0)
}

func cellClass(all []mark, last bool) (class string) {
	if len(all) > 0 {
		class = "marked " + all[0].tone
	}
	if last {
		class += " last"
	}
	return class
}
