package grader

import (
	"archive/tar"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"sync"

	"sparkler/exercises"
	"sparkler/vmm"
)

// The compiled checkers that are kept, and how large one may be.
const (
	maxCheckers      = 64
	maxCheckersBytes = 256 * vmm.MB
	maxCheckerBytes  = 32 * vmm.MB
)

// checkers keeps what compiling teachers' programs has made, so that each is
// compiled once and not for every submission. The zero value is empty.
type checkers struct {
	mu sync.Mutex
	// kept has the one used last at its end.
	kept []*compiledChecker
}

type compiledChecker struct {
	digest [sha256.Size]byte
	// turn is held to read files or to make them, so that the others wait for the first.
	turn  chan struct{}
	files []vmm.File
	size  int // guarded by the mutex of checkers
}

// install leaves c's program compiled in its sandbox.
func (s *checkers) install(ctx context.Context, c *checker, program exercises.Checker) error {
	if c.unrunnable != "" && c.compile == nil {
		return c.fault("cannot be run: %s", c.unrunnable)
	}
	if err := c.install(ctx, c.lease.Sandbox); err != nil || c.compile == nil {
		return err
	}
	text, err := json.Marshal(program)
	if err != nil {
		return err
	}
	entry := s.find(sha256.Sum256(append(text, c.root.Version...)))
	select {
	case entry.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if files := entry.files; files != nil {
		<-entry.turn
		return c.lease.WriteFiles(ctx, files)
	}
	defer func() { <-entry.turn }()
	if entry.files, err = c.make(ctx); err == nil {
		s.weigh(entry)
	}
	return err
}

func (s *checkers) find(digest [sha256.Size]byte) *compiledChecker {
	s.mu.Lock()
	defer s.mu.Unlock()
	entry := &compiledChecker{digest: digest, turn: make(chan struct{}, 1)}
	if at := slices.IndexFunc(s.kept, func(c *compiledChecker) bool { return c.digest == digest }); at >= 0 {
		entry = s.kept[at]
		s.kept = slices.Delete(s.kept, at, at+1)
	}
	s.kept = append(s.kept, entry)
	s.kept = slices.Delete(s.kept, 0, max(len(s.kept)-maxCheckers, 0))
	return entry
}

// weigh counts a new entry's files, and drops the oldest entries that leave it no room.
func (s *checkers) weigh(entry *compiledChecker) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, f := range entry.files {
		entry.size += len(f.Data)
	}
	total := 0
	for at, c := range slices.Backward(s.kept) {
		if total += c.size; total > maxCheckersBytes {
			s.kept = slices.Delete(s.kept, 0, at+1)
			return
		}
	}
}

// make compiles the checker, and returns all the files that it then has.
func (c *checker) make(ctx context.Context) ([]vmm.File, error) {
	done, err := c.lease.Core(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	built, err := c.compileIn(ctx, c.lease.Sandbox)
	if err != nil {
		return nil, err
	}
	if !built.ok {
		return nil, c.fault("does not compile:\n%s", excerpt(built.output, maxTestText/4))
	}
	var archive bytes.Buffer
	exit, err := c.lease.Run(ctx, vmm.Command{
		Args:   []string{"tar", "-chf", "-", "-C", "/", path.Base(vmm.WorkDir), path.Base(vmm.BuildDir)},
		Limits: vmm.Limits{Output: maxCheckerBytes}, Stdout: &archive,
	}, nil)
	switch {
	case err != nil:
		return nil, err
	case exit.Limit == vmm.OutputLimit:
		return nil, c.fault("is larger than %s once it is compiled", size(maxCheckerBytes))
	case exit.Code != 0:
		return nil, c.fault("cannot be copied once it is compiled: tar ended with exit code %d", exit.Code)
	}
	return unpack(&archive)
}

// unpack reads an archive into memory. Its names are only ever opened in a sandbox.
func unpack(archive io.Reader) ([]vmm.File, error) {
	var files []vmm.File
	contents, room := map[string][]byte{}, int64(maxCheckerBytes)
	for entries := tar.NewReader(archive); ; {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		} else if err != nil {
			return nil, err
		}
		data := contents[header.Linkname]
		if room -= header.Size + int64(len(data)); header.Size < 0 || header.Size > maxCheckerBytes || room < 0 {
			return nil, errors.New("a compiled checker unpacks past its limit")
		}
		if header.Typeflag == tar.TypeReg {
			if data, err = io.ReadAll(entries); err != nil {
				return nil, err
			}
			contents[header.Name] = data
		} else if header.Typeflag != tar.TypeLink {
			continue
		}
		files = append(files, vmm.File{Path: "/" + header.Name, Data: data, Executable: header.Mode&0o111 != 0})
	}
}
