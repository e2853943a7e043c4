package api

import (
	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/grader"
	"sparkler/web/door"
)

type languageList struct {
	Languages []grader.Language `json:"languages"`
}

func (h handlers) languages(_ echo.Context) (languageList, error) {
	return languageList{h.Grader.Languages()}, nil
}

type runRequest struct {
	course.Run
	Stdin string `json:"stdin"`
}

func (h handlers) run(c echo.Context, body door.Body[runRequest]) (none grader.RunResult, err error) {
	request, courseID, err := read(c, body)
	if err != nil {
		return none, err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	program, err := h.Courses.Program(ctx, who, courseID, request.Run)
	if err != nil {
		return none, err
	}
	program.Author = who.Owner()
	return h.Grader.Run(ctx, who.Owner(), program, request.Stdin)
}

func (h handlers) check(c echo.Context, body door.Body[course.Source]) (none grader.Result, err error) {
	source, courseID, err := read(c, body)
	if err != nil {
		return none, err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	exercise, err := h.Courses.Exercise(ctx, who, courseID, c.Param("id"))
	if err != nil {
		return none, err
	}
	result, err := h.Submissions.Check(ctx, who, exercise.CourseID, exercise.Slug, source)
	if err != nil {
		return none, err
	}
	h.Live.Tried(ctx, who, exercise, result)
	return result, nil
}

// read returns the body, and the course that the query names.
func read[T any](c echo.Context, body door.Body[T]) (request T, courseID int64, err error) {
	if request, err = body(); err == nil {
		courseID, err = door.CourseID(c)
	}
	return request, courseID, err
}
