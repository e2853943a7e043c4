// Package bustest gives tests a NATS such as an operator would run, and a tap on the way to one.
package bustest

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Password is that of the cluster's one user, "sparkler".
const Password = "open-sesame"

// Cluster is one NATS server with JetStream.
type Cluster struct {
	// Address is HOST:PORT, and CA the file of its certificate's authority, or empty without TLS.
	Address, CA string

	t       testing.TB
	options *server.Options
	running *server.Server
}

// Start listens on a free port of an IP address until the test ends. change may be nil.
func Start(t testing.TB, ip string, secure bool, change func(*server.Options)) *Cluster {
	t.Helper()
	c := &Cluster{t: t, options: &server.Options{
		Host: ip, Port: server.RANDOM_PORT, NoSigs: true, NoLog: true, JetStream: true, StoreDir: t.TempDir(), Username: "sparkler", Password: Password,
	}}
	if secure {
		public, private, _ := ed25519.GenerateKey(nil)
		template := &x509.Certificate{NotAfter: time.Now().Add(24 * time.Hour), IPAddresses: []net.IP{net.ParseIP(ip)}, IsCA: true, BasicConstraintsValid: true}
		der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
		if c.CA = filepath.Join(t.TempDir(), "ca.pem"); err == nil {
			err = os.WriteFile(c.CA, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		c.options.TLSConfig = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: private}}}
		c.options.TLSTimeout = 10
	}
	if change != nil {
		change(c.options)
	}
	c.Resume()
	t.Cleanup(c.Stop)
	c.Address, c.options.Port = c.running.Addr().String(), c.running.Addr().(*net.TCPAddr).Port
	return c
}

// URL is the way to the cluster through an address, with its credentials.
func URL(address string) string { return "nats://sparkler:" + Password + "@" + address }

// Stop ends the server, with all that it holds in memory.
func (c *Cluster) Stop() {
	c.running.Shutdown()
	c.running.WaitForShutdown()
}

// Resume starts the server again at the same address.
func (c *Cluster) Resume() {
	c.t.Helper()
	var err error
	if c.running, err = server.NewServer(c.options.Clone()); err != nil {
		c.t.Fatal(err)
	}
	if c.running.Start(); !c.running.ReadyForConnections(time.Minute) {
		c.t.Fatal("NATS did not start")
	}
}

// Tap passes connections on, and keeps all that crosses them.
type Tap struct {
	Address string

	mu       sync.Mutex
	captured []byte
	// flowing is held while traffic is held up.
	flowing sync.RWMutex
}

// NewTap listens on loopback until the test ends.
func NewTap(t testing.TB, to string) *Tap {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	tap := &Tap{Address: listener.Addr().String()}
	pass := func(to, from net.Conn) {
		_, _ = io.Copy(to, io.TeeReader(from, tap))
		_, _ = to.Close(), from.Close()
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			upstream, err := net.Dial("tcp", to)
			if err != nil {
				_ = client.Close()
				continue
			}
			go pass(client, upstream)
			go pass(upstream, client)
		}
	}()
	return tap
}

func (t *Tap) Write(p []byte) (int, error) {
	t.flowing.RLock()
	defer t.flowing.RUnlock()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.captured = append(t.captured, p...)
	return len(p), nil
}

// Saw reports whether a text has crossed as it is.
func (t *Tap) Saw(text string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return bytes.Contains(t.captured, []byte(text))
}

// Hold delays all traffic until release is called.
func (t *Tap) Hold() (release func()) {
	t.flowing.Lock()
	return sync.OnceFunc(t.flowing.Unlock)
}
