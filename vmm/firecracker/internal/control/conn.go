package control

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
)

// Network is the kind of socket: it keeps messages apart.
const Network = "unixpacket"

const (
	maxRequest = 512
	maxReply   = 32 << 10
	// sendTime bounds a reply to a client that does not read.
	sendTime = 5 * time.Second
)

// ErrMalformed marks a packet that is no request.
var ErrMalformed = errors.New("malformed request")

// Conn is either end of a connection. One goroutine may read while another writes.
type Conn struct{ *net.UnixConn }

// Dial connects to the launcher, and makes sure that it is root who listens.
func Dial(ctx context.Context, socket string) (Conn, error) {
	raw, err := new(net.Dialer).DialUnix(ctx, Network, nil, &net.UnixAddr{Net: Network, Name: socket})
	if err != nil {
		return Conn{}, err
	}
	conn := Conn{raw}
	uid, err := conn.Peer()
	if err == nil && uid != 0 {
		err = fmt.Errorf("user %d listens on %s, not root", uid, socket)
	}
	if err != nil {
		_ = conn.Close()
		return Conn{}, err
	}
	return conn, nil
}

// Peer returns the user at the other end, as the kernel knows it.
func (c Conn) Peer() (uid int, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peer *unix.Ucred
	var refused error
	err = raw.Control(func(fd uintptr) { peer, refused = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) })
	if err = errors.Join(err, refused); err != nil {
		return 0, err
	}
	return int(peer.Uid), nil
}

// Call sends a request and returns its reply, with the socket that came with
// it, if any. An error is the connection's, which it closes, since a late reply
// would be taken for the next one's. The launcher's refusal is in the reply.
func (c Conn) Call(ctx context.Context, request Request) (Reply, net.Conn, error) {
	stop := context.AfterFunc(ctx, func() { _ = c.Close() })
	reply, agent, err := c.exchange(request)
	if !stop() {
		err = context.Cause(ctx)
	} else if errors.Is(err, io.EOF) {
		err = errors.New("it has stopped")
	}
	if err != nil {
		_ = c.Close()
		if agent != nil {
			_ = agent.Close()
		}
		return Reply{}, nil, fmt.Errorf("ask the launcher to %s: %w", request.Op, err)
	}
	return reply, agent, nil
}

func (c Conn) exchange(request Request) (reply Reply, agent net.Conn, err error) {
	packet, err := json.Marshal(request)
	if err != nil {
		return reply, nil, err
	}
	// A launcher that refuses the connection says why and hangs up without reading.
	if _, err := c.Write(packet); err != nil && !errors.Is(err, unix.EPIPE) && !errors.Is(err, unix.ECONNRESET) {
		return reply, nil, err
	}
	packet, rights := make([]byte, maxReply), make([]byte, unix.CmsgSpace(4))
	n, rightsLen, _, _, err := c.ReadMsgUnix(packet, rights)
	if errors.Is(err, unix.ECONNRESET) {
		n, rightsLen, _, _, err = c.ReadMsgUnix(packet, rights)
	}
	if err != nil {
		return reply, nil, err
	}
	if agent, err = receivedSocket(rights[:rightsLen]); err != nil {
		return reply, nil, err
	}
	if n == 0 {
		return reply, agent, io.EOF
	}
	err = json.Unmarshal(packet[:n], &reply)
	return reply, agent, err
}

func receivedSocket(rights []byte) (net.Conn, error) {
	messages, err := unix.ParseSocketControlMessage(rights)
	if err != nil || len(messages) == 0 {
		return nil, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil || len(fds) == 0 {
		return nil, err
	}
	file := os.NewFile(uintptr(fds[0]), "agent")
	defer func() { _ = file.Close() }()
	return net.FileConn(file)
}

// Next returns the client's next request.
func (c Conn) Next() (Request, error) {
	packet := make([]byte, maxRequest+1)
	n, err := c.Read(packet)
	if err != nil {
		return Request{}, err
	}
	if n > maxRequest {
		return Request{}, fmt.Errorf("%w: longer than %d bytes", ErrMalformed, maxRequest)
	}
	var request Request
	decoder := json.NewDecoder(bytes.NewReader(packet[:n]))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return Request{}, fmt.Errorf("%w: %w", ErrMalformed, err)
	}
	return request, nil
}

// Answer sends a reply, and with it a copy of agent unless that is nil.
func (c Conn) Answer(reply Reply, agent *net.UnixConn) error {
	packet, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	if err := c.SetWriteDeadline(time.Now().Add(vmm.Scale(sendTime))); err != nil {
		return err
	}
	if agent == nil {
		_, err = c.Write(packet)
		return err
	}
	raw, err := agent.SyscallConn()
	if err != nil {
		return err
	}
	var sent error
	err = raw.Control(func(fd uintptr) { _, _, sent = c.WriteMsgUnix(packet, unix.UnixRights(int(fd)), nil) })
	return errors.Join(err, sent)
}
