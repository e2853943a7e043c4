package api

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/web/door"
)

func (h handlers) languages(c echo.Context) error {
	return c.JSON(http.StatusOK, map[string]any{"languages": h.Grader.Languages()})
}

func (h handlers) run(c echo.Context) error {
	var request struct {
		course.Run
		Stdin string `json:"stdin"`
	}
	courseID, err := read(c, &request)
	if err != nil {
		return err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	program, err := h.Courses.Program(ctx, who, courseID, request.Run)
	if err != nil {
		return err
	}
	program.Author = who.Owner()
	result, err := h.Grader.Run(ctx, who.Owner(), program, request.Stdin)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

func (h handlers) check(c echo.Context) error {
	var source course.Source
	courseID, err := read(c, &source)
	if err != nil {
		return err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	exercise, err := h.Courses.Exercise(ctx, who, courseID, c.Param("id"))
	if err != nil {
		return err
	}
	result, err := h.Submissions.Check(ctx, who, exercise.CourseID, exercise.Slug, source)
	if err != nil {
		return err
	}
	h.Live.Tried(ctx, who, exercise, result)
	return c.JSON(http.StatusOK, result)
}

// read decodes the body into request, and returns the course that the query names.
func read(c echo.Context, request any) (courseID int64, err error) {
	if err := door.ReadJSON(c, request); err != nil {
		return 0, err
	}
	return door.CourseID(c)
}
