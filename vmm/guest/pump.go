package guest

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

const chunkSize = 32 << 10

// chunks spare each process the page faults of new buffers.
var chunks = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// pump forwards one output until its last writer is gone.
func (p *process) pump(output *os.File, tag wire.Tag) {
	if raw, err := output.SyscallConn(); err == nil {
		_ = raw.Read(func(fd uintptr) bool { return p.drain(int(fd), tag) })
	}
}

// exitTime is how long a process may take from closing its files as it exits to being reaped.
const exitTime = 250 * time.Millisecond

// tellIfClosed is called at the end of standard output, which is news only if the process runs on.
func (p *process) tellIfClosed() {
	select {
	case <-p.ended:
	case <-time.After(exitTime):
		p.send(wire.EventClosed, nil)
	}
}

// drain forwards what an output holds now, and reports whether it has ended.
func (p *process) drain(fd int, tag wire.Tag) (ended bool) {
	for {
		n, err := p.forward(fd, tag)
		if n <= 0 && !errors.Is(err, unix.EINTR) {
			return !errors.Is(err, unix.EAGAIN)
		}
	}
}

// forward reads and sends under one lock, so that whoever finds an output empty
// knows that all of it has been sent.
func (p *process) forward(fd int, tag wire.Tag) (int, error) {
	p.sending.Lock()
	defer p.sending.Unlock()
	chunk := chunks.Get().(*[chunkSize]byte)
	defer chunks.Put(chunk)
	n, err := unix.Read(fd, chunk[:])
	if n <= 0 {
		return n, err
	}
	p.mu.Lock()
	allowed := min(int64(n), p.start.Limits.Output-p.printed)
	p.printed += allowed
	p.mu.Unlock()
	if allowed < int64(n) {
		p.stop(wire.OutputLimit)
	}
	if allowed > 0 {
		_ = wire.WriteMessage(p.stream, tag, chunk[:allowed]) // a closed stream kills the process
	}
	return n, nil
}

func (p *process) send(tag wire.Tag, payload []byte) {
	p.sending.Lock()
	defer p.sending.Unlock()
	_ = wire.WriteMessage(p.stream, tag, payload) // a closed stream kills the process
}

// feed passes the host's input on until either side ends.
func (p *process) feed() {
	if p.start.Input.IsPaced() {
		p.pace()
	} else {
		chunk := chunks.Get().(*[chunkSize]byte)
		defer chunks.Put(chunk)
		// The file's own ReadFrom would make another buffer.
		_, _ = io.CopyBuffer(struct{ io.Writer }{p.streams.stdin}, p.stream, chunk[:])
	}
	if p.start.Terminal == nil {
		_ = p.streams.stdin.Close()
	}
}

// pace hands over a line each time the process blocks on its input, as a person
// at a keyboard does, and the end of input likewise.
func (p *process) pace() {
	lines := bufio.NewReaderSize(p.stream, chunkSize)
	var line, rest []byte
	for {
		if len(rest) == 0 {
			rest, _ = lines.ReadSlice('\n')
		}
		size := len(rest)
		if p.start.Input == wire.PacedByWord {
			size = firstWord(rest)
		}
		line, rest = rest[:size], rest[size:]
		if !p.awaitRead() {
			return
		}
		_ = withFD(p.streams.stdout, func(fd int) error {
			p.drain(fd, wire.EventStdout)
			return nil
		})
		p.send(wire.EventEcho, line)
		if _, err := p.streams.stdin.Write(line); err != nil || len(line) == 0 {
			return
		}
	}
}

// firstWord returns the length of text's first word, with the white space around it.
func firstWord(text []byte) int {
	const space = " \t\n"
	word := bytes.TrimLeft(text, space)
	end := bytes.IndexAny(word, space)
	if end < 0 {
		return len(text)
	}
	return len(text) - len(bytes.TrimLeft(word[end:], space))
}

// awaitRead returns true when the process waits for input, and false when it has ended.
func (p *process) awaitRead() bool {
	for pause := 100 * time.Microsecond; p.streams.unread() || !p.look().reading; pause = min(2*pause, 5*time.Millisecond) {
		select {
		case <-p.ended:
			return false
		case <-time.After(vmm.Scale(pause)):
		}
	}
	return true
}
