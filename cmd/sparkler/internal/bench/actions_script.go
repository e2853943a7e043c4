package bench

import (
	_ "embed" // for the program
	"encoding/json"
	"fmt"
	"slices"

	"sparkler/assistant"
	"sparkler/assistant/modeltest"
)

//go:embed programs/best.txt
var bestProgram string

// actionsScript stands in for a model. It knows only what the conversation has told it.
type actionsScript struct {
	atOnce int
	stop   func()
}

// Cleanup is for modeltest.
func (s *actionsScript) Cleanup(stop func()) { s.stop = stop }

// Errorf is for modeltest, whose refusal also reaches the table.
func (s *actionsScript) Errorf(string, ...any) {}

func (s *actionsScript) start(steps int) assistant.Model {
	return modeltest.New(s, slices.Repeat([]modeltest.Reply{modeltest.Func(func(r modeltest.Request) modeltest.Reply {
		reply := s.reply(r)
		reply.Uncounted = true
		return reply
	})}, steps)...).Model()
}

func (s *actionsScript) reply(r modeltest.Request) modeltest.Reply {
	var results []string
	for _, m := range r.Messages {
		if m.Role == "tool" {
			results = append(results, m.Content)
		}
	}
	switch direct := s.atOnce > 0; {
	case len(results) == 0 && direct:
		return modeltest.Call("list_students", "{}")
	case len(results) == 0:
		return modeltest.Code("python", bestProgram)
	case !direct:
		return modeltest.Text(studentName.FindString(results[0]))
	}
	names, heard := studentName.FindAllString(results[0], -1), results[1:]
	var reply modeltest.Reply
	for _, name := range names[len(heard):min(len(names), len(heard)+s.atOnce)] {
		reply.Calls = append(reply.Calls, modeltest.ToolCall{Name: "get_scores", Arguments: fmt.Sprintf(`{"name":%q}`, name)})
	}
	for i, highest := 0, 0; len(reply.Calls) == 0 && i < len(heard); i++ {
		var scores []int
		if json.Unmarshal([]byte(heard[i]), &scores) == nil && total(scores) > highest {
			reply.Text, highest = names[i], total(scores)
		}
	}
	return reply
}
