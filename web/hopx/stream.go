package hopx

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/web/door"
)

// A careful peer that is slow to listen misses "complete" and then waits for ever, so it is told again.
const (
	repeatEvery = 2 * time.Second
	maxRepeats  = 30
)

func (s server) streamRoutes() []door.Route {
	return slices.Concat(
		s.socket("/execute/stream", door.ProgramBody, s.streamOnSocket),
		s.socket("/terminal", 0, terminal),
		[]door.Route{
			s.agent(http.MethodPost, "/execute/stream", door.ProgramBody, s.startEvents),
			s.agent(http.MethodGet, "/execute/stream/:id", 0, s.followEvents),
		},
	)
}

// stream is an execution on its way to one client.
type stream struct {
	*sandbox.Execution
	reader   *sandbox.Reader
	position int64
}

func startStream(box *sandbox.Sandbox, r jobRequest) (stream, error) {
	job, err := r.job(true, sandbox.DefaultJobTimeout)
	if err != nil {
		return stream{}, err
	}
	job.Followed = true
	e, err := box.Start(job)
	if err != nil {
		return stream{}, err
	}
	reader, err := e.Follow(0)
	return stream{e, reader, 0}, err
}

func resumeStream(box *sandbox.Sandbox, id string, position int64) (stream, error) {
	e, err := box.Execution(id)
	if err != nil {
		return stream{}, err
	}
	reader, err := e.Follow(position)
	return stream{e, reader, position}, err
}

// relay sends all of a stream's messages but the last, which it returns.
func (s server) relay(ctx context.Context, from stream, send func(object) error) (complete object, err error) {
	defer from.reader.Close()
	message := object{"type": "started", "execution_id": from.ID}
	for ended := false; ; {
		message["position"] = from.position
		if err := send(message); err != nil {
			return nil, err
		}
		if ended {
			return object{"type": "complete", "success": message["success"], "execution_id": from.ID, "position": from.position}, nil
		}
		patience, cancel := context.WithTimeout(ctx, s.Heartbeat)
		event, err := from.reader.Next(patience)
		cancel()
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case errors.Is(err, io.EOF):
			message, ended = describeExecution(from.Execution, from.Progress()), true
			message["type"] = "result"
		case err != nil:
			message = object{"type": "heartbeat"}
		default:
			message, from.position = object{"type": event.Kind}, event.Position
			if event.Display != nil {
				message["data"] = event.Display
			} else if event.Kind != sandbox.Gap {
				message["data"] = event.Text
			}
		}
	}
}

type streamRequest struct {
	jobRequest
	Type     string `json:"type"`
	ID       string `json:"execution_id"`
	Position int64  `json:"position"`
}

// socketStreams runs one stream after another on a WebSocket.
type socketStreams struct {
	server
	peer   *peer
	box    *sandbox.Sandbox
	relays sync.WaitGroup

	mu      sync.Mutex
	current *sandbox.Execution
	// begun counts the streams.
	begun int
}

func (s server) streamOnSocket(p *peer, box *sandbox.Sandbox) error {
	streams := &socketStreams{server: s, peer: p, box: box}
	defer streams.relays.Wait()
	receive(p, streams.handle)
	return nil
}

func (s *socketStreams) handle(r streamRequest) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var from stream
	switch {
	case r.Type == "cancel" || r.Type == "interrupt":
		if s.current != nil {
			s.current.Kill()
		}
		return nil
	case r.Type != "execute" && r.Type != "attach":
		return classroom.Errorf(classroom.Invalid, "\"type\" must be execute, attach or cancel.")
	case s.current != nil:
		return classroom.Errorf(classroom.Conflict, "This connection is streaming %s. Wait for \"complete\", or open another.", s.current.ID)
	case r.Type == "attach":
		from, err = resumeStream(s.box, r.ID, r.Position)
	default:
		from, err = startStream(s.box, r.jobRequest)
	}
	s.begun++
	number := s.begun
	if err != nil {
		// The SDKs read until "complete", whatever comes before it.
		s.relays.Go(func() {
			_ = s.peer.send(errorMessage(err))
			s.finish(number, object{"type": "complete", "success": false})
		})
		return nil
	}
	s.current = from.Execution
	s.relays.Go(func() {
		complete, err := s.relay(s.peer.Context(), from, s.peer.send)
		s.mu.Lock()
		s.current = nil
		s.mu.Unlock()
		if err == nil {
			s.finish(number, complete)
		}
	})
	return nil
}

func (s *socketStreams) finish(number int, complete object) {
	for range maxRepeats {
		if s.peer.send(complete) != nil || !s.peer.careful {
			return
		}
		select {
		case <-s.peer.Context().Done():
			return
		case <-time.After(repeatEvery):
		}
		s.mu.Lock()
		overtaken := s.begun != number
		s.mu.Unlock()
		if overtaken {
			return
		}
	}
}
