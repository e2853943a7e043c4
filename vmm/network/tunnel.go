package network

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"
)

// tunnel answers CONNECT. It carries TLS to the name that was checked, and nothing else.
func (l *Link) tunnel(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	host := canonical(r.URL.Hostname())
	outside, err := l.dial(ctx, "tcp", net.JoinHostPort(host, strconv.Itoa(portOf(r))))
	if err != nil {
		l.fail(w, err)
		return
	}
	defer func() { _ = outside.Close() }()
	inside, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	var sending sync.WaitGroup
	defer sending.Wait()
	hangUp := func() { _, _ = outside.Close(), inside.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()
	_ = inside.SetDeadline(time.Now().Add(idleTime))
	if _, err := io.WriteString(inside, "HTTP/1.1 200 Connection established\r\n\r\n"); err != nil {
		return
	}
	var hello bytes.Buffer
	name, ok := serverName(ctx, inside, io.TeeReader(io.LimitReader(buffered, maxHeader), &hello))
	// Many sites share an address, and the name in the greeting chooses among them.
	if _, notNumber := netip.ParseAddr(host); !ok || canonical(name) != host && (name != "" || notNumber != nil) {
		l.tell(fmt.Errorf("%w: a tunnel to %s must carry TLS for that name", ErrRefused, host))
		return
	}
	_ = inside.SetDeadline(time.Time{})
	sending.Go(func() {
		// TLS has its own way to end one direction, so the end of either ends both.
		_, _ = io.Copy(outside, io.MultiReader(&hello, buffered))
		_ = outside.Close()
	})
	if _, err := io.Copy(inside, outside); errors.Is(err, ErrRefused) {
		l.tell(err)
	}
}

// serverName reads a TLS greeting from r, and answers nothing.
func serverName(ctx context.Context, conn net.Conn, r io.Reader) (name string, ok bool) {
	_ = tls.Server(overheard{conn, r}, &tls.Config{GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
		name, ok = hello.ServerName, true
		return nil, io.EOF
	}}).HandshakeContext(ctx)
	return name, ok
}

type overheard struct {
	net.Conn
	from io.Reader
}

func (o overheard) Read(p []byte) (int, error) { return o.from.Read(p) }
func (o overheard) Write([]byte) (int, error)  { return 0, io.ErrClosedPipe }
