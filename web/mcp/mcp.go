// Package mcp offers sandboxes and grading to language models, by the Model Context Protocol,
// over stdio and over HTTP. Each tool calls package sandbox or the grader, and bounds what it returns.
package mcp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/labstack/echo/v4"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template"
	"sparkler/web/door"
)

const maxMessage = door.ProgramBody

const instructions = `Sparkler runs code in isolated Linux sandboxes, and grades programs against exercises.
For one program, use execute_code_isolated. To keep files or Python variables between calls, use create_sandbox, pass its sandbox_id to the other tools, and call delete_sandbox when done.
A sandbox has no network unless the operator allows one, so packages are usually installed with build_template. Code that fails is a normal result: read its status and stderr.`

// Config is what the tools work with.
type Config struct {
	Sandboxes *sandbox.Fleet
	Templates *template.Catalog
	Version   string
	Log       *slog.Logger
}

// caller is whom a tool acts for.
type caller struct {
	owner     sandbox.Owner
	exercises Exercises
	// gone ends when nobody waits for the answer any longer.
	gone context.Context
}

type callerKey struct{}

type server struct {
	Config
	sdk *sdk.Server
}

func newServer(config Config) *sdk.Server {
	about := &sdk.Implementation{Name: "sparkler", Title: "Sparkler", Version: config.Version}
	s := server{config, sdk.NewServer(about, &sdk.ServerOptions{Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}}})}
	s.sdk.AddReceivingMiddleware(dropNulls)
	s.addRunTools()
	s.addFileTools()
	s.addSandboxTools()
	s.addTemplateTools()
	s.addExerciseTools()
	return s.sdk
}

// Serve speaks to one client, who needs no key, until its input or ctx ends.
func Serve(ctx context.Context, config Config, exercises Exercises, in io.ReadCloser, out io.WriteCloser) error {
	ctx = context.WithValue(ctx, callerKey{}, caller{sandbox.Local, exercises, ctx})
	type stream struct {
		*lines
		io.Closer
	}
	checked := &lines{in: bufio.NewReader(in), out: out}
	err := newServer(config).Run(ctx, &sdk.IOTransport{Reader: stream{checked, in}, Writer: stream{checked, out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// Routes returns /mcp. It keeps no sessions, so each request passes the door with its key.
func Routes(config Config, courses Courses) []door.Route {
	tools := sync.OnceValue(func() *sdk.Server { return newServer(config) })
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return tools() }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, MaxRequestBodyBytes: maxMessage,
		// It would refuse a reverse proxy on this host, and a page that rebinds a name has no key.
		DisableLocalhostProtection: true,
	})
	serve := func(c echo.Context) error {
		key, r := door.Key(c), c.Request()
		owner, err := sandbox.OwnerOf(key)
		if err != nil {
			return err
		}
		member := member{courses, key.Owner, key.Scope != account.ScopeRun, door.RunAllowance(c)}
		handler.ServeHTTP(c.Response(), r.WithContext(context.WithValue(r.Context(), callerKey{}, caller{owner, member, r.Context()})))
		return nil
	}
	protocol := &door.Protocol{Name: "mcp", Refusal: func(e *classroom.Error) any {
		const serverError = -32000
		return refusal(serverError, e.Message)
	}}
	var routes []door.Route
	// The last two are answered with the 405 that tells a client that there is no session.
	for _, method := range []string{http.MethodPost, http.MethodGet, http.MethodDelete} {
		routes = append(routes, door.Route{Method: method, Path: "/mcp", Access: door.SignedIn, Protocol: protocol, Keys: door.RunKeys, MaxBody: maxMessage, Handler: serve})
	}
	return routes
}

// effect is what a tool does to the caller's things, for a client that asks its user before some.
type effect int

const (
	reads effect = iota
	adds
	destroys
	// runs is for code, which may change anything in its sandbox, and may reach what the operator allows.
	runs
)

// illustrated is an answer that has pictures beside its fields.
type illustrated interface{ pictures() []sdk.Content }

func addTool[In, Out any](s server, name, title string, does effect, description string, handle func(context.Context, caller, In) (Out, error)) {
	tool := &sdk.Tool{Name: name, Title: title, Description: description, Annotations: &sdk.ToolAnnotations{
		Title: title, ReadOnlyHint: does == reads, IdempotentHint: does == reads || does == destroys,
		DestructiveHint: new(does >= destroys), OpenWorldHint: new(does == runs),
	}}
	sdk.AddTool(s.sdk, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		who, _ := ctx.Value(callerKey{}).(caller)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(who.gone, cancel)()
		// The SDK calls this on a goroutine of its own, where a panic would end the server.
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			}
			if err != nil {
				_, shown := door.Explain(err)
				if shown.Code == classroom.Internal && ctx.Err() == nil {
					s.Log.ErrorContext(ctx, "a tool failed", "tool", name, "error", err)
				}
				err = shown
			}
		}()
		if out, err = handle(ctx, who, in); err != nil {
			return nil, out, err
		}
		// Unlike the SDK's own text, this leaves < and & in code as they are.
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(out)
		content := []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(text.String())}}
		if more, ok := any(out).(illustrated); ok {
			content = append(content, more.pictures()...)
		}
		return &sdk.CallToolResult{Content: content}, out, err
	})
}

// seconds cannot overflow, so that the check of a time-out sees a huge one as huge.
func seconds(n int) time.Duration { return time.Duration(min(max(n, -1), 1<<30)) * time.Second }

// clip keeps the start and the end of a long text, since errors come last.
func clip(text string, most int) string { return clipStream(text, sandbox.Overflow{}, most) }

// clipStream is clip for a stream, of which a result has the start and the end apart.
func clipStream(start string, more sandbox.Overflow, most int) string {
	text := start + more.End
	if len(text) > most {
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", text[:most/2], int64(len(start)-most)+more.Size, text[len(text)-most/2:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}

type done struct {
	Done bool `json:"done"`
}
