package pages

import (
	"net/http"
	"strings"
	"unicode"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"sparkler/classroom/account"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

// codeCookie remembers the class code until its student signs out, so that an
// expired sign-in does not need the teacher.
const (
	codeCookie     = "sparkler_class"
	codeCookieLife = 365 * 24 * 60 * 60
	maxCodeBytes   = 32
)

// form is what somebody typed to set up, join or sign in, and why it was refused.
type form struct {
	account.Credentials
	token   string
	next    string
	problem string
	// sso is the text of the button for single sign-on, or empty.
	sso string
}

func (s site) readForm(c echo.Context) (form, error) {
	if _, err := page.Form(c); err != nil {
		return form{}, err
	}
	return form{
		Credentials: account.Credentials{
			Code: c.FormValue("code"), Name: c.FormValue("name"), Password: c.FormValue("password"), Address: door.Address(c),
		},
		sso:   s.SingleSignOn,
		token: c.FormValue("token"),
		next:  page.LocalPath(c.FormValue("next")),
	}, nil
}

// refuse shows a form again with what was typed and what is wrong with it.
func refuse(c echo.Context, show func(form) templ.Component, typed form, err error) error {
	return page.Refuse(c, err, func(problem string) templ.Component {
		typed.problem = problem
		return show(typed)
	})
}

// admit hands the browser its session and sends it on.
func (s site) admit(c echo.Context, session account.Session, typed form) error {
	door.SetSession(c, session)
	rememberCode(c, typed.Code)
	return c.Redirect(http.StatusSeeOther, s.framer.Landing(c.Request().Context(), session, typed.next))
}

// rememberCode stores a class code in the browser, or forgets it when it is empty.
func rememberCode(c echo.Context, code string) {
	code = strings.Map(func(r rune) rune {
		if r == '-' || r <= unicode.MaxASCII && unicode.In(r, unicode.Letter, unicode.Digit) {
			return unicode.ToUpper(r)
		}
		return -1
	}, code)
	life := codeCookieLife
	if code == "" || len(code) > maxCodeBytes {
		code, life = "", -1
	}
	door.SetCookie(c, codeCookie, "/signin", code, life)
}

// carryTo links to another form, keeping the class code and the destination.
func (f form) carryTo(path string) string {
	var query []string
	if f.Code != "" {
		query = append(query, "code", f.Code)
	}
	if f.next != "/" {
		query = append(query, "next", f.next)
	}
	return page.Frame{}.Link(path, query...)
}
