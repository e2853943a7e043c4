package assistant

import (
	"errors"
	"math"
	"net/url"
	"strings"
	"time"
)

// The defaults of a Model.
const (
	DefaultTimeout     = time.Minute
	DefaultMaxTokens   = 4096
	DefaultConcurrency = 4
)

// Model names a model on a server that speaks OpenAI's chat completions. There is no default server.
type Model struct {
	// URL is the base, which as a rule ends in /v1.
	URL, Name string
	// Key is sent as a bearer token, unless it is empty.
	Key string
	// Temperature is nil to leave it to the server.
	Temperature *float64
	// MaxTokens bounds one reply.
	MaxTokens int
	// Timeout is the longest that the server may be silent. A whole reply may take five times that.
	Timeout time.Duration
	// Concurrency is how many calls are in progress at once.
	Concurrency int
	// CodeBlocks offers the model no tool, and asks for its code in a fenced block instead.
	CodeBlocks bool
	// Backoff is the wait before the second try, and doubles for the third. The default is a second.
	Backoff time.Duration
}

// Check refuses settings that cannot work. The zero Model is none, and passes.
func (m Model) Check() error {
	if m.URL == "" && m.Name == "" {
		return nil
	}
	if m.URL == "" || m.Name == "" {
		return errors.New("--model-url and --model go together, as in --model-url http://127.0.0.1:11434/v1 --model NAME")
	}
	u, err := url.Parse(m.URL)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return errors.New("--model-url must be an http or https address, such as http://127.0.0.1:11434/v1")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return errors.New("--model-url takes no password or query: give a key in SPARKLER_MODEL_KEY")
	case strings.ContainsFunc(m.Key, func(r rune) bool { return r <= ' ' || r > '~' }):
		return errors.New("the model's key has a space, a line break or a letter that no key has")
	case m.Temperature != nil && (*m.Temperature < 0 || *m.Temperature > 2 || math.IsNaN(*m.Temperature)):
		return errors.New("--temperature must be from 0 to 2")
	}
	return nil
}

// State is what is known of the model from the calls so far.
type State struct {
	Name, URL string
	// Calls and Failures count since the start, without retries. Busy are those in progress.
	Calls, Failures, Busy int
	// Problem is why the latest call failed, in full, or empty if it did not.
	Problem string
}

// State is for the operator. It is the zero value while the assistant is off.
func (a *Assistant) State() State {
	if !a.On() {
		return State{}
	}
	c := a.client
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.state
	state.Name, state.URL, state.Busy = c.model.Name, c.model.URL, len(c.line.places)
	return state
}
