package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// lines stands between the SDK and the standard streams, and answers for a line that is no
// message. The SDK would stop at one, and every sandbox would go with it.
type lines struct {
	in *bufio.Reader
	// unread is the rest of a good line.
	unread []byte

	writing sync.Mutex
	out     io.Writer
}

func (l *lines) Read(p []byte) (int, error) {
	for len(l.unread) == 0 {
		line, err := l.next()
		if err != nil {
			return 0, err
		}
		if len(line) > maxMessage {
			err = l.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("The message is larger than the limit of %d MB.", maxMessage>>20))
		} else if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		} else if !json.Valid(line) {
			err = l.refuse(jsonrpc.CodeParseError, "The line is not JSON.")
		} else if _, err = jsonrpc.DecodeMessage(line); err != nil {
			err = l.refuse(jsonrpc.CodeInvalidRequest, fmt.Sprintf("The line is not one JSON-RPC message: %.200v.", err))
		} else {
			l.unread = append(line, '\n')
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(p, l.unread)
	l.unread = l.unread[n:]
	return n, nil
}

// next returns a line, or just over maxMessage bytes of a longer one.
func (l *lines) next() (line []byte, err error) {
	for more := true; more && err == nil; {
		var piece []byte
		if piece, more, err = l.in.ReadLine(); len(line) <= maxMessage {
			line = append(line, piece...)
		}
	}
	if errors.Is(err, io.EOF) && len(line) > 0 {
		return line, nil
	}
	return line, err
}

func (l *lines) refuse(code int, message string) error {
	return json.NewEncoder(l).Encode(refusal(code, message))
}

// Write is given one whole message at a time.
func (l *lines) Write(p []byte) (int, error) {
	l.writing.Lock()
	defer l.writing.Unlock()
	return l.out.Write(p)
}

// refusal is the answer to a request whose id is not known.
func refusal(code int, message string) any {
	return map[string]any{"jsonrpc": "2.0", "id": nil, "error": map[string]any{"code": code, "message": message}}
}
