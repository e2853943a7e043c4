package assistant

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/ssestream"

	"sparkler/classroom/trace"
)

// The limits of one reply. A stream spends hundreds of bytes on each token.
const (
	maxReply      = 256 << 10
	maxReplyCalls = 64
	maxStream     = 32 << 20
	// maxCount is more tokens than any call costs, and keeps sums from overflowing.
	maxCount = 1 << 24
)

// reading gathers a reply from its pieces.
type reading struct {
	text   strings.Builder
	calls  []*gathered
	size   int
	finish string
	tokens trace.Tokens
}

type gathered struct {
	index     int64
	id, name  string
	arguments strings.Builder
}

func nonsense(detail string) *failure {
	return &failure{message: "The model's reply makes no sense", detail: detail, passing: true}
}

// read calls heard for each piece, with its text if it has any.
func (r *reading) read(response *http.Response, heard func(text string)) error {
	body := bufio.NewReader(io.LimitReader(response.Body, maxStream))
	if first, _ := body.Peek(1); string(first) == "{" {
		return r.readWhole(body, heard)
	}
	events := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(body)})
	seen := false
	for events.Next() {
		data := bytes.TrimSpace(events.Event().Data)
		if len(data) == 0 {
			continue
		}
		if seen = true; string(data) == "[DONE]" {
			return nil
		}
		var chunk openai.ChatCompletionChunk
		if err := decode(data, &chunk); err != nil {
			return err
		}
		r.count(chunk.Usage)
		if len(chunk.Choices) == 0 {
			continue
		}
		choice := chunk.Choices[0]
		for _, c := range choice.Delta.ToolCalls {
			r.addCall(c.Index, c.ID, c.Function.Name, c.Function.Arguments)
		}
		if err := r.addText(choice.Delta.Content+choice.Delta.Refusal, choice.FinishReason); err != nil {
			return err
		}
		heard(choice.Delta.Content + choice.Delta.Refusal)
	}
	switch {
	case r.finish != "":
		return nil
	case events.Err() == nil && !seen:
		return nonsense(fmt.Sprintf("it is no chat completion, and has the type %q; does --model-url end in /v1?", response.Header.Get("Content-Type")))
	}
	return cmp.Or(events.Err(), io.ErrUnexpectedEOF)
}

// readWhole reads a server that ignored the wish for a stream.
func (r *reading) readWhole(body io.Reader, heard func(string)) error {
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	var whole openai.ChatCompletion
	if err := decode(data, &whole); err != nil || len(whole.Choices) == 0 {
		return err
	}
	r.count(whole.Usage)
	said := whole.Choices[0].Message
	for i, c := range said.ToolCalls {
		r.addCall(int64(i), c.ID, c.Function.Name, c.Function.Arguments)
	}
	if err := r.addText(said.Content+said.Refusal, whole.Choices[0].FinishReason); err != nil {
		return err
	}
	heard(r.text.String())
	return nil
}

func decode(data []byte, into any) error {
	var fault struct{ Error any }
	if json.Unmarshal(data, &fault) != nil || json.Unmarshal(data, into) != nil {
		return nonsense(string(data))
	}
	if fault.Error != nil {
		return &failure{message: "The model's server failed in mid-reply", detail: string(data), passing: true}
	}
	return nil
}

func (r *reading) count(usage openai.CompletionUsage) {
	if usage.PromptTokens > 0 && usage.CompletionTokens >= 0 {
		r.tokens = trace.Tokens{Input: int(min(usage.PromptTokens, maxCount)), Output: int(min(usage.CompletionTokens, maxCount))}
	}
}

func (r *reading) addText(text, finish string) error {
	if r.size += len(text); r.size > maxReply || len(r.calls) > maxReplyCalls {
		return &failure{message: fmt.Sprintf("The model's reply is over the limit of %d KB or %d tool calls", maxReply>>10, maxReplyCalls)}
	}
	r.text.WriteString(text)
	r.finish = cmp.Or(finish, r.finish)
	return nil
}

// addCall goes by the id as well, since some servers give every call the same index.
func (r *reading) addCall(index int64, id, name, arguments string) {
	r.size += len(id) + len(name) + len(arguments)
	var to *gathered
	for _, c := range r.calls {
		if c.index == index && (id == "" || name == "" || id == c.id) {
			to = c
		}
	}
	if to == nil {
		if len(r.calls) > maxReplyCalls {
			return
		}
		to = &gathered{index: index, id: id}
		r.calls = append(r.calls, to)
	}
	to.name = cmp.Or(to.name, name)
	to.arguments.WriteString(arguments)
}

func (r *reading) reply() Reply {
	reply := Reply{Text: strings.TrimSpace(r.text.String()), Cut: r.finish == "length", Tokens: r.tokens}
	// Some servers leave a reasoning model's thoughts in its reply.
	if _, said, ok := strings.Cut(reply.Text, "</think>"); strings.HasPrefix(reply.Text, "<think>") && (ok || reply.Cut) {
		reply.Text = strings.TrimSpace(said)
	}
	for _, c := range r.calls {
		if c.id == "" || slices.ContainsFunc(reply.calls, func(other call) bool { return other.id == c.id }) {
			c.id = rand.Text()[:9]
		}
		reply.calls = append(reply.calls, call{c.id, c.name, c.arguments.String()})
	}
	return reply
}
