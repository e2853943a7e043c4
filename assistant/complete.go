package assistant

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/trace"
)

const (
	// maxTries is how often a model call is tried.
	maxTries = 3
	// maxRetryAfter is the longest wait that a server can ask for. Past it the call fails at once.
	maxRetryAfter = 20 * time.Second
	// MaxPrompt is the most bytes of text in one call.
	MaxPrompt = 512 << 10
)

// Role says who a Message is from.
type Role string

// The roles.
const (
	FromUser  Role = "user"
	FromModel Role = "assistant"
	fromTool  Role = "tool"
)

// Message is one turn of a conversation.
type Message struct {
	Role Role
	Text string
	// calls are the model's, and answers is the id of the call that a tool's message is for.
	calls   []call
	answers string
}

// call is a model's wish to use a tool.
type call struct{ id, name, arguments string }

// whole is the message with its calls.
func (m Message) whole() string {
	text := m.Text
	for _, c := range m.calls {
		text += fmt.Sprintf("\n%s(%s)", c.name, c.arguments)
	}
	return strings.TrimSpace(text)
}

// Prompt is one call of the model.
type Prompt struct {
	System   string
	Messages []Message
	// MaxTokens may lower the operator's bound on the reply.
	MaxTokens int
	// Temperature, if not nil, takes the place of the operator's.
	Temperature *float64
	// OnText gets the reply as it comes, and OnRetry says that it starts again. Either may be nil.
	OnText  func(string)
	OnRetry func(why string)
	tools   []Tool
}

func (p Prompt) size() int {
	size := len(p.System)
	for _, m := range p.Messages {
		size += len(m.whole())
	}
	for _, tool := range p.tools {
		size += len(tool.Name) + len(tool.Description) + len(tool.Parameters)
	}
	return size
}

// Reply is what the model said. Complete returns none that is empty.
type Reply struct {
	Text string
	// Cut says that it ran into the bound on tokens.
	Cut    bool
	Tokens trace.Tokens
	calls  []call
}

func (r Reply) message() Message { return Message{Role: FromModel, Text: r.Text, calls: r.calls} }

// Complete calls the model once, with retries. The model gets no tool.
func (t *Task) Complete(ctx context.Context, p Prompt) (Reply, error) {
	if !t.assistant.On() {
		return Reply{}, ErrOff
	}
	if p.size() > MaxPrompt {
		return Reply{}, tooLargef("The conversation is longer than the limit of %d KB. Start a new one.", MaxPrompt>>10)
	}
	c := t.assistant.client
	if err := c.line.enter(ctx); err != nil {
		return Reply{}, err
	}
	defer c.line.leave()
	reply, err := t.retry(ctx, p)
	if ctx.Err() == nil && !errors.Is(err, errNoTools) {
		c.note(err)
		if err != nil {
			t.assistant.config.Log.WarnContext(ctx, "the model failed", "error", err)
		}
	}
	return reply, err
}

func (t *Task) retry(ctx context.Context, p Prompt) (Reply, error) {
	c := t.assistant.client
	for try := 1; ; try++ {
		began := time.Now()
		reply, failed := c.try(ctx, p)
		step := trace.Step{Kind: trace.Model, Name: c.model.Name, Input: news(p), Output: reply.message().whole(), Tokens: reply.Tokens}
		switch {
		case failed == nil:
			t.add(step, began, nil)
			return reply, nil
		case ctx.Err() != nil:
			t.add(step, began, ctx.Err())
			return Reply{}, ctx.Err()
		}
		t.add(step, began, failed.err(1))
		if failed.noTools {
			return Reply{}, errNoTools
		}
		if !failed.passing || try == maxTries || failed.wait > maxRetryAfter {
			return Reply{}, failed.err(try)
		}
		if p.OnRetry != nil {
			p.OnRetry(failed.message + ".")
		}
		select {
		case <-time.After(max(failed.wait, c.model.Backoff<<(try-1))):
		case <-ctx.Done():
			return Reply{}, ctx.Err()
		}
	}
}

// news is what a prompt adds to the model's last message, since the trace has the rest already.
func news(p Prompt) string {
	var parts []string
	if p.System != "" {
		parts = append(parts, "[system]\n"+p.System)
	}
	for _, m := range p.Messages {
		if parts = append(parts, fmt.Sprintf("[%s]\n%s", m.Role, m.Text)); m.Role == FromModel {
			parts = nil
		}
	}
	return strings.Join(parts, "\n\n")
}

// failure is why one try gave no reply.
type failure struct {
	// message is for anybody and has no full stop. detail is for the operator.
	message, detail string
	// passing says that another try may work, and throttled that the server asked for fewer.
	passing, throttled bool
	wait               time.Duration
	noTools            bool
}

func (f *failure) Error() string { return f.message }

func (f *failure) err(tries int) error {
	shown := &classroom.Error{Code: classroom.Unavailable, Message: f.message + ".", RetryAfter: f.wait}
	if f.throttled {
		shown.Code = classroom.Throttled
	}
	if tries > 1 {
		shown.Message = fmt.Sprintf("%s, after %d tries.", f.message, tries)
	}
	if f.detail == "" {
		return shown
	}
	return fmt.Errorf("%w (%s)", shown, f.detail)
}

var errNoTools = unavailablef("The model's server takes no tools.")
