package assistant

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"sparkler/classroom/trace"
)

// wholeTimeouts is how many timeouts a whole reply may take.
const wholeTimeouts = 5

// client makes single tries at a model's server.
type client struct {
	model Model
	chat  openai.ChatCompletionService
	line  *line
	// These are learnt from the server's refusals.
	noTools, newBound atomic.Bool

	mu    sync.Mutex
	state State
}

func newClient(m Model) *client {
	m.Timeout, m.Backoff = cmp.Or(m.Timeout, DefaultTimeout), cmp.Or(m.Backoff, time.Second)
	m.MaxTokens, m.Concurrency = cmp.Or(m.MaxTokens, DefaultMaxTokens), cmp.Or(m.Concurrency, DefaultConcurrency)
	c := &client{model: m, line: newLine(m.Concurrency, m.Timeout, "The model is busy with other questions. Try again in a moment.")}
	c.noTools.Store(m.CodeBlocks)
	options := []option.RequestOption{
		option.WithBaseURL(strings.TrimRight(m.URL, "/") + "/"),
		// The library's own retries sleep through a cancellation, and would be missing from the trace.
		option.WithMaxRetries(0),
		// Prompts go to the server that the operator named, and to no other.
		option.WithHTTPClient(&http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}),
		option.WithMiddleware(c.screen),
	}
	if m.Key != "" {
		options = append(options, option.WithAPIKey(m.Key))
	}
	// Unlike openai.NewClient, this has no default address and reads no OPENAI_ variable.
	c.chat = openai.NewChatCompletionService(options...)
	return c
}

func (c *client) note(err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.state.Calls++
	if c.state.Problem = ""; err != nil {
		c.state.Failures++
		c.state.Problem = err.Error()
	}
}

// try returns what came, even with a failure.
func (c *client) try(ctx context.Context, p Prompt) (Reply, *failure) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	// A model that is this slow would be as slow again, with the line growing behind it.
	silence := time.AfterFunc(c.model.Timeout, func() {
		cancel(&failure{message: fmt.Sprintf("The model said nothing for %s", c.model.Timeout)})
	})
	defer silence.Stop()
	whole := time.AfterFunc(wholeTimeouts*c.model.Timeout, func() {
		cancel(&failure{message: fmt.Sprintf("The model had not finished after %s", wholeTimeouts*c.model.Timeout)})
	})
	defer whole.Stop()

	// The library's stream fails on a keep-alive comment, and on a server that does not stream.
	var response *http.Response
	_, err := c.chat.New(ctx, c.params(p), option.WithJSONSet("stream", true), option.WithResponseBodyInto(&response))
	var got reading
	if err == nil {
		defer response.Body.Close()
		err = got.read(response, func(text string) {
			silence.Reset(c.model.Timeout)
			if text != "" && p.OnText != nil {
				p.OnText(text)
			}
		})
	}
	reply := got.reply()
	if reply.Tokens.Total() == 0 && reply.message().whole() != "" {
		reply.Tokens = trace.Tokens{Input: (p.size() + 3) / 4, Output: (len(reply.message().whole()) + 3) / 4, Estimated: true}
	}
	if err == nil && reply.Text == "" && (len(reply.calls) == 0 || len(p.tools) == 0) {
		if err = nonsense("an empty reply"); reply.Cut {
			err = &failure{message: "The model used up its tokens before it said anything"}
		}
	}
	if err == nil {
		return reply, nil
	}
	failed, known := errors.AsType[*failure](cmp.Or(context.Cause(ctx), err))
	switch {
	case known:
	case response == nil:
		failed = &failure{message: "The model's server cannot be reached", detail: err.Error(), passing: true}
	default:
		failed = &failure{message: "The model's reply broke off", detail: err.Error(), passing: true}
	}
	if failed.noTools = failed.noTools && len(p.tools) > 0; failed.noTools {
		c.noTools.Store(true)
	}
	failed.detail = c.tidy(failed.detail)
	return reply, failed
}

// tidy makes one short line of a server's words, which may quote the key.
func (c *client) tidy(detail string) string {
	if c.model.Key != "" {
		detail = strings.ReplaceAll(detail, c.model.Key, "[key]")
	}
	return strings.Join(strings.Fields(trace.Clip(detail, 400)), " ")
}

func (c *client) params(p Prompt) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{Model: c.model.Name}
	params.StreamOptions.IncludeUsage = openai.Bool(true)
	bound := openai.Int(int64(min(cmp.Or(p.MaxTokens, c.model.MaxTokens), c.model.MaxTokens)))
	if c.newBound.Load() {
		params.MaxCompletionTokens = bound
	} else {
		params.MaxTokens = bound
	}
	if temperature := cmp.Or(p.Temperature, c.model.Temperature); temperature != nil {
		params.Temperature = openai.Float(*temperature)
	}
	if p.System != "" {
		params.Messages = append(params.Messages, openai.SystemMessage(p.System))
	}
	for _, m := range p.Messages {
		params.Messages = append(params.Messages, messageParam(m))
	}
	for _, tool := range p.tools {
		function := openai.FunctionDefinitionParam{Name: tool.Name, Description: openai.String(tool.Description)}
		_ = json.Unmarshal(tool.schema(), &function.Parameters) // Kit.Check has seen an object.
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	return params
}

func messageParam(m Message) openai.ChatCompletionMessageParamUnion {
	switch m.Role {
	case fromTool:
		return openai.ToolMessage(m.Text, m.answers)
	case FromModel:
		said := openai.AssistantMessage(m.Text)
		for _, c := range m.calls {
			function := openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: c.name, Arguments: c.arguments}
			if !json.Valid([]byte(c.arguments)) {
				function.Arguments = "{}" // Servers refuse a conversation that has malformed arguments in it.
			}
			said.OfAssistant.ToolCalls = append(said.OfAssistant.ToolCalls,
				openai.ChatCompletionMessageToolCallUnionParam{OfFunction: &openai.ChatCompletionMessageFunctionToolCallParam{ID: c.id, Function: function}})
		}
		return said
	}
	return openai.UserMessage(m.Text)
}

// screen turns a refusal into a failure, since the library would read one of any length and expects JSON.
func (c *client) screen(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	response, err := next(request)
	if err != nil || response.StatusCode == http.StatusOK {
		return response, err
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(response.Body, 8<<10))
	f := &failure{detail: fmt.Sprintf("%s: %s", request.URL, body), wait: retryAfter(response.Header.Get("Retry-After"))}
	says := func(words string) bool { return strings.Contains(strings.ToLower(string(body)), words) }
	switch status := response.StatusCode; {
	case status == http.StatusTooManyRequests:
		f.message, f.passing, f.throttled = "The model's server is limiting our rate", true, true
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		f.message = "The model's server refuses the key"
	case status == http.StatusNotFound:
		f.message = "The model's server has no such model or address"
	case says("support tools") || says("--jinja") || says("--enable-auto-tool-choice"): // Ollama, llama.cpp, vLLM
		f.message, f.noTools = "The model's server takes no tools", true
	case status == http.StatusBadRequest && says("max_completion_tokens") && says("unsupported"):
		c.newBound.Store(true)
		f.message, f.passing = "The model's server wants another name for the bound on tokens", true
	case status == http.StatusRequestEntityTooLarge || status == http.StatusBadRequest && says("context"):
		f.message = "The conversation is too long for the model"
	case status >= http.StatusInternalServerError || status == http.StatusRequestTimeout:
		f.message, f.passing = "The model's server failed", true
	default:
		f.message = "The model's server refused the request"
	}
	f.message += fmt.Sprintf(" (%d)", response.StatusCode)
	return nil, f
}

func retryAfter(header string) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 31); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return max(time.Until(at), 0)
	}
	return 0
}
