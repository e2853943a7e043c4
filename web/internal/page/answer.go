package page

import (
	"bytes"
	"errors"
	"mime"
	"net/http"
	"net/url"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/web/door"
)

const (
	// doneCookie carries a form's report across the redirect that follows it.
	doneCookie     = "sparkler_done"
	doneCookieLife = 60
	maxDoneBytes   = 3000
)

// Render answers with a whole page or not at all, so that a failure can still become an error page.
func Render(c echo.Context, status int, page templ.Component) error {
	var html bytes.Buffer
	if err := page.Render(c.Request().Context(), &html); err != nil {
		return err
	}
	return c.HTMLBlob(status, html.Bytes())
}

// Form returns the fields of a posted form. Files, if it has any, stay in memory
// for c.FormFile, within the route's limit on its body.
func Form(c echo.Context) (url.Values, error) {
	r := c.Request()
	err := r.ParseForm()
	if err == nil {
		err = r.ParseMultipartForm(1 << 40)
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, err
	}
	if err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return nil, classroom.Errorf(classroom.Invalid, "The form could not be read. Go back and send it again.")
	}
	return r.PostForm, nil
}

// Refuse shows a form again, with what is wrong with it. A failure of Sparkler's
// own becomes an error page instead.
func Refuse(c echo.Context, err error, again func(problem string) templ.Component) error {
	status, shown := door.Explain(err)
	if shown.Code == classroom.Internal {
		return err
	}
	if status == http.StatusUnauthorized {
		// That status promises a challenge for HTTP authentication.
		status = http.StatusBadRequest
	}
	return Render(c, status, again(shown.Message))
}

// Done ends a form that worked: it leads to address, whose Column opens with message.
func Done(c echo.Context, address, message string) error {
	if escaped := url.QueryEscape(message); len(escaped) <= maxDoneBytes {
		setDone(c, escaped, doneCookieLife)
	}
	return c.Redirect(http.StatusSeeOther, address)
}

func takeDone(c echo.Context) string {
	cookie, err := c.Cookie(doneCookie)
	if err != nil || c.Request().Header.Get("HX-Request") != "" {
		return ""
	}
	setDone(c, "", -1)
	message, _ := url.QueryUnescape(cookie.Value)
	return message
}

func setDone(c echo.Context, value string, life int) {
	door.SetCookie(c, doneCookie, "/", value, life)
}

// Download makes the answer a file to save. Write its bytes to c.Response.
func Download(c echo.Context, name, contentType string) {
	header := c.Response().Header()
	header.Set(echo.HeaderContentType, contentType)
	header.Set(echo.HeaderContentDisposition, mime.FormatMediaType("attachment", map[string]string{"filename": name}))
}
