package vmm

import (
	"context"
	"io"

	"sparkler/vmm/wire"
)

// Changes hands read what programs have done to the root of a Building sandbox,
// as items of a layer. They are the sandbox's word, and so hostile.
func (s *Sandbox) Changes(ctx context.Context, read func(io.Reader) error) error {
	stream, err := s.open(ctx, wire.Request{Changes: true}, awaitReply)
	if err != nil {
		return err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, stream.Close)()
	if err := read(stream); err != nil {
		return s.explain(ctx, err)
	}
	return nil
}
