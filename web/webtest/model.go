package webtest

import (
	"sparkler/assistant"
	"sparkler/assistant/modeltest"
	"sparkler/classroom/trace"
)

// WithModel restarts the server with a scripted model, which it returns. Until then the assistant is off.
func (s *Server) WithModel(script ...modeltest.Reply) *modeltest.Server {
	s.t.Helper()
	server := modeltest.New(s.t, script...)
	s.model = server.Model()
	s.Restart()
	return server
}

func (s *Server) startAssistant() {
	s.t.Helper()
	var err error
	s.Assistant, err = assistant.New(assistant.Config{Model: s.model, Grader: s.Grader, Pool: s.Pool, Traces: trace.New(s.DB), Log: s.Log})
	s.must(err)
}
