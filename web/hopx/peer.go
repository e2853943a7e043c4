package hopx

import (
	"errors"
	"io"
	"sync"
	"time"

	"sparkler/web/door"
)

// maxReceipt is how long a careful peer is waited for after a message.
const maxReceipt = time.Second

// peer is the other end of a WebSocket.
type peer struct {
	*door.Socket
	// careful is set for a client that names no user agent, as the JavaScript SDK
	// does. That loses a message which arrives together with the one before.
	careful bool
	sending sync.Mutex
}

// send needs another goroutine to be receiving, which hears the receipts.
func (p *peer) send(message object) error {
	p.sending.Lock()
	defer p.sending.Unlock()
	err := p.Send(message)
	if err == nil && p.careful {
		p.AwaitPeer(maxReceipt)
	}
	return err
}

func (p *peer) refuse(err error) {
	if p.Context().Err() == nil {
		_ = p.Send(errorMessage(err)) // if it cannot be written, nobody is left to tell
	}
}

// receive hands each message to handle until the socket ends. An error of handle's refuses that one message.
func receive[T any](p *peer, handle func(T) error) {
	for {
		var message T
		err := p.Receive(&message)
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			err = handle(message)
		}
		if err != nil {
			p.refuse(err)
		}
	}
}
