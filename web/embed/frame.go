package embed

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/exercises"
	"sparkler/grader"
	"sparkler/static"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type frameView struct {
	token, nonce string
	// exercise is nil for a snippet, whose text the frame's script finds after the address's #.
	exercise *exercises.Exercise
	language grader.Language
	files    []exercises.File
}

func (v frameView) image(name string) string {
	return page.In(0, "/embed/"+v.token+"/image", "name", name)
}

func allowFraming(c echo.Context, ancestors ...string) {
	door.AllowFraming(c, ancestors...)
	c.Response().Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
}

func (s site) showFrame(c echo.Context) error {
	v := frameView{token: c.Param("token"), nonce: door.StyleNonce(c)}
	e, err := s.store.Find(c.Request().Context(), v.token)
	if classroom.CodeOf(err) == classroom.NotFound {
		// It has nothing to press, so any page may show it in place of a blank frame.
		allowFraming(c, "*")
		return page.Render(c, http.StatusNotFound, refusalPage(err.Error()))
	}
	if err != nil {
		return err
	}
	allowFraming(c, e.Sites...)
	language := cmp.Or(c.QueryParam("language"), course.DefaultLanguage)
	v.files = []exercises.File{{Name: exercises.MainFile(language)}}
	if v.exercise = e.Exercise; v.exercise != nil {
		language, v.files = v.exercise.Language, v.exercise.Starter
	}
	if len(v.files) == 0 {
		v.files = []exercises.File{{Name: v.exercise.Main}}
	}
	var ids []string
	for _, v.language = range s.framer.Grader.Languages() {
		if v.language.ID == language {
			return page.Render(c, http.StatusOK, framePage(v))
		}
		ids = append(ids, v.language.ID)
	}
	return page.Render(c, http.StatusBadRequest, refusalPage("A snippet's language must be one of "+strings.Join(ids, ", ")+"."))
}

func (s site) image(c echo.Context) error {
	ctx, name := c.Request().Context(), c.QueryParam("name")
	e, err := s.store.Find(ctx, c.Param("token"))
	if err != nil {
		return err
	}
	image, err := s.store.Image(ctx, e, name)
	if err != nil {
		return err
	}
	// An SVG that is opened by itself must run no script.
	c.Response().Header().Set(echo.HeaderContentSecurityPolicy, "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'; sandbox")
	return c.Blob(http.StatusOK, exercises.ImageType(name), image)
}

// script serves the custom element at an address that outlasts upgrades.
func script(c echo.Context) error {
	response, r := c.Response(), c.Request().Clone(c.Request().Context())
	response.Before(func() {
		response.Header().Set("Cache-Control", "public, max-age=3600")
		response.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		response.Header().Set(echo.HeaderAccessControlAllowOrigin, "*")
	})
	r.URL.Path = static.URL("embed.js")
	static.Handler().ServeHTTP(response, r)
	return nil
}
