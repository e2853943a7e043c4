package pages

import (
	"bytes"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/web/door"
)

// given is what an exercise puts in the editor besides the student's own files.
type given struct {
	ReadOnly []exercises.File `json:"read_only"`
	Data     []dataEntry      `json:"data"`
	// SourceLimit is in KB, or 0 for the default.
	SourceLimit int `json:"source_limit"`
}

type dataEntry struct {
	Name string `json:"name"`
	Size int    `json:"size"`
}

func givenBy(e *exercises.Exercise) given {
	g := given{ReadOnly: append([]exercises.File{}, e.ReadOnlyFiles()...), Data: []dataEntry{}, SourceLimit: e.SourceLimit}
	for _, f := range e.Data {
		g.Data = append(g.Data, dataEntry{f.Name, len(f.Content)})
	}
	return g
}

// outline leaves out the texts, which the draft brings.
func (g given) outline() given {
	names := make([]exercises.File, len(g.ReadOnly))
	for i, f := range g.ReadOnly {
		names[i].Name = f.Name
	}
	g.ReadOnly = names
	return g
}

func (s site) exerciseOf(c echo.Context) (course.Exercise, error) {
	courseID, err := door.CourseID(c)
	if err != nil {
		return course.Exercise{}, err
	}
	return s.Courses.Exercise(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
}

func (s site) listGiven(c echo.Context) (none given, err error) {
	exercise, err := s.exerciseOf(c)
	if err != nil {
		return none, err
	}
	return givenBy(exercise.Content), nil
}

func (s site) sendData(c echo.Context) error {
	exercise, err := s.exerciseOf(c)
	if err != nil {
		return err
	}
	name := c.QueryParam("name")
	for _, f := range exercise.Content.Data {
		if f.Name == name {
			// Never as a page, whatever the file holds.
			c.Response().Header().Set("Content-Type", "application/octet-stream")
			c.Response().Header().Set("Content-Disposition", "attachment")
			http.ServeContent(c.Response(), c.Request(), "", time.Time{}, bytes.NewReader(f.Content))
			return nil
		}
	}
	return classroom.Errorf(classroom.NotFound, "This exercise has no data file %.200q.", name)
}
