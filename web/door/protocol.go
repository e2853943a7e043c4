package door

import (
	"context"
	"net/http"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

// Protocol is another tool's API. No cookie opens its routes, so pages of any site may call them
// with a key: in the protocol's own header, as a bearer token, or in a base address /key/KEY.
type Protocol struct {
	// Name keeps the protocol's callers apart from others in the pool.
	Name string
	// Headers may hold the key. Each may also be a parameter of the query.
	Headers []string
	Keyless Keyless
	// Refusal returns the body of an error.
	Refusal func(*classroom.Error) any
}

// Keyless says who needs no key.
type Keyless struct {
	Addresses []netip.Prefix
	// Origins are the sites whose pages may call from those addresses. Any other page that
	// somebody there opened could otherwise do so too.
	Origins []string
}

// Allows reports whether a request comes from one of the addresses.
func (k Keyless) Allows(r *http.Request) bool {
	from, err := netip.ParseAddrPort(r.RemoteAddr)
	// A trusted proxy's sender has no port. Any other proxy's own address says nothing of who sent the request.
	if err != nil || from.Port() != 0 && r.Header.Get("X-Forwarded-For")+r.Header.Get("Forwarded")+r.Header.Get("X-Real-IP") != "" {
		return false
	}
	return slices.ContainsFunc(k.Addresses, func(p netip.Prefix) bool { return p.Contains(from.Addr().Unmap()) })
}

// takeKeyFromAddress removes /key/KEY from the request, so that nothing later can log it.
func (v *visit) takeKeyFromAddress(r *http.Request) {
	if rest, ok := strings.CutPrefix(r.URL.Path, "/key/"); ok {
		v.addressKey, rest, _ = strings.Cut(rest, "/")
		// A base address is often written with a slash at its end.
		r.URL.Path, r.URL.RawPath = "/"+strings.TrimLeft(rest, "/"), ""
		r.RequestURI = r.URL.RequestURI()
	}
}

// ownKey returns a key that was sent in a way that only the protocol's clients use.
func (p *Protocol) ownKey(c echo.Context) string {
	for _, name := range p.Headers {
		if key := c.Request().Header.Get(name); key != "" {
			return key
		}
		if key := c.QueryParam(name); key != "" {
			return key
		}
	}
	return ""
}

func (v *visit) admitByProtocol(c echo.Context, route Route) (err error) {
	p, r := route.Protocol, c.Request()
	v.protocol = p
	h := c.Response().Header()
	h.Set(echo.HeaderAccessControlAllowOrigin, "*")
	h.Set(echo.HeaderAccessControlExposeHeaders, "Retry-After")

	// A client may have another server's key built in, so the address comes first, and a wrong key is no bar.
	bearer := strings.TrimSpace(r.Header.Get(echo.HeaderAuthorization))
	if scheme, key, ok := strings.Cut(bearer, " "); ok && strings.EqualFold(scheme, "Bearer") {
		bearer = strings.TrimSpace(key)
	}
	err = classroom.Errorf(classroom.Unauthenticated, "Send a Sparkler API key: in the header %s, or by beginning the address with /key/KEY.", append(slices.Clip(p.Headers), "Authorization")[0])
	for _, v.token = range []string{v.addressKey, p.ownKey(c), bearer} {
		if v.token != "" {
			v.key, err = v.door.config.Accounts.UseKey(r.Context(), v.token)
			break
		}
	}
	if classroom.CodeOf(err) == classroom.Unauthenticated {
		origin := r.Header.Get("Origin")
		allowed := p.Keyless.Allows(r)
		if v.keyless = allowed && (origin == "" || slices.Contains(p.Keyless.Origins, origin)); v.keyless {
			return nil
		}
		if allowed {
			return classroom.Errorf(classroom.Forbidden, "A page of %.100s needs an API key, unless the operator names it in --allow-origin.", origin)
		}
	}
	if err != nil {
		return err
	}
	v.person, v.scope, v.byKey = v.key.Owner, v.key.Scope, true
	if err := v.checkScope(route); err != nil {
		return err
	}
	if err := v.spend(v.door.requests); err != nil {
		return err
	}
	return v.checkExam(c, route)
}

// Owner names the caller of a Protocol's route. A person's keys count as one, and so do all who need no key.
func Owner(c echo.Context) string {
	v := visitOf(c)
	if v.keyless {
		return v.protocol.Name + "-keyless"
	}
	return v.protocol.Name + "-" + v.person.Owner()
}

// Key returns the key that a Protocol's route was called with.
func Key(c echo.Context) account.Key { return visitOf(c).key }

// RunAllowance returns a way to count a run against the caller's allowance, as Route.RunsCode does for a request.
func RunAllowance(c echo.Context) func() error {
	v := visitOf(c)
	return func() error { return v.spend(v.door.runs) }
}

// Background returns a way to start work that outlasts the request. Its context ends when the server stops, which waits for it.
func Background(c echo.Context) func(work func(context.Context)) {
	d := visitOf(c).door
	return func(work func(context.Context)) {
		d.mu.Lock()
		defer d.mu.Unlock()
		if d.stopping.Err() == nil {
			d.open.Go(func() { work(d.stopping) })
		}
	}
}

var (
	parameter = regexp.MustCompile(`:\w+`)
	uuid      = regexp.MustCompile(`^[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}$`)
)

// addProtocol adds a route after Sparkler's own. Where one of those has its address, the
// protocol's takes the requests that end in a UUID or carry a key in its own way.
func (d *Door) addProtocol(route Route, table []Route) {
	address, theirs := route.Path, d.guard(route)
	handler := theirs
	for _, own := range table {
		if own.Protocol != nil || parameter.ReplaceAllString(own.String(), ":") != parameter.ReplaceAllString(route.String(), ":") {
			continue
		}
		ours := d.guard(own)
		address, handler = own.Path, func(c echo.Context) error {
			if visitOf(c).addressKey == "" && route.Protocol.ownKey(c) == "" && !uuid.MatchString(path.Base(c.Request().URL.Path)) {
				return ours(c)
			}
			return theirs(c)
		}
	}
	d.router.Add(route.Method, address, handler)
	d.router.Add(http.MethodOptions, address, preflight)
}

// preflight allows whatever is asked. The request itself then needs its key.
func preflight(c echo.Context) error {
	h := c.Response().Header()
	h.Set(echo.HeaderAccessControlAllowOrigin, "*")
	h.Set(echo.HeaderAccessControlAllowMethods, "GET, POST, DELETE")
	h.Set(echo.HeaderAccessControlAllowHeaders, c.Request().Header.Get(echo.HeaderAccessControlRequestHeaders))
	h.Set(echo.HeaderAccessControlMaxAge, "7200")
	return c.NoContent(http.StatusNoContent)
}
