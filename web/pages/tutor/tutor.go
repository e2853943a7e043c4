// Package tutor has the tutor's panel in the workspace, and the staff's pages for
// its setting and its conversations. The rules are package tutoring's.
package tutor

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/assistant/tutor"
	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	*tutor.Tutor
	framer page.Framer
}

// Routes returns the pages, and the two routes of the panel.
func Routes(t *tutor.Tutor, framer page.Framer) []door.Route {
	s := site{t, framer}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/exercises/:id/tutor", Access: door.SignedIn, Handler: s.showTalk, Refuse: refuse},
		{Method: post, Path: "/exercises/:id/tutor", Access: door.SignedIn, Handler: s.ask, Refuse: refuse, MaxBody: door.ProgramBody, RunsCode: true},
		{Method: get, Path: "/assignments/:id/tutor", Access: door.SignedIn, Handler: s.showOverview},
		{Method: post, Path: "/assignments/:id/tutor", Access: door.SignedIn, Handler: s.set},
		{Method: get, Path: "/assignments/:id/tutor/:student", Access: door.SignedIn, Handler: s.showTranscript},
	}
}

// refuse answers the panel's script, which shows the sentence.
func refuse(c echo.Context, status int, shown *classroom.Error) error {
	return c.String(status, shown.Message)
}

func (s site) showTalk(c echo.Context) error {
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	conversation, err := s.Store.Conversation(c.Request().Context(), door.Person(c), courseID, c.Param("id"))
	if err != nil {
		return err
	}
	return page.Render(c, http.StatusOK, talk(conversation))
}

func (s site) ask(c echo.Context) error {
	ctx, who := c.Request().Context(), door.Person(c)
	courseID, err := door.CourseID(c)
	if err != nil {
		return err
	}
	exercise, err := s.Courses.Exercise(ctx, who, courseID, c.Param("id"))
	if err != nil {
		return err
	}
	var request struct {
		course.Source
		Question string `json:"question"`
	}
	if err := door.ReadJSON(c, &request); err != nil {
		return err
	}
	if err := s.Ask(ctx, who, exercise, request.Question, request.Source); err != nil {
		return err
	}
	return s.showTalk(c)
}
