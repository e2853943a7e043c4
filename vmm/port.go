package vmm

import (
	"context"
	"fmt"
	"sync"
	"time"

	"sparkler/vmm/wire"
)

// greetTime is how long the agent may take to say what a stream is for, or to free a port.
const greetTime = 10 * time.Second

// Port listens on the loopback of a sandbox. Package network makes a net.Listener of it.
type Port struct {
	sandbox  *Sandbox
	number   uint16
	stream   *wire.Stream
	accepted chan *wire.Stream
}

// ports hands the streams that an agent opens to the Ports that they name.
type ports struct {
	routing  sync.Once
	byNumber sync.Map
}

// Listen has the agent listen on 127.0.0.1 within the sandbox.
func (s *Sandbox) Listen(ctx context.Context, number uint16) (*Port, error) {
	p := &Port{sandbox: s, number: number, accepted: make(chan *wire.Stream)}
	if _, taken := s.ports.byNumber.LoadOrStore(number, p); taken || number == 0 {
		s.ports.byNumber.CompareAndDelete(number, p)
		return nil, fmt.Errorf("port %d of the sandbox is not free", number)
	}
	s.ports.routing.Do(func() { go s.route() })
	var err error
	if p.stream, err = s.open(ctx, wire.Request{Listen: &wire.Listen{Port: number}}, awaitReply); err != nil {
		s.ports.byNumber.Delete(number)
		return nil, err
	}
	return p, nil
}

// route ends with the connection. It takes one stream at a time, so an agent
// that opens many, or says nothing on them, holds up only itself.
func (s *Sandbox) route() {
	for {
		stream, err := s.conn.Accept()
		if err != nil {
			return
		}
		if !s.deliverStream(stream) {
			stream.Close()
		}
	}
}

func (s *Sandbox) deliverStream(stream *wire.Stream) bool {
	ctx, cancel := context.WithTimeout(context.Background(), Scale(greetTime))
	defer cancel()
	defer context.AfterFunc(ctx, stream.Close)()
	var to wire.Listen
	if wire.ReadJSON(stream, wire.TagRequest, &to) != nil {
		return false
	}
	p, ok := s.ports.byNumber.Load(to.Port)
	if !ok {
		return false
	}
	select {
	case p.(*Port).accepted <- stream:
		return true
	case <-stream.Done():
		return false
	}
}

// Accept returns the next connection, or an error once the port or its sandbox is closed.
func (p *Port) Accept() (*wire.Stream, error) {
	select {
	case stream := <-p.accepted:
		return stream, nil
	case <-p.stream.Done():
		return nil, wire.ErrClosed
	}
}

// Close returns when the port is free again. Accepted connections go on.
func (p *Port) Close() {
	p.stream.CloseWrite()
	select {
	case <-p.stream.Done():
	case <-time.After(Scale(greetTime)):
	}
	p.stream.Close()
	p.sandbox.ports.byNumber.CompareAndDelete(p.number, p)
}
