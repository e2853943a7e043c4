package library

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// imagePolicy keeps an SVG that is opened by itself from running scripts or loading anything.
const imagePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox"

func (s site) image(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	number, err := version(c)
	if err != nil {
		return err
	}
	name := c.QueryParam("name")
	image, err := s.library.Image(c.Request().Context(), door.Person(c), courseID, c.Param("slug"), number, name)
	if err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, imagePolicy)
	return c.Blob(http.StatusOK, exercises.ImageType(name), image)
}

func (s site) news(c echo.Context) (none authoring.News, err error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return none, err
	}
	return s.library.News(c.Request().Context(), door.Person(c), courseID, c.Param("slug"))
}

type seenVersion struct {
	Seen int64 `json:"seen"`
}

func (s site) see(c echo.Context, read door.Body[seenVersion]) (none struct{}, err error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return none, err
	}
	request, err := read()
	if err != nil {
		return none, err
	}
	return struct{}{}, s.library.See(c.Request().Context(), door.Person(c), courseID, c.Param("slug"), request.Seen)
}

func (s site) showRehearsal(c echo.Context, in course.Course) error {
	ctx, who := c.Request().Context(), door.Person(c)
	e, err := s.library.Find(ctx, who, in.ID, c.Param("slug"))
	if err != nil {
		return err
	}
	content, err := s.library.Version(ctx, who, in.ID, e.Slug, e.Latest)
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, in.ID)
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, rehearsalPage(f, e, content, door.StyleNonce(c)))
}

type rehearsal struct {
	course.Source
	Version int64 `json:"version"`
	Hidden  bool  `json:"hidden"`
}

func (s site) rehearse(c echo.Context, in course.Course, request rehearsal) (grader.Result, error) {
	return s.library.Rehearse(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), request.Version, request.Source, request.Hidden)
}
