// Package wire is both ends of the protocol between the host and a sandbox's
// agent. It knows the bytes and leaves their meaning to packages vmm and guest.
//
// A connection carries frames: a kind, a stream number, a length and at most
// 32 KB of payload. Either end opens streams, the host with odd numbers and the
// guest with even ones. A sender may have 256 KB unread on each stream, so a
// slow reader stalls that stream alone and nobody buffers without bound. A
// frame that breaks a rule ends the connection.
//
// A stream carries messages: a tag, a length and a payload. The opener sends a
// Request and gets a Reply. File contents and a process's input follow as plain
// bytes, and a process's output and exit as events.
//
// The agent imports this package, so it must not import net or anything else
// that links the C library.
package wire
