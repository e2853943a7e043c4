package library

import (
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/authoring"
	"sparkler/classroom/course"
	"sparkler/grader"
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

type entryList struct {
	Exercises []authoring.Entry `json:"exercises"`
}

func (s site) list(c echo.Context, in course.Course) (entryList, error) {
	list, err := s.library.List(c.Request().Context(), door.Person(c), in.ID)
	return entryList{list}, err
}

type opened struct {
	State    authoring.State    `json:"state"`
	Document authoring.Document `json:"document"`
}

func (s site) open(c echo.Context, in course.Course) (none opened, err error) {
	ctx, who := c.Request().Context(), door.Person(c)
	number, err := version(c)
	if err != nil {
		return none, err
	}
	document, err := s.library.Open(ctx, who, in.ID, c.Param("slug"), number)
	if err != nil {
		return none, err
	}
	state, err := s.library.State(ctx, who, in.ID, c.Param("slug"))
	return opened{state, document}, err
}

func (s site) keep(c echo.Context, in course.Course, d authoring.Document) (struct{}, error) {
	return struct{}{}, s.library.Keep(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
}

func (s site) discard(c echo.Context, in course.Course) (struct{}, error) {
	return struct{}{}, s.library.Discard(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
}

func (s site) save(c echo.Context, in course.Course, d authoring.Document) (authoring.Saved, error) {
	return s.library.Save(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
}

type solutionOutputs struct {
	Outputs  []grader.Output     `json:"outputs"`
	Problems []authoring.Problem `json:"problems"`
}

func (s site) outputs(c echo.Context, in course.Course, d authoring.Document) (solutionOutputs, error) {
	outputs, problems, err := s.library.Outputs(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
	return solutionOutputs{outputs, problems}, err
}

type foundCases struct {
	Cases    []authoring.Test    `json:"cases"`
	Problems []authoring.Problem `json:"problems"`
}

func (s site) cases(c echo.Context, in course.Course, d authoring.Document) (foundCases, error) {
	cases, problems, err := s.library.Cases(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), d)
	return foundCases{cases, problems}, err
}

type mutationReport struct {
	Mutations *grader.MutationCheck `json:"mutations"`
	Problems  []authoring.Problem   `json:"problems"`
}

func (s site) mutations(c echo.Context, in course.Course) (mutationReport, error) {
	found, problems, err := s.library.Mutations(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
	return mutationReport{found, problems}, err
}

func (s site) check(c echo.Context, in course.Course) (authoring.State, error) {
	return s.library.Check(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"))
}

type publication struct {
	Version int64 `json:"version"`
	Anyway  bool  `json:"anyway"`
}

func (s site) publish(c echo.Context, in course.Course, request publication) (authoring.State, error) {
	return s.library.Publish(c.Request().Context(), door.Person(c), in.ID, c.Param("slug"), request.Version, request.Anyway)
}

type preview struct {
	HTML string `json:"html"`
}

func (s site) preview(c echo.Context, in course.Course, d authoring.Document) (preview, error) {
	var html strings.Builder
	images := page.ImagesOf(in.ID, c.Param("slug"), "version", page.Number(d.Origin))
	err := page.Illustrated(d.Description, strings.TrimSpace(d.Title), images).Render(c.Request().Context(), &html)
	return preview{html.String()}, err
}
