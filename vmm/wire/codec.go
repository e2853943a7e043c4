package wire

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// maxMessage bounds a message's payload: a command line, or a list of files.
const maxMessage = 1 << 20

// Tag says what a message holds.
type Tag byte

// A Request and a Reply are JSON. The events of a process follow its Reply.
const (
	TagRequest Tag = iota + 1
	TagReply
	EventStdout
	EventStderr
	EventEcho     // the line that a Paced process was just given
	EventOvertime // a HostClock process is past its CPU limit by the guest's count
	EventExit     // an Exit as JSON; the last event
	EventFile     // an index into Start.Collect as one byte, and the next part of that file
	EventClosed   // the process has closed its standard output and runs on
	EventPaused   // a Lasting process is detached; the last event on this stream
)

// WriteMessage sends one message in one Write.
func WriteMessage(w io.Writer, tag Tag, payload []byte) error {
	if len(payload) > maxMessage {
		return fmt.Errorf("a message of %d bytes is over the limit of %d", len(payload), maxMessage)
	}
	message := append(make([]byte, 0, 5+len(payload)), byte(tag))
	message = binary.BigEndian.AppendUint32(message, uint32(len(payload)))
	_, err := w.Write(append(message, payload...))
	return err
}

// ReadMessage reads one message and no byte more.
func ReadMessage(r io.Reader) (Tag, []byte, error) {
	var header [5]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return 0, nil, err
	}
	size := binary.BigEndian.Uint32(header[1:])
	if size > maxMessage {
		return 0, nil, fmt.Errorf("%w: a message of %d bytes", ErrProtocol, size)
	}
	payload := make([]byte, size)
	_, err := io.ReadFull(r, payload)
	return Tag(header[0]), payload, err
}

// WriteJSON sends v as one message.
func WriteJSON(w io.Writer, tag Tag, v any) error {
	payload, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return WriteMessage(w, tag, payload)
}

// ReadJSON reads a message that must have the given tag into v.
func ReadJSON(r io.Reader, want Tag, v any) error {
	tag, payload, err := ReadMessage(r)
	if err != nil {
		return err
	}
	if tag != want {
		return fmt.Errorf("%w: message %d in place of %d", ErrProtocol, tag, want)
	}
	if err := json.Unmarshal(payload, v); err != nil {
		return fmt.Errorf("%w: %w", ErrProtocol, err)
	}
	return nil
}
