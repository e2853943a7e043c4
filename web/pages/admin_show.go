package pages

import (
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/status"
	"sparkler/web/internal/page"
)

func (s site) showAdmin(c echo.Context) error {
	f, err := s.framer.Frame(c, 0)
	if err != nil {
		return err
	}
	report, err := s.Status.Read(c.Request().Context())
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, adminPage(f, report, s.History, s.Assistant.State()))
}

func longestWait(r status.Report) string {
	switch {
	case r.Queued == 0:
		return page.NoFigure
	case r.OldestWait < 2*time.Minute:
		return fmt.Sprintf("%.0f s", r.OldestWait.Seconds())
	}
	return fmt.Sprintf("%.0f min", r.OldestWait.Minutes())
}

func total(b status.Backlog) string {
	count, _ := b.Totals()
	return strconv.Itoa(count)
}

func storage(bytes int64) string {
	if bytes >= 1<<30 {
		return page.Tenths(float64(bytes)/(1<<30)) + " GB"
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/(1<<20))
}
