package door

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/logs"
	"sparkler/grader"
	"sparkler/vmm/pool"
	"sparkler/vmm/remote"
)

var statuses = map[classroom.Code]int{
	classroom.Invalid:         http.StatusBadRequest,
	classroom.Unauthenticated: http.StatusUnauthorized,
	classroom.Forbidden:       http.StatusForbidden,
	classroom.InExam:          http.StatusForbidden,
	classroom.ExamOver:        http.StatusForbidden,
	classroom.NotFound:        http.StatusNotFound,
	classroom.Conflict:        http.StatusConflict,
	classroom.TooLarge:        http.StatusRequestEntityTooLarge,
	classroom.Throttled:       http.StatusTooManyRequests,
	classroom.Unavailable:     http.StatusServiceUnavailable,
	classroom.Internal:        http.StatusInternalServerError,
}

// Refusal is the body of an error of Sparkler's own JSON API.
type Refusal struct {
	Code    classroom.Code `json:"code"`
	Message string         `json:"error"`
	// RequestID is set where the cause is in the log alone.
	RequestID string `json:"request_id,omitempty"`
}

// Explain returns the HTTP status of any error, and what its caller may be told of it.
func Explain(err error) (int, *classroom.Error) {
	if routing, ok := errors.AsType[*echo.HTTPError](err); ok && routing.Code < http.StatusInternalServerError {
		if routing.Code == http.StatusNotFound {
			return routing.Code, &classroom.Error{Code: classroom.NotFound, Message: "There is nothing at this address."}
		}
		return routing.Code, &classroom.Error{Code: classroom.Invalid, Message: http.StatusText(routing.Code) + "."}
	}
	shown := toShow(err)
	// A feature may have codes of its own.
	return cmp.Or(statuses[shown.Code], http.StatusBadRequest), shown
}

func toShow(err error) *classroom.Error {
	if known, ok := errors.AsType[*classroom.Error](err); ok {
		return known
	}
	if large, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return &classroom.Error{Code: classroom.TooLarge, Message: fmt.Sprintf("The request is too large: the limit is %d KB.", large.Limit>>10)}
	}
	if input, ok := errors.AsType[grader.InputError](err); ok {
		return &classroom.Error{Code: classroom.Invalid, Message: input.Error()}
	}
	// Its own text may quote a hidden test.
	if _, ok := errors.AsType[grader.CheckerError](err); ok {
		return &classroom.Error{Code: classroom.Internal, Message: "This exercise's checker failed, so there is no result. It is not your fault; tell your teacher."}
	}
	if errors.Is(err, remote.ErrNoWorker) {
		return &classroom.Error{Code: classroom.Unavailable, Message: "No computer is available to run code just now. It is not your fault; try again in a moment.", RetryAfter: 5 * time.Second}
	}
	if errors.Is(err, pool.ErrBusy) {
		return &classroom.Error{Code: classroom.Unavailable, Message: "Every sandbox is in use. Try again in a moment.", RetryAfter: time.Second}
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, pool.ErrClosed) {
		return &classroom.Error{Code: classroom.Unavailable, Message: "The request was interrupted. Try again."}
	}
	return &classroom.Error{Code: classroom.Internal, Message: "Something went wrong in the server. It is not your fault; try again."}
}

// explain is Explain, and logs what is hidden from the caller. The log has the
// route's pattern and not the address, which may hold a token.
func (d *Door) explain(ctx context.Context, route string, err error) (int, *classroom.Error) {
	status, shown := Explain(err)
	if shown.Code == classroom.Internal {
		d.config.Log.ErrorContext(ctx, "request failed", "route", route, "error", err)
	}
	return status, shown
}

func (d *Door) answerError(err error, c echo.Context) {
	r := c.Request()
	if r.Context().Err() != nil {
		err = context.Canceled
	}
	status, shown := d.explain(r.Context(), visitOf(c).route, err)
	if c.Response().Committed || leadToExam(c, shown) {
		return
	}
	if shown.RetryAfter > 0 {
		c.Response().Header().Set("Retry-After", strconv.Itoa(int(math.Ceil(shown.RetryAfter.Seconds()))))
	}
	// If the answer cannot be written, nobody is left to tell.
	switch v := visitOf(c); {
	case v != nil && v.protocol != nil:
		if status == http.StatusUnauthorized {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		}
		_ = c.JSON(status, v.protocol.Refusal(shown))
	case strings.HasPrefix(r.URL.Path, "/jobe/"):
		_ = c.JSON(status, shown.Message)
	case visitOf(c).refuse != nil:
		_ = visitOf(c).refuse(c, status, shown)
	case r.URL.Path == "/lms/submit":
		_ = c.JSON(status, refusalOf(r.Context(), shown))
	case strings.HasPrefix(r.URL.Path, "/api/"), strings.HasPrefix(r.URL.Path, "/ws/"), r.URL.Path == "/metrics":
		if status == http.StatusUnauthorized {
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
		}
		_ = c.JSON(status, refusalOf(r.Context(), shown))
	case status == http.StatusUnauthorized:
		_ = redirectToSignIn(c)
	case d.config.ErrorPage != nil:
		_ = d.config.ErrorPage(c, status, shown.Message)
	default:
		_ = c.String(status, shown.Message+"\n")
	}
}

func refusalOf(ctx context.Context, shown *classroom.Error) Refusal {
	r := Refusal{Code: shown.Code, Message: shown.Message}
	if shown.Code == classroom.Internal {
		r.RequestID = logs.Request(ctx)
	}
	return r
}

func redirectToSignIn(c echo.Context) error {
	// Only a GET can be repeated after signing in.
	if r := c.Request(); r.Method == http.MethodGet {
		return c.Redirect(http.StatusSeeOther, "/signin?next="+url.QueryEscape(r.URL.RequestURI()))
	}
	return c.Redirect(http.StatusSeeOther, "/signin")
}
