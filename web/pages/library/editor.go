package library

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

func (s site) showEditor(c echo.Context, in course.Course) error {
	e, err := s.library.Find(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	if err != nil {
		return err
	}
	f, err := s.framer.Frame(c, in.ID)
	if err != nil {
		return err
	}
	// A named version is only read, so that it can lie open beside unsaved work.
	editable := instructs(f) && c.QueryParam("version") == ""
	return page.Render(c, http.StatusOK, editorPage(f, e, editable, door.StyleNonce(c)))
}

func (s site) list(c echo.Context, in course.Course) error {
	list, err := s.library.List(c.Request().Context(), door.Person(c), in.ID)
	return answer(c, echo.Map{"exercises": list}, err)
}

func (s site) open(c echo.Context, in course.Course) error {
	ctx, who := c.Request().Context(), door.Person(c)
	number, err := version(c)
	if err != nil {
		return err
	}
	document, err := s.library.Open(ctx, who, in.ID, c.Param("slug"), number)
	if err != nil {
		return err
	}
	state, err := s.library.State(ctx, who, in.ID, c.Param("slug"))
	return answer(c, echo.Map{"state": state, "document": document}, err)
}

func (s site) keep(c echo.Context, in course.Course) error {
	var d authoring.Document
	if err := door.ReadJSON(c, &d); err != nil {
		return err
	}
	return answer(c, echo.Map{}, s.library.Keep(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d))
}

func (s site) discard(c echo.Context, in course.Course) error {
	return answer(c, echo.Map{}, s.library.Discard(c.Request().Context(), door.Person(c), in.ID, c.Param("slug")))
}

func (s site) save(c echo.Context, in course.Course) error {
	var d authoring.Document
	if err := door.ReadJSON(c, &d); err != nil {
		return err
	}
	saved, err := s.library.Save(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
	return answer(c, saved, err)
}

func (s site) outputs(c echo.Context, in course.Course) error {
	var d authoring.Document
	if err := door.ReadJSON(c, &d); err != nil {
		return err
	}
	outputs, problems, err := s.library.Outputs(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
	return answer(c, echo.Map{"outputs": outputs, "problems": problems}, err)
}

func (s site) cases(c echo.Context, in course.Course) error {
	var d authoring.Document
	if err := door.ReadJSON(c, &d); err != nil {
		return err
	}
	cases, problems, err := s.library.Cases(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
	return answer(c, echo.Map{"cases": cases, "problems": problems}, err)
}

func (s site) mutations(c echo.Context, in course.Course) error {
	found, problems, err := s.library.Mutations(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	return answer(c, echo.Map{"mutations": found, "problems": problems}, err)
}

func (s site) check(c echo.Context, in course.Course) error {
	state, err := s.library.Check(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	return answer(c, state, err)
}

func (s site) publish(c echo.Context, in course.Course) error {
	var request struct {
		Version int64 `json:"version"`
		Anyway  bool  `json:"anyway"`
	}
	if err := door.ReadJSON(c, &request); err != nil {
		return err
	}
	state, err := s.library.Publish(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), request.Version, request.Anyway)
	return answer(c, state, err)
}

func (s site) preview(c echo.Context, in course.Course) error {
	var d authoring.Document
	if err := door.ReadJSON(c, &d); err != nil {
		return err
	}
	var html strings.Builder
	images := page.ImagesOf(in.ID, c.Param("slug"), "version", page.Number(d.Origin))
	err := page.Illustrated(d.Description, strings.TrimSpace(d.Title), images).Render(c.Request().Context(), &html)
	return answer(c, echo.Map{"html": html.String()}, err)
}

func answer(c echo.Context, value any, err error) error {
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, value)
}
