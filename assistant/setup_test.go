package assistant_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"sparkler/assistant"
	"sparkler/assistant/modeltest"
	"sparkler/classroom"
	"sparkler/classroom/trace"
	"sparkler/grader"
	"sparkler/grader/gradertest"
)

type replies = []modeltest.Reply

// sandboxed returns a Config with real sandboxes and no model.
func sandboxed(t *testing.T) assistant.Config {
	t.Helper()
	parts := gradertest.Config(t)
	parts.Premake = false
	return assistant.Config{Grader: grader.New(parts), Pool: parts.Pool}
}

func open(t *testing.T, config assistant.Config) *assistant.Assistant {
	t.Helper()
	config.Log = slog.New(slog.DiscardHandler)
	a, err := assistant.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func begin(t *testing.T, config assistant.Config) *assistant.Task {
	t.Helper()
	return open(t, config).Begin(assistant.About{Kind: "test"})
}

// double is a tool that counts its calls.
func double(calls *int) assistant.Tool {
	return assistant.Tool{
		Name: "double", Description: "Doubles n.",
		Parameters: json.RawMessage(`{"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}`),
		Call: func(_ context.Context, arguments json.RawMessage) (any, error) {
			*calls++
			var given struct{ N int }
			err := json.Unmarshal(arguments, &given)
			return 2 * given.N, err
		},
	}
}

func wantIn(t *testing.T, what, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("%s: got %.600q, want %q in it", what, got, want)
	}
}

func wantError(t *testing.T, err error, code classroom.Code, words string) {
	t.Helper()
	if classroom.CodeOf(err) != code || !strings.Contains(assistant.Shown(err), words) {
		t.Errorf("got %v (%s), want %s with %q", err, classroom.CodeOf(err), code, words)
	}
}

// outline lists a trace's steps, with ! after those that failed.
func outline(steps trace.Trace) string {
	var kinds []string
	for _, step := range steps.Steps {
		if kinds = append(kinds, string(step.Kind)); step.Error != "" {
			kinds[len(kinds)-1] += "!"
		}
	}
	return strings.Join(kinds, " ")
}
