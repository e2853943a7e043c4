package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
)

// What each reply reports as its cost, unless it is Uncounted.
const (
	InputTokens  = 100
	OutputTokens = 10
)

// ToolCall is a call in a Reply. Its arguments need not be JSON.
type ToolCall struct{ Name, Arguments string }

// Reply is one step of a script.
type Reply struct {
	Text  string
	Calls []ToolCall
	// Cut ends it as the bound on tokens would, and Uncounted leaves its cost out.
	Cut, Uncounted bool
	// Status or Body, if set, are sent as they are with Header, in place of a stream.
	Status int
	Body   string
	Header map[string]string
	// Until, if not nil, holds back all that follows the first piece of text until it is closed or the caller gives up.
	Until <-chan struct{}

	choose func(Request) Reply
}

// Text answers in words.
func Text(text string) Reply { return Reply{Text: text} }

// Call calls a tool.
func Call(name, arguments string) Reply { return Reply{Calls: []ToolCall{{name, arguments}}} }

// Code calls execute_code.
func Code(language, code string) Reply {
	arguments, _ := json.Marshal(object{"language": language, "code": code})
	return Call("execute_code", string(arguments))
}

// Status refuses the request.
func Status(status int) Reply {
	return Reply{Status: status, Body: fmt.Sprintf(`{"error":{"message":%q}}`, http.StatusText(status))}
}

// Hang never answers.
func Hang() Reply { return Reply{Until: make(chan struct{})} }

// Func leaves the reply to a function of the request.
func Func(choose func(Request) Reply) Reply { return Reply{choose: choose} }

type object = map[string]any

func (reply Reply) write(w http.ResponseWriter, r *http.Request, number int) {
	for name, value := range reply.Header {
		w.Header().Set(name, value)
	}
	if reply.Status != 0 || reply.Body != "" {
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		_, _ = io.WriteString(w, reply.Body)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(chunk object) {
		chunk["id"], chunk["object"], chunk["created"], chunk["model"] = fmt.Sprint("reply_", number), "chat.completion.chunk", 1, "scripted"
		data, _ := json.Marshal(chunk)
		_, _ = fmt.Fprintf(w, "data: %s\n\n", data)
	}
	delta := func(delta object) { send(object{"choices": []object{{"index": 0, "delta": delta}}}) }
	_, _ = io.WriteString(w, ": keep-alive\n\n")
	text := pieces(reply.Text)
	delta(object{"role": "assistant", "content": text[0]})
	if _ = http.NewResponseController(w).Flush(); reply.Until != nil {
		select {
		case <-reply.Until:
		case <-r.Context().Done():
			return
		}
	}
	for _, piece := range text[1:] {
		delta(object{"content": piece})
	}
	finish := "stop"
	for i, call := range reply.Calls {
		finish = "tool_calls"
		delta(object{"tool_calls": []object{{"index": i, "id": fmt.Sprintf("call_%d_%d", number, i), "type": "function", "function": object{"name": call.Name}}}})
		for _, piece := range pieces(call.Arguments) {
			delta(object{"tool_calls": []object{{"index": i, "function": object{"arguments": piece}}}})
		}
	}
	if reply.Cut {
		finish = "length"
	}
	send(object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": finish}}})
	if !reply.Uncounted {
		send(object{"choices": []object{}, "usage": object{"prompt_tokens": InputTokens, "completion_tokens": OutputTokens}})
	}
	_, _ = io.WriteString(w, "data: [DONE]\n\n")
}

// pieces cuts text into at least one piece and at most about twenty.
func pieces(text string) (cut []string) {
	for piece := range slices.Chunk([]rune(text), max(4, len(text)/20)) {
		cut = append(cut, string(piece))
	}
	if len(cut) == 0 {
		return []string{""}
	}
	return cut
}
