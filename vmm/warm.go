package vmm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"

	"sparkler/vmm/wire"
)

// Standby is a process that starts ahead of need and waits to stand in for a
// command. wire.Standby describes its fields, and docs/warm-starts.md its part.
type Standby wire.Standby

// Warmth is a list of standbys in a form that can be compared and sent. The sum
// of two lists both, and "" lists none.
type Warmth string

// A Warmth has a line for each standby: its name, a space and its JSON. A name
// is one of these letters and a hash of the JSON.
const parentMark, awaitedMark, otherMark = 'p', 'a', 'o'

// Warmth returns the list that holds s alone.
func (s Standby) Warmth() Warmth {
	mark := otherMark
	if s.Forks {
		mark, s.Await, s.Isolated = parentMark, true, false
	} else if s.Await {
		mark = awaitedMark
	}
	s.Stack = max(s.Stack, 0)
	text, _ := json.Marshal(s) // it holds only plain values
	sum := sha256.Sum256(text)
	return Warmth(fmt.Sprintf("%c%x %s\n", mark, sum[:16], text))
}

// Awaited reports whether commands wait for all of w's standbys, so that a
// sandbox is of use before they are ready.
func (w Warmth) Awaited() bool {
	for line := range strings.Lines(string(w)) {
		if line[0] == otherMark {
			return false
		}
	}
	return true
}

// name returns that of the first standby.
func (w Warmth) name() string {
	name, _, _ := strings.Cut(string(w), " ")
	return name
}

// Warm starts those of w's standbys that the sandbox lacks, and does not wait for them.
func (s *Sandbox) Warm(ctx context.Context, w Warmth) error { return s.warm(ctx, w, wire.Warm{}) }

// AwaitWarm is Warm that returns when all of the sandbox's standbys are ready,
// or with the reason why one is not. w may be empty.
func (s *Sandbox) AwaitWarm(ctx context.Context, w Warmth) error {
	return s.warm(ctx, w, wire.Warm{Await: true})
}

// Cool ends every standby but those of keep, which it starts as Warm does.
func (s *Sandbox) Cool(ctx context.Context, keep Warmth) error {
	s.parents.Clear()
	return s.warm(ctx, keep, wire.Warm{Only: true})
}

func (s *Sandbox) warm(ctx context.Context, w Warmth, request wire.Warm) error {
	request.Standbys = map[string]json.RawMessage{}
	for line := range strings.Lines(string(w)) {
		name, text, _ := strings.Cut(line, " ")
		request.Standbys[name] = json.RawMessage(text)
	}
	if err := s.call(ctx, wire.Request{Warm: &request}, awaitReply); err != nil {
		return err
	}
	for name := range request.Standbys {
		if strings.HasPrefix(name, string(parentMark)) {
			s.parents.Store(name, nil)
		}
	}
	return nil
}

// needParent starts the parent that a command names, if the sandbox may lack it.
// So a command is forked whether or not the pool had time to prepare for it.
func (s *Sandbox) needParent(ctx context.Context, w Warmth) error {
	if _, told := s.parents.Load(w.name()); told || w == "" || w[0] != parentMark {
		return nil
	}
	return s.Warm(ctx, w)
}
