// Package modeltest is a model server that follows a script. It speaks OpenAI's
// chat completions on loopback, streams in small pieces, and keeps what it was sent.
package modeltest

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	"sparkler/assistant"
)

// T is the part of a testing.TB that a Server needs.
type T interface {
	Cleanup(func())
	Errorf(format string, args ...any)
}

// Message is one message of a Request.
type Message struct{ Role, Content string }

// Request is one call of the model.
type Request struct {
	Messages []Message
	// Tools are the names of those on offer.
	Tools  []string
	Header http.Header
	Body   string
}

// Last returns the text of the last message.
func (r Request) Last() string { return r.Messages[len(r.Messages)-1].Content }

// Server answers each request with the next Reply. One past the end fails the test.
type Server struct {
	// URL ends in /v1.
	URL string

	t        T
	mu       sync.Mutex
	script   []Reply
	requests []Request
}

// New starts a server that stops with the test.
func New(t T, script ...Reply) *Server {
	s := &Server{t: t, script: slices.Clone(script)}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /v1/chat/completions", s.answer)
	server := httptest.NewServer(routes)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	s.URL = server.URL + "/v1"
	return s
}

// Model names the server, with retries that hardly wait.
func (s *Server) Model() assistant.Model {
	return assistant.Model{URL: s.URL, Name: "scripted", Backoff: time.Millisecond}
}

// Add lengthens the script.
func (s *Server) Add(replies ...Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.script = append(s.script, replies...)
}

// Requests returns all so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) answer(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // The caller has gone.
	}
	var sent struct {
		Messages []Message
		Tools    []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(body, &sent); err != nil || len(sent.Messages) == 0 {
		s.t.Errorf("the model was sent %s, which is no chat: %v", body, err)
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	request := Request{Messages: sent.Messages, Header: r.Header, Body: string(body)}
	for _, tool := range sent.Tools {
		request.Tools = append(request.Tools, tool.Function.Name)
	}
	reply, number := s.next(request)
	if reply.choose != nil {
		reply = reply.choose(request)
	}
	reply.write(w, r, number)
}

func (s *Server) next(request Request) (_ Reply, number int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.requests = append(s.requests, request); len(s.requests) > len(s.script) {
		s.t.Errorf("the script has %d replies, and the model was called again with: %s", len(s.script), request.Last())
		return Status(http.StatusGone), 0
	}
	return s.script[len(s.requests)-1], len(s.requests)
}
