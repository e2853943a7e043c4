// Package embed serves what other sites put in their pages: the frame with an
// exercise or a snippet, and the script that makes such frames. It also has the
// instructor's page for them. The rules are left to package embedding.
package embed

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/course"
	"sparkler/classroom/embedding"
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
		{Method: post, Path: "/api/embed/:token/run", Access: door.Public, Handler: s.run, MaxBody: maxBody},
		{Method: post, Path: "/api/embed/:token/check", Access: door.Public, Handler: s.check, MaxBody: maxBody},
		{Method: get, Path: "/courses/:id/embedding", Access: door.SignedIn, Handler: s.showSettings},
		{Method: post, Path: "/courses/:id/embedding", Access: door.SignedIn, Handler: s.saveSetting},
	}
}

type program struct {
	course.Source
	Language string `json:"language"`
	Stdin    string `json:"stdin"`
}

func (s site) read(c echo.Context) (e embedding.Embedded, p program, err error) {
	if e, err = s.store.Find(c.Request().Context(), c.Param("token")); err == nil {
		err = door.ReadJSON(c, &p)
	}
	return e, p, err
}

func (s site) run(c echo.Context) error {
	e, p, err := s.read(c)
	if err != nil {
		return err
	}
	result, err := s.store.Run(c.Request().Context(), door.Address(c), e, p.Language, p.Source, p.Stdin)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}

func (s site) check(c echo.Context) error {
	e, p, err := s.read(c)
	if err != nil {
		return err
	}
	result, err := s.store.Check(c.Request().Context(), door.Address(c), e, p.Source)
	if err != nil {
		return err
	}
	return c.JSON(http.StatusOK, result)
}
