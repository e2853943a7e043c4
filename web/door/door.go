package door

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"sync"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/exam"
	"sparkler/classroom/throttle"
)

// A signed-in person's allowances, each a burst and then one more per interval.
// An operator's key has none: only the pool bounds it.
const (
	requestBurst, requestEvery = 600, 20 * time.Millisecond
	runBurst, runEvery         = 60, time.Second
)

// maxSkippedBody is the largest oversized body that is read to its end before it is refused.
const maxSkippedBody = 64 << 20

// Config is what a Door needs.
type Config struct {
	Accounts *account.Registry
	// Exams says who is in mid-exam. Without it, nobody is.
	Exams *exam.Hall
	Clock *classroom.Clock
	Log   *slog.Logger
	// ErrorPage shows an error outside /api/ and /ws/. Without it, errors there are plain text.
	ErrorPage func(c echo.Context, status int, message string) error
	// OnAnswer, if set, hears of each request once it is answered.
	OnAnswer func(route string, status int, took time.Duration)
}

// Door serves a route table.
type Door struct {
	config         Config
	router         *echo.Echo
	origins        *http.CrossOriginProtection
	requests, runs *throttle.Throttle

	mu       sync.Mutex
	sockets  map[string]int  // open WebSockets by spender
	visits   map[*visit]bool // those that have a WebSocket
	open     sync.WaitGroup
	stopping context.Context
	stop     context.CancelFunc
}

// New returns a Door that serves routes and nothing else.
func New(config Config, routes []Route) (*Door, error) {
	if err := checkTable(routes); err != nil {
		return nil, err
	}
	d := &Door{
		config:   config,
		router:   echo.New(),
		origins:  http.NewCrossOriginProtection(),
		requests: throttle.New(config.Clock, "requests", requestBurst, requestEvery),
		runs:     throttle.New(config.Clock, "runs", runBurst, runEvery),
		sockets:  map[string]int{},
		visits:   map[*visit]bool{},
	}
	d.stopping, d.stop = context.WithCancel(context.Background())
	d.router.HTTPErrorHandler = d.answerError
	d.router.Pre(d.record, d.begin)
	for _, route := range routes {
		if route.Protocol == nil {
			d.router.Add(route.Method, route.Path, d.guard(route))
		}
	}
	for _, route := range routes {
		if route.Protocol != nil {
			d.addProtocol(route, routes)
		}
	}
	return d, nil
}

// ServeHTTP answers a request.
func (d *Door) ServeHTTP(w http.ResponseWriter, r *http.Request) { d.router.ServeHTTP(w, r) }

// Close ends every WebSocket, which http.Server.Shutdown does not, and waits for their handlers.
func (d *Door) Close() {
	d.mu.Lock()
	d.stop()
	d.mu.Unlock()
	d.open.Wait()
}

// begin runs before routing, so that a refusal has the security headers too.
func (d *Door) begin(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
		}()
		v := &visit{door: d}
		c.Set(visitKey, v)
		v.nonce = secure(c)
		v.takeKeyFromAddress(c.Request())
		return next(c)
	}
}

func (d *Door) guard(route Route) echo.HandlerFunc {
	name := route.String()
	if route.Handler == nil {
		route.Handler = route.JSON.handler
	}
	return func(c echo.Context) error {
		v, r := visitOf(c), c.Request()
		v.route, v.maxBody = name, cmp.Or(route.MaxBody, DefaultBody)
		v.refuse = route.Refuse
		if err := d.admit(c, route); err != nil {
			return err
		}
		if r.ContentLength > v.maxBody {
			// A client that reads only once it has sent all would see a reset, not the reason.
			if r.ContentLength <= maxSkippedBody && r.Header.Get("Expect") == "" {
				_, _ = io.Copy(io.Discard, r.Body)
			}
			return &http.MaxBytesError{Limit: v.maxBody}
		}
		r.Body = http.MaxBytesReader(c.Response().Writer, r.Body, v.maxBody)
		defer func() {
			if v.socket != nil {
				v.socket.release()
			}
		}()
		return route.Handler(c)
	}
}

func (d *Door) admit(c echo.Context, route Route) error {
	if route.Protocol != nil {
		return visitOf(c).admitByProtocol(c, route)
	}
	if visitOf(c).addressKey != "" {
		return echo.ErrNotFound
	}
	if route.FromOtherSites {
		return nil
	}
	if err := checkFramed(c, route); err != nil {
		return err
	}
	v := visitOf(c)
	err := v.identify(c, route)
	if err != nil && (route.Access != Public || classroom.CodeOf(err) != classroom.Unauthenticated) {
		return err
	}
	if err := v.checkScope(route); err != nil {
		return err
	}
	// A browser adds a cookie to another site's request by itself, but never a key.
	if !v.byKey && (d.origins.Check(c.Request()) != nil || isForeignSocket(c.Request())) {
		return errOtherSite
	}
	if route.Access == Admin && !v.person.Admin {
		return classroom.Errorf(classroom.Forbidden, "Only an administrator can do this.")
	}
	if v.person.ID == 0 {
		return nil
	}
	if err := v.spend(d.requests); err != nil {
		return err
	}
	if err := v.checkExam(c, route); err != nil || !route.RunsCode {
		return err
	}
	return v.spend(d.runs)
}

var errOtherSite = classroom.Errorf(classroom.Forbidden, "This request came from another site's page, so it was refused.")
