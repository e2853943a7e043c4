package door

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/logs"
)

// noRoute stands for every address and method that is not in the table.
const noRoute = "other"

// statusAbandoned, as in nginx, keeps a caller who left from counting as the server's failure.
const statusAbandoned = 499

// RequestID returns the id that the log has for this request.
func RequestID(c echo.Context) string { return logs.Request(c.Request().Context()) }

// record gives a request its id, and logs and counts its answer. Only the
// route's pattern is told, since an address may hold a token.
func (d *Door) record(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		began, id := time.Now(), logs.NewRequest()
		ctx := logs.WithRequest(c.Request().Context(), id)
		c.SetRequest(c.Request().WithContext(ctx))
		c.Response().Header().Set(echo.HeaderXRequestID, id)
		if err := next(c); err != nil {
			c.Error(err)
		}
		v, status, took := visitOf(c), c.Response().Status, time.Since(began)
		if v.socket != nil {
			status = http.StatusSwitchingProtocols
		} else if status >= http.StatusInternalServerError && ctx.Err() != nil {
			status = statusAbandoned
		}
		route := cmp.Or(v.route, noRoute)
		if d.config.OnAnswer != nil {
			d.config.OnAnswer(route, status, took)
		}
		level := slog.LevelInfo
		if status < http.StatusBadRequest && isChatter(c.Path()) {
			level = slog.LevelDebug
		}
		d.config.Log.LogAttrs(ctx, level, "request", slog.String("route", route), slog.Int("status", status),
			slog.Int64("took_ms", took.Milliseconds()), slog.Int64("person", v.person.ID))
		return nil
	}
}

func isChatter(pattern string) bool {
	return pattern == "/healthz" || pattern == "/metrics" || strings.HasPrefix(pattern, "/static/")
}

// Sockets counts the open WebSockets.
func (d *Door) Sockets() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return len(d.visits)
}
