// Package hopx serves the sandbox API that HopX's SDKs speak. Its control routes
// take an API key, and its agent routes the token of one sandbox. All that they do
// is left to package sandbox.
package hopx

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/vmm/network"
	"sparkler/web/door"
)

// agentPrefix ends a sandbox's address. The SDKs drop it for WebSockets, so those are served without it too.
const agentPrefix = "/v1/agent"

// Config is what the routes need.
type Config struct {
	Sandboxes *sandbox.Fleet
	Templates *template.Catalog
	// Guard decides where callbacks may go.
	Guard   network.Guard
	Version string
	// Heartbeat is how long a stream stays silent. Zero means 15 seconds.
	Heartbeat time.Duration
}

type server struct {
	Config
	// large holds a value for each large body that is being taken in.
	large chan struct{}
}

// Routes returns the API's routes. They find their callers themselves, and no cookie opens them.
func Routes(config Config) []door.Route {
	if config.Heartbeat == 0 {
		config.Heartbeat = 15 * time.Second
	}
	s := server{config, make(chan struct{}, maxLargeBodies)}
	health := door.Route{Method: http.MethodGet, Path: "/health", Access: door.Public, Refuse: refuseControl, Handler: func(c echo.Context) error {
		return c.JSON(http.StatusOK, object{"status": "healthy"})
	}}
	return slices.Concat([]door.Route{health}, s.sandboxRoutes(), s.templateRoutes(), s.executeRoutes(), s.streamRoutes(), s.fileRoutes(), s.stateRoutes(), s.unknownRoutes())
}

type object = map[string]any

func bearer(c echo.Context) string {
	if scheme, token, _ := strings.Cut(c.Request().Header.Get(echo.HeaderAuthorization), " "); strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return ""
}

// control returns a route that takes an API key.
func (s server) control(method, path string, handler func(echo.Context, sandbox.Owner) error) door.Route {
	return door.Route{Method: method, Path: path, Access: door.Public, MaxBody: maxSettingsBody, Refuse: refuseControl, Handler: func(c echo.Context) error {
		token := c.Request().Header.Get("X-API-Key")
		if token == "" {
			if token = bearer(c); token == "" {
				return classroom.Errorf(classroom.Unauthenticated, "Send a Sparkler API key in X-API-Key.")
			}
		}
		var owner sandbox.Owner
		if err := door.ActForKey(c, func(ctx context.Context) (key account.Key, err error) {
			owner, key, err = s.Sandboxes.Admit(ctx, token)
			return key, err
		}); err != nil {
			return err
		}
		return handler(c, owner)
	}}
}

// agent returns a route that takes a sandbox's token.
func (s server) agent(method, path string, maxBody int64, handler func(echo.Context, *sandbox.Sandbox) error) door.Route {
	return door.Route{Method: method, Path: agentPrefix + path, Access: door.Public, MaxBody: maxBody, Refuse: refuseAgent, Handler: func(c echo.Context) error {
		box, err := s.Sandboxes.ByToken(bearer(c))
		if err == nil {
			err = door.ActForKey(c, box.Key)
		}
		if err != nil {
			return err
		}
		return handler(c, box)
	}}
}

// socket returns the two routes of a WebSocket. An error of talk's is its last message.
func (s server) socket(path string, maxBody int64, talk func(*peer, *sandbox.Sandbox) error) []door.Route {
	route := s.agent(http.MethodGet, path, maxBody, func(c echo.Context, box *sandbox.Sandbox) error {
		socket, err := door.Upgrade(c)
		if err != nil {
			return err
		}
		p := &peer{Socket: socket, careful: c.Request().UserAgent() == ""}
		if err := talk(p, box); err != nil {
			p.refuse(err)
		}
		return nil
	})
	bare := route
	bare.Path = path
	return []door.Route{route, bare}
}

// seconds turns a number of them into a duration, which stays out of range if the number was.
func seconds(n float64) time.Duration {
	return time.Duration(max(min(n, 1e9), -1) * float64(time.Second))
}

func timestamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// takeTime lifts the server's limit on the time for an answer.
func takeTime(c echo.Context, d time.Duration) {
	_ = http.NewResponseController(c.Response()).SetWriteDeadline(time.Now().Add(d)) // without it, the usual limit holds
}
