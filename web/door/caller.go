package door

import (
	"context"
	"net/http"
	"net/netip"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/exam"
	"sparkler/classroom/throttle"
)

// CookieName names the cookie that holds a session's token.
const CookieName = "sparkler_session"

const visitKey = "door.visit"

// visit is what the door knows of one request.
type visit struct {
	door    *Door
	route   string // empty if the table has none
	nonce   string
	maxBody int64
	socket  *Socket

	person account.Person
	byKey  bool
	scope  account.Scope
	// findKey, if set, takes the place of looking the token up.
	findKey func(context.Context) (account.Key, error)
	refuse  func(echo.Context, int, *classroom.Error) error
	token   string
	// protocol is that of the route. Its caller may have put a key in the address, or may need none.
	protocol   *Protocol
	addressKey string
	key        account.Key
	keyless    bool
	// launched says that the token is that of a session which an LMS began.
	launched bool
	// computer and inExam are kept for a socket, which is checked again and again.
	computer exam.Computer
	inExam   InExam
	// recheck asks the visit's socket to see whether its sign-in still holds.
	recheck chan struct{}
}

func visitOf(c echo.Context) *visit {
	v, _ := c.Get(visitKey).(*visit)
	return v
}

func (v *visit) identify(c echo.Context, route Route) (err error) {
	scheme, key, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " ")
	bearer := strings.EqualFold(scheme, "Bearer")
	if !bearer {
		if decided, err := v.identifyLaunch(c, route); decided {
			return err
		}
	}
	switch {
	case bearer:
		v.token = strings.TrimSpace(key)
	case SessionToken(c) != "":
		v.token = SessionToken(c)
	default:
		return classroom.Errorf(classroom.Unauthenticated, "Sign in, or send an API key as \"Authorization: Bearer KEY\".")
	}
	v.person, v.scope, err = v.lookUp(c.Request().Context(), bearer)
	v.byKey = bearer && err == nil
	return err
}

func (v *visit) lookUp(ctx context.Context, asKey bool) (account.Person, account.Scope, error) {
	if v.keyless {
		return account.Person{}, "", nil
	}
	if v.findKey != nil {
		key, err := v.findKey(ctx)
		return key.Owner, key.Scope, err
	}
	if asKey {
		key, err := v.door.config.Accounts.UseKey(ctx, v.token)
		return key.Owner, key.Scope, err
	}
	if v.launched {
		person, _, err := v.door.config.Accounts.ByLaunch(ctx, v.token)
		return person, "", err
	}
	person, err := v.door.config.Accounts.BySession(ctx, v.token)
	return person, "", err
}

// spender names whose allowances the visit uses. A person's keys share one set,
// apart from the browser's, so that a runaway script leaves its owner able to revoke it.
func (v *visit) spender() string {
	if v.byKey {
		return v.person.Owner() + "/keys"
	}
	return v.person.Owner()
}

func (v *visit) spend(allowance *throttle.Throttle) error {
	if v.scope == account.ScopeOperator || v.keyless {
		return nil
	}
	return allowance.Take(v.spender())
}

// Person returns who is calling. For a stranger on a Public route it is the zero Person.
func Person(c echo.Context) account.Person { return visitOf(c).person }

// ByKey reports whether the caller sent an API key and not a cookie.
func ByKey(c echo.Context) bool { return visitOf(c).byKey }

// Address names the caller's network, for account.Credentials. Headers are not
// believed, and an IPv6 host can pick any address of its /64.
func Address(c echo.Context) string {
	remote, err := netip.ParseAddrPort(c.Request().RemoteAddr)
	if err != nil {
		return c.Request().RemoteAddr
	}
	address := remote.Addr().Unmap()
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// SessionToken returns the token in the request's cookie, valid or not.
func SessionToken(c echo.Context) string {
	if v := visitOf(c); v.launched {
		return v.token
	}
	return cookieValue(c, CookieName)
}

// SetSession gives the browser a session's cookie.
func SetSession(c echo.Context, session account.Session) {
	setPlainCookie(c, CookieName, "/", session.Token, int(account.SessionLife.Seconds()))
	SetLaunch(c, account.Session{})
}

// ClearSession removes the browser's cookies. account.Registry.SignOut ends the session itself.
func ClearSession(c echo.Context) {
	if cookieValue(c, ExamCookieName) != "" {
		SetCookie(c, ExamCookieName, "/", "", -1)
	}
	setPlainCookie(c, CookieName, "/", "", -1)
	SetLaunch(c, account.Session{})
}

// SetCookie sets a cookie that no script reads, for maxAge seconds, or removes it for -1. It asks
// for Secure only over HTTPS: a school's network has plain HTTP, where such a cookie is dropped.
func SetCookie(c echo.Context, name, path, value string, maxAge int) {
	if visitOf(c).launched {
		SetFrameCookie(c, name, path, value, maxAge)
		return
	}
	setPlainCookie(c, name, path, value, maxAge)
}

func setPlainCookie(c echo.Context, name, path, value string, maxAge int) {
	c.SetCookie(&http.Cookie{
		Name: name, Value: value, Path: path, MaxAge: maxAge,
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: c.Scheme() == "https",
	})
}
