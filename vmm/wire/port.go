package wire

// Listen has the agent listen on a port of the sandbox's loopback for as long
// as the request's stream is open. For each connection the agent opens a
// stream, sends this same message, and relays the bytes.
type Listen struct {
	Port uint16
}

// Conn returns the connection that carries the stream.
func (s *Stream) Conn() *Conn { return s.conn }
