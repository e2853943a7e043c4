package door

import (
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

// LaunchCookieName names the cookie of a session that an LMS began. It comes before the other.
const LaunchCookieName = "sparkler_launch"

// beyondLaunch matches the routes that give an account a lasting way in, or a
// course that the LMS does not know. The word of an LMS is not enough for them.
var beyondLaunch = regexp.MustCompile(`^\w+ /(account|join|invite|setup|signin|courses/new|courses/:id/copy)\b|^POST /courses$`)

var (
	errBeyondLaunch = classroom.Errorf(classroom.Forbidden, "You came in through your LMS, which looks after your account and your courses. This page is for those who sign in to Sparkler itself.")
	errLaunchEnded  = classroom.Errorf(classroom.Forbidden, "You are signed out. Open the activity in your LMS again.")
)

// identifyLaunch reports whether a launched session decides the visit.
func (v *visit) identifyLaunch(c echo.Context, route Route) (bool, error) {
	token := cookieValue(c, LaunchCookieName)
	if token == "" {
		return false, nil
	}
	beyond := route.Access == Admin || beyondLaunch.MatchString(route.String())
	if beyond && (route.Access == Public || cookieValue(c, CookieName) != "") {
		return false, nil
	}
	person, framers, err := v.door.config.Accounts.ByLaunch(c.Request().Context(), token)
	if err != nil {
		return classroom.CodeOf(err) != classroom.Unauthenticated, err
	}
	AllowFraming(c, framers...)
	if beyond {
		return true, errBeyondLaunch
	}
	v.person, v.token, v.launched = person, token, true
	return true, nil
}

// checkFramed explains in a frame what would be an empty one: the pages for signing in cannot be framed.
func checkFramed(c echo.Context, route Route) error {
	if (route.Path == "/signin" || route.Path == "/join") && c.Request().Header.Get("Sec-Fetch-Dest") == "iframe" {
		AllowFraming(c, "*")
		return errLaunchEnded
	}
	return nil
}

// SetLaunch gives the browser a launched session's cookie, until it closes. The zero Session removes it.
func SetLaunch(c echo.Context, session account.Session) {
	if session.Token != "" {
		SetFrameCookie(c, LaunchCookieName, "/", session.Token, 0)
	} else if cookieValue(c, LaunchCookieName) != "" {
		SetFrameCookie(c, LaunchCookieName, "/", "", -1)
	}
}

// SetFrameCookie is SetCookie for a page in another site's frame. Browsers that block third-party
// cookies keep a partitioned one, for that site alone. They take it only over HTTPS or from loopback.
func SetFrameCookie(c echo.Context, name, path, value string, maxAge int) {
	cookie := &http.Cookie{Name: name, Value: value, Path: path, MaxAge: maxAge, HttpOnly: true, SameSite: http.SameSiteLaxMode}
	host := (&url.URL{Host: c.Request().Host}).Hostname()
	if ip, _ := netip.ParseAddr(host); c.Scheme() == "https" || host == "localhost" || ip.IsLoopback() {
		cookie.SameSite, cookie.Secure, cookie.Partitioned = http.SameSiteNoneMode, true, true
	}
	c.SetCookie(cookie)
}

// AllowFraming lets pages of the given origins show this answer in a frame.
func AllowFraming(c echo.Context, origins ...string) {
	if len(origins) > 0 {
		setDirective(c, "frame-ancestors", origins)
		c.Response().Header().Del("X-Frame-Options")
	}
}

// AllowForms lets this answer's forms be sent to other origins too.
func AllowForms(c echo.Context, origins ...string) {
	setDirective(c, "form-action", append([]string{"'self'"}, origins...))
}

func setDirective(c echo.Context, name string, sources []string) {
	h := c.Response().Header()
	directives := strings.Split(h.Get("Content-Security-Policy"), "; ")
	for i, directive := range directives {
		if strings.HasPrefix(directive, name+" ") {
			directives[i] = name + " " + strings.Join(sources, " ")
		}
	}
	h.Set("Content-Security-Policy", strings.Join(directives, "; "))
}

func cookieValue(c echo.Context, name string) string {
	cookie, err := c.Cookie(name)
	if err != nil {
		return ""
	}
	return cookie.Value
}
