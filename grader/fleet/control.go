package fleet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"

	"sparkler/vmm/remote/bus"
)

// command is an operator's. With no name to Drain, it only asks for the list.
type command struct{ Drain string }

type listing struct {
	Workers []Status
	Unknown bool
}

func (f *Fleet) control(message *nats.Msg) {
	var c command
	if json.Unmarshal(message.Data, &c) != nil {
		return
	}
	unknown := c.Drain != "" && f.Drain(c.Drain) != nil
	text, _ := json.Marshal(listing{f.Workers(), unknown})
	_ = message.Respond(text) // the asker times out
}

// Ask returns the workers of the server on a bus, which first drains the one named, if any.
func Ask(ctx context.Context, b *bus.Bus, drain string) ([]Status, error) {
	if !b.IsConnected() {
		return nil, errors.New("NATS is out of reach: is the server running?")
	}
	ctx, cancel := context.WithTimeout(ctx, DefaultPatience)
	defer cancel()
	request, _ := json.Marshal(command{drain})
	message, err := b.RequestWithContext(ctx, b.Subject(controlSubject), request)
	if err != nil {
		return nil, fmt.Errorf("no server answers under the prefix %s: %w", b.Prefix, err)
	}
	var l listing
	if err := json.Unmarshal(message.Data, &l); err != nil {
		return nil, err
	}
	if l.Unknown {
		return l.Workers, fmt.Errorf("cannot drain %.80q: %w", drain, ErrUnknownWorker)
	}
	return l.Workers, nil
}
