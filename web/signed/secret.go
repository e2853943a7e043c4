package signed

import (
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/assignment"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type secretView struct {
	page.Frame
	endpoint string
	// made is zero for a course without a secret.
	made time.Time
	// secret is set only just after it was made.
	secret      string
	assignments []assignment.Assignment
}

func secretAddress(courseID int64) string { return "/courses/" + page.Number(courseID) + "/secret" }

func (s site) showSecret(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	return s.render(c, id, "")
}

// makeSecret answers with the secret itself, which a redirect would have to carry in a cookie.
func (s site) makeSecret(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	secret, err := s.inbox.NewSecret(c.Request().Context(), door.Person(c), id)
	if err != nil {
		return err
	}
	return s.render(c, id, secret)
}

func (s site) removeSecret(c echo.Context) error {
	id, err := door.PathID(c, "id")
	if err != nil {
		return err
	}
	if err := s.inbox.RemoveSecret(c.Request().Context(), door.Person(c), id); err != nil {
		return err
	}
	return page.Done(c, secretAddress(id), "The secret is removed.")
}

func (s site) render(c echo.Context, courseID int64, secret string) (err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	server, _ := page.ServerAddress(c, s.classURL)
	v := secretView{endpoint: server + "/lms/submit", secret: secret}
	if v.made, err = s.inbox.SecretMade(ctx, who, courseID); err != nil {
		return err
	}
	if v.Frame, err = s.framer.Frame(c, courseID); err != nil {
		return err
	}
	plan, err := assignment.New(s.inbox.DB, s.inbox.Courses).Plan(ctx, who, courseID)
	if err != nil {
		return err
	}
	v.assignments = plan.Assignments
	return page.Render(c, http.StatusOK, secretPage(v))
}
