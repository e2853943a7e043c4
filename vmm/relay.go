package vmm

import (
	"context"
	"encoding/json"
	"io"
	"sync"
	"time"

	"sparkler/vmm/wire"
)

// These open a stream that a relay answers itself, since they concern the machine and not its agent.
const (
	tagHostCPU wire.Tag = 255 - iota
	tagMemory
	tagYield
)

// Relay stands in for a sandbox's agent towards a host that is elsewhere. It
// joins their streams one by one, so the guest's frames are checked here and
// each stream is flow-controlled from end to end.
type Relay struct {
	sandbox *Sandbox
	far     *wire.Conn
	tasks   sync.WaitGroup

	mu sync.Mutex
	// ids has the sandbox's number for each stream that the far host has open.
	ids      map[uint32]uint32
	lastUsed time.Time
}

// Relay takes over transport, and the sandbox for as long as that lasts. When
// either ends, so does the other's connection.
func (s *Sandbox) Relay(transport io.ReadWriteCloser) *Relay {
	r := &Relay{sandbox: s, far: wire.NewConn(transport, wire.Guest), ids: map[uint32]uint32{}, lastUsed: time.Now()}
	r.tasks.Go(r.inwards)
	r.tasks.Go(r.outwards)
	return r
}

// HasHostClock reports whether the host counts the sandbox's CPU time. The far
// end of its relay must then have RelayedCPU as its Machine.CPU.
func (s *Sandbox) HasHostClock() bool { return s.machine.CPU != nil }

// RelayedCPU asks the relay that a sandbox is connected to for its machine's CPU time.
func (s *Sandbox) RelayedCPU() (time.Duration, error) {
	reply, err := s.askRelay(tagHostCPU)
	return time.Duration(reply.Size), err
}

// RelayedMemory is the Machine.Memory of a sandbox that is connected to a relay.
func (s *Sandbox) RelayedMemory() int64 {
	reply, _ := s.askRelay(tagMemory) // a sandbox that is gone takes none
	return reply.Size
}

// RelayedYield is the Machine.Yield of a sandbox that is connected to a relay.
func (s *Sandbox) RelayedYield() {
	_, _ = s.askRelay(tagYield) // the sandbox is gone
}

func (s *Sandbox) askRelay(tag wire.Tag) (reply wire.Reply, err error) {
	ctx, cancel := context.WithTimeoutCause(context.Background(), Scale(callTimeout), errSilent)
	defer cancel()
	stream, err := s.conn.Open()
	if err != nil {
		return reply, s.explain(ctx, err)
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	if err = wire.WriteMessage(stream, tag, nil); err == nil {
		reply, err = readReply(stream)
	}
	if err != nil {
		return reply, s.explain(ctx, err)
	}
	return reply, nil
}

// Idle is how long the far host has had no call or process in the sandbox.
func (r *Relay) Idle() time.Duration {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.ids) > 0 {
		return 0
	}
	return time.Since(r.lastUsed)
}

// Stop ends the relay. The sandbox is still the caller's to close.
func (r *Relay) Stop() { r.far.Close() }

// Wait returns when the relay has ended.
func (r *Relay) Wait() { r.tasks.Wait() }

func (r *Relay) inwards() {
	defer r.sandbox.conn.Close()
	for {
		far, err := r.far.Accept()
		if err != nil {
			return
		}
		r.tasks.Go(func() { r.carry(far) })
	}
}

func (r *Relay) outwards() {
	defer r.far.Close()
	for {
		near, err := r.sandbox.conn.Accept()
		if err != nil {
			return
		}
		far, err := r.far.Open()
		if err != nil {
			near.Close()
			continue
		}
		r.tasks.Go(func() { pour(far, near) })
		r.tasks.Go(func() { pour(near, far) })
	}
}

// carry serves one stream of the far host's.
func (r *Relay) carry(far *wire.Stream) {
	defer far.Close()
	tag, payload, err := wire.ReadMessage(far)
	if err != nil {
		return
	}
	switch tag {
	case tagMemory:
		_ = wire.WriteJSON(far, wire.TagReply, wire.Reply{Size: r.sandbox.Memory()})
		return
	case tagYield:
		r.sandbox.Yield()
		_ = wire.WriteJSON(far, wire.TagReply, wire.Reply{})
		return
	case tagHostCPU:
		used, err := r.sandbox.cpu()
		reply := wire.Reply{Size: int64(used)}
		if err != nil {
			reply.Error = err.Error()
		}
		_ = wire.WriteJSON(far, wire.TagReply, reply) // the asker has gone
		return
	}
	near, err := r.sandbox.conn.Open()
	if err != nil {
		if r.sandbox.conn.Err() == nil {
			_ = wire.WriteJSON(far, wire.TagReply, wire.Reply{Error: err.Error()})
		}
		r.endIfGone()
		return
	}
	defer near.Close()
	defer r.track(far.ID(), near.ID())()
	if wire.WriteMessage(near, tag, r.renumber(payload)) != nil {
		r.endIfGone()
		return
	}
	r.tasks.Go(func() { pour(near, far) })
	// A close kills a process at once, however much of its input is unread.
	r.tasks.Go(func() {
		<-far.Done()
		near.Close()
	})
	if _, err := io.Copy(far, near); err == nil {
		far.CloseWrite()
		<-near.Done()
	}
	r.endIfGone()
}

// endIfGone lets the far host hear of a dead sandbox before it hears of the streams that died with it.
func (r *Relay) endIfGone() {
	if r.sandbox.conn.Err() != nil {
		r.far.Close()
	}
}

func (r *Relay) track(far, near uint32) (done func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ids[far] = near
	return func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.ids, far)
		r.lastUsed = time.Now()
	}
}

// renumber makes a request name a process by the sandbox's number. One that has ended gets 0, which none has.
func (r *Relay) renumber(payload []byte) []byte {
	var request wire.Request
	if json.Unmarshal(payload, &request) != nil || request.Control == nil {
		return payload
	}
	r.mu.Lock()
	request.Control.Process = r.ids[request.Control.Process]
	r.mu.Unlock()
	payload, _ = json.Marshal(request) // it was JSON a moment ago
	return payload
}

// pour passes on what one stream brings, and then its end and its close.
func pour(to, from *wire.Stream) {
	if _, err := io.Copy(to, from); err == nil {
		to.CloseWrite()
	}
	<-from.Done()
	to.Close()
}
