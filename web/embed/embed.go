// Package embed serves what other sites put in their pages: the frame with an
// exercise or a snippet, and the script that makes such frames. It also has the
// instructor's page for them. The rules are left to package embedding.
package embed

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/classroom/embedding"
	"sparkler/grader"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// maxBody is small, since strangers' programs wait in memory for their turn.
const maxBody = 512 << 10

type site struct {
	store    *embedding.Store
	framer   page.Framer
	classURL string
}

// Routes returns the visitors' routes, which take no notice of who is signed in, and the instructor's.
func Routes(store *embedding.Store, framer page.Framer, classURL string) []door.Route {
	s := site{store, framer, classURL}
	const get, post = http.MethodGet, http.MethodPost
	return []door.Route{
		{Method: get, Path: "/embed.js", Access: door.Public, Handler: script},
		{Method: get, Path: "/embed/:token", Access: door.Public, Handler: s.showFrame},
		{Method: get, Path: "/embed/:token/image", Access: door.Public, Handler: s.image},
		{Method: post, Path: "/api/embed/:token/run", Access: door.Public, JSON: door.Takes(s.run), MaxBody: maxBody},
		{Method: post, Path: "/api/embed/:token/check", Access: door.Public, JSON: door.Takes(s.check), MaxBody: maxBody},
		{Method: get, Path: "/courses/:id/embedding", Access: door.SignedIn, Handler: s.showSettings},
		{Method: post, Path: "/courses/:id/embedding", Access: door.SignedIn, Handler: s.saveSetting},
	}
}

type program struct {
	course.Source
	Language string `json:"language"`
	Stdin    string `json:"stdin"`
}

func (s site) read(c echo.Context, body door.Body[program]) (e embedding.Embedded, p program, err error) {
	if e, err = s.store.Find(c.Request().Context(), c.Param("token")); err == nil {
		p, err = body()
	}
	return e, p, err
}

func (s site) run(c echo.Context, body door.Body[program]) (none grader.RunResult, err error) {
	e, p, err := s.read(c, body)
	if err != nil {
		return none, err
	}
	return s.store.Run(c.Request().Context(), door.Address(c), e, p.Language, p.Source, p.Stdin)
}

func (s site) check(c echo.Context, body door.Body[program]) (none grader.Result, err error) {
	e, p, err := s.read(c, body)
	if err != nil {
		return none, err
	}
	return s.store.Check(c.Request().Context(), door.Address(c), e, p.Source)
}
