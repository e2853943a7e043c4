// Package logs makes the server's log, and carries a request's id to the lines
// that the request causes. What is worth a line is left to its callers, who log
// ids and route patterns, and never an address, a token or a program's text.
package logs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"net/url"
	"strings"

	"sparkler/grader"
)

type requestKey struct{}

// NewRequest returns an id for a request. It is no secret.
func NewRequest() string { return fmt.Sprintf("%016x", rand.Uint64()) }

// WithRequest returns a context whose log lines name a request.
func WithRequest(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, requestKey{}, id)
}

// Request returns the id of the request that ctx belongs to, or "".
func Request(ctx context.Context) string {
	id, _ := ctx.Value(requestKey{}).(string)
	return id
}

// Options say how a log is written.
type Options struct {
	JSON  bool
	Level slog.Level
	// Terse leaves out what is routine in each request, which would flood a terminal.
	Terse bool
}

// New returns a log that writes lines to w.
func New(w io.Writer, o Options) *slog.Logger {
	options := &slog.HandlerOptions{Level: o.Level, ReplaceAttr: withoutSecrets}
	if o.JSON {
		return slog.New(handler{slog.NewJSONHandler(w, options), o.Terse})
	}
	return slog.New(handler{slog.NewTextHandler(w, options), o.Terse})
}

type handler struct {
	next  slog.Handler
	terse bool
}

func (h handler) Enabled(ctx context.Context, level slog.Level) bool {
	routine := h.terse && level < slog.LevelWarn && Request(ctx) != ""
	return !routine && h.next.Enabled(ctx, level)
}

func (h handler) Handle(ctx context.Context, r slog.Record) error {
	if id := Request(ctx); id != "" {
		r.AddAttrs(slog.String("request_id", id))
	}
	return h.next.Handle(ctx, r)
}

func (h handler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return handler{h.next.WithAttrs(attrs), h.terse}
}

func (h handler) WithGroup(name string) slog.Handler { return handler{h.next.WithGroup(name), h.terse} }

func withoutSecrets(_ []string, a slog.Attr) slog.Attr {
	if a.Value.Kind() == slog.KindAny {
		if err, ok := a.Value.Any().(error); ok {
			a.Value = slog.StringValue(Safe(err))
		}
	}
	return a
}

// Safe returns an error's text without the parts that may quote a student's
// program, a hidden test or a token. A log from New applies it to every error.
func Safe(err error) string {
	if _, ok := errors.AsType[grader.CheckerError](err); ok {
		return `the exercise's checker, generator or solution failed; "sparkler check" or a held submission has its words`
	}
	if _, ok := errors.AsType[grader.InputError](err); ok {
		return "the program or its input was refused"
	}
	text := err.Error()
	if call, ok := errors.AsType[*url.Error](err); ok {
		if _, query, _ := strings.Cut(call.URL, "?"); query != "" {
			text = strings.ReplaceAll(text, "?"+query, "")
		}
	}
	return text
}
