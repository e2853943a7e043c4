package vmm

import (
	"context"
	"fmt"
	"io"

	"sparkler/vmm/wire"
)

// File is a file on its way into a sandbox. Its Path is absolute, and lies under
// WorkDir, BuildDir, DataDir or /tmp.
type File = wire.File

// WriteFiles stores files in one round trip. It makes their folders, and
// replaces whatever stands at their paths.
func (s *Sandbox) WriteFiles(ctx context.Context, files []File) error {
	var write wire.Write
	for _, f := range files {
		write.Files = append(write.Files, wire.FileHeader{Path: f.Path, Size: int64(len(f.Data)), Executable: f.Executable})
	}
	return s.call(ctx, wire.Request{Write: &write}, func(stream *wire.Stream) error {
		for _, f := range files {
			if _, err := stream.Write(f.Data); err != nil {
				break // the reply says why the agent stopped reading
			}
		}
		return awaitReply(stream)
	})
}

// ReadFile fetches a regular file of at most limit bytes. For a missing one the
// error is fs.ErrNotExist.
func (s *Sandbox) ReadFile(ctx context.Context, path string, limit int64) (data []byte, err error) {
	err = s.call(ctx, wire.Request{Read: &wire.Read{Path: path, Max: limit}}, func(stream *wire.Stream) error {
		reply, err := readReply(stream)
		if err != nil {
			return err
		}
		if reply.Size < 0 || reply.Size > limit {
			return fmt.Errorf("%w: a file of %d bytes", wire.ErrProtocol, reply.Size)
		}
		data = make([]byte, reply.Size)
		_, err = io.ReadFull(stream, data)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// Remove deletes files and folders with their contents. WorkDir, BuildDir,
// DataDir and /tmp themselves are emptied. A missing path is no error.
func (s *Sandbox) Remove(ctx context.Context, paths ...string) error {
	return s.call(ctx, wire.Request{Remove: &wire.Remove{Paths: paths}}, awaitReply)
}
