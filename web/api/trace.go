package api

import (
	"slices"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/web/door"
)

type traceRequest struct {
	course.Run
	Stdin string `json:"stdin"`
	Ask   bool   `json:"ask"`
	Seed  uint32 `json:"seed"`
	// Test names a visible test of the exercise, which takes the place of Stdin.
	Test string `json:"test"`
	// Input is the input or the call, where that test is a generated one.
	Input string `json:"input"`
}

func (h handlers) trace(c echo.Context, body door.Body[traceRequest]) (none grader.Trace, err error) {
	request, courseID, err := read(c, body)
	if err != nil {
		return none, err
	}
	ctx, who := c.Request().Context(), door.Person(c)
	program, err := h.Courses.Program(ctx, who, courseID, request.Run)
	if err != nil {
		return none, err
	}
	how := grader.Stepping{Test: exercises.Test{Input: request.Stdin}, Ask: request.Ask, Seed: request.Seed}
	if request.Test != "" {
		exercise, err := h.Courses.Exercise(ctx, who, courseID, request.Exercise)
		if err != nil {
			return none, err
		}
		if exercise.Content.Interactor != nil || len(exercise.Content.Support) > 0 {
			return none, classroom.Errorf(classroom.Invalid, "This exercise's tests run the teacher's code too, so they cannot be stepped through.")
		}
		visible := exercise.Content.Tests
		at := slices.IndexFunc(visible, func(t exercises.Test) bool { return t.Name == request.Test })
		if at < 0 {
			return none, classroom.Errorf(classroom.NotFound, "The exercise has no visible test named %.80q.", request.Test)
		}
		how.Test, how.Ask = visible[at], false
		if how.Test.IsGenerated() {
			how.Test = how.Test.On(request.Input)
		}
	}
	return h.Grader.Trace(ctx, who.Owner(), program, how)
}
