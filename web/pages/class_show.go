package pages

import (
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type class struct {
	students []submission.Totals
	held     []submission.Receipt
	// joinURL is where students go, and localOnly says that only this computer can.
	joinURL   string
	localOnly bool
}

func (s site) showClass(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	var shown class
	if shown.students, err = s.Submissions.Class(ctx, who, courseID); err != nil {
		return err
	}
	if shown.held, err = s.Submissions.Held(ctx, who, courseID); err != nil {
		return err
	}
	f, err := s.framer.Frame(c, courseID)
	if err != nil {
		return err
	}
	shown.joinURL, shown.localOnly = joinAddress(url.URL{Scheme: c.Scheme(), Host: c.Request().Host}, s.ClassURL)
	return page.Render(c, http.StatusOK, classPage(f, shown))
}

// joinAddress prefers the address that the teacher used, which is right behind a proxy too.
func joinAddress(used url.URL, classURL string) (address string, localOnly bool) {
	ip, _ := netip.ParseAddr(used.Hostname())
	local := used.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	if local && classURL != "" {
		return strings.TrimSuffix(classURL, "/") + "/join", false
	}
	return used.String() + "/join", local
}
