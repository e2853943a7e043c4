package guest

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"sync"

	"sparkler/vmm/wire"
)

// keeper holds the processes that outlast the host's connection. It starts them
// on a connection of the agent to itself, and relays each stream to the host.
// Without a host, a process runs on until its output fills the stream's window.
type keeper struct {
	mu    sync.Mutex
	inner *wire.Conn
	kept  map[uint32]*kept
}

type kept struct {
	stream *wire.Stream
	events chan event
	ended  chan struct{}
	// fed is closed when the input of earlier hosts has been passed on.
	fed chan struct{}
	// detach and detached belong to the present host's stream, and are nil without one.
	detach, detached chan struct{}
}

type event struct {
	tag     wire.Tag
	payload []byte
}

// innerEnd is one end of the agent's connection to itself.
type innerEnd struct {
	*io.PipeReader
	*io.PipeWriter
}

func (p innerEnd) Close() error {
	_ = p.PipeReader.Close()
	return p.PipeWriter.Close()
}

// connect opens the inner connection, which lasts as long as the agent. Its
// streams have even numbers, so no process of the host's has the same.
func (k *keeper) connect(a *agent) {
	fromKeeper, toAgent := io.Pipe()
	fromAgent, toKeeper := io.Pipe()
	k.inner, k.kept = wire.NewConn(innerEnd{fromAgent, toAgent}, wire.Guest), map[uint32]*kept{}
	go a.answer(wire.NewConn(innerEnd{fromKeeper, toKeeper}, wire.Host))
}

func (k *keeper) start(a *agent, host *wire.Stream, r wire.Request) error {
	k.mu.Lock()
	if k.inner == nil {
		k.connect(a)
	}
	stream, err := k.inner.Open()
	if err != nil {
		k.mu.Unlock()
		return err
	}
	p := &kept{stream: stream, events: make(chan event), ended: make(chan struct{}), fed: make(chan struct{})}
	p.detach, p.detached = make(chan struct{}), make(chan struct{})
	k.kept[stream.ID()] = p
	detach := p.detach
	k.mu.Unlock()
	close(p.fed)
	r.Lasting = false
	_ = wire.WriteJSON(stream, wire.TagRequest, r) // a failure shows as the stream's end
	go p.read()
	k.relay(p, host, detach)
	return nil
}

func (p *kept) read() {
	defer close(p.events)
	for {
		tag, payload, err := wire.ReadMessage(p.stream)
		if err != nil {
			return
		}
		if r := (wire.Reply{}); tag == wire.TagReply && json.Unmarshal(payload, &r) == nil {
			r.Process = p.stream.ID()
			payload, _ = json.Marshal(r)
		}
		select {
		case p.events <- event{tag, payload}:
		case <-p.ended:
			return
		}
	}
}

func (k *keeper) attach(host *wire.Stream, id uint32) error {
	k.mu.Lock()
	p := k.kept[id]
	if p == nil || p.detached != nil {
		k.mu.Unlock()
		return fmt.Errorf("no process %d waits to be attached: %w", id, fs.ErrNotExist)
	}
	p.detach, p.detached = make(chan struct{}), make(chan struct{})
	detach := p.detach
	k.mu.Unlock()
	_ = reply(host, wire.Reply{Process: id})
	k.relay(p, host, detach)
	return nil
}

// relay joins a process to a stream of the host's. Unless it is detached, it ends with that stream.
func (k *keeper) relay(p *kept, host *wire.Stream, detach <-chan struct{}) {
	earlier, fed := p.fed, make(chan struct{})
	p.fed = fed
	go func() {
		defer close(fed)
		<-earlier
		if _, err := io.Copy(p.stream, host); err == nil {
			p.stream.CloseWrite()
		}
	}()
	lasts := p.forward(host, detach)
	k.mu.Lock()
	close(p.detached)
	if p.detach, p.detached = nil, nil; !lasts {
		delete(k.kept, p.stream.ID())
		close(p.ended)
		p.stream.Close()
		host.Close()
	}
	k.mu.Unlock()
	<-fed
}

func (p *kept) forward(host *wire.Stream, detach <-chan struct{}) (lasts bool) {
	for {
		select {
		case e, open := <-p.events:
			if !open {
				return false
			}
			if wire.WriteMessage(host, e.tag, e.payload) == nil && e.tag == wire.EventExit {
				return false
			}
		case <-detach:
			_ = wire.WriteMessage(host, wire.EventPaused, nil)
			<-host.Done()
			return true
		case <-host.Done():
			select {
			case <-detach:
				return true
			default:
				return false
			}
		}
	}
}

// detachAll returns when the host has read all that it was sent of each process.
func (k *keeper) detachAll() {
	var waits []chan struct{}
	k.mu.Lock()
	for _, p := range k.kept {
		if p.detach != nil {
			close(p.detach)
			p.detach, waits = nil, append(waits, p.detached)
		}
	}
	k.mu.Unlock()
	for _, detached := range waits {
		<-detached
	}
}
