// Package bus connects a server and its workers to NATS: one that the server
// embeds, or the operator's own. It sees to encryption and to who may join, and
// leaves what is said to others.
package bus

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
)

const (
	defaultPrefix = "sparkler"
	// A connection that misses two pings is made anew.
	pingEvery   = 2 * time.Second
	redialAfter = 200 * time.Millisecond
)

var prefixPattern = regexp.MustCompile(`^[A-Za-z0-9_-]{1,32}$`)

// Bus is a connection that is made anew for as long as it is open.
type Bus struct {
	*nats.Conn
	// Prefix begins every subject and the stream's name, so that servers can share a cluster.
	Prefix string
	// shutDown stops an embedded NATS.
	shutDown func()
}

// Subject returns the full name of one of Sparkler's subjects.
func (b *Bus) Subject(parts ...string) string { return b.Prefix + "." + strings.Join(parts, ".") }

// Close sends what is pending, and stops NATS if it is embedded.
func (b *Bus) Close() {
	if b.IsConnected() {
		_ = b.FlushTimeout(time.Second) // whoever misses it finds out from the silence
	}
	b.Conn.Close()
	if b.shutDown != nil {
		b.shutDown()
	}
}

// Cluster is an operator's own NATS.
type Cluster struct {
	// URLs are separated by commas, and may hold a user and a password, or a token.
	URLs string
	// Credentials, CA, Cert and Key are files, and may be empty.
	Credentials, CA, Cert, Key string
	// PlainText allows a connection without TLS.
	PlainText bool
	Prefix    string
}

// Connect fails if the cluster refuses. If it is out of reach, the Bus keeps trying.
func (c Cluster) Connect(log *slog.Logger) (*Bus, error) {
	prefix := cmp.Or(c.Prefix, defaultPrefix)
	if !prefixPattern.MatchString(prefix) {
		return nil, fmt.Errorf("--nats-prefix is %.40q, and must be 1 to 32 letters, digits, dashes or underscores", prefix)
	}
	for address := range strings.SplitSeq(c.URLs, ",") {
		// The parser's own error would quote the password.
		if parsed, err := url.Parse(strings.TrimSpace(address)); err != nil || parsed.Host == "" || parsed.Scheme != "nats" && parsed.Scheme != "tls" {
			return nil, errors.New("--nats takes addresses such as tls://nats.example.edu:4222, separated by commas")
		}
	}
	if (c.Cert == "") != (c.Key == "") {
		return nil, errors.New("--nats-cert and --nats-key go together")
	}
	var options []nats.Option
	if !c.PlainText {
		options = append(options, nats.Secure(&tls.Config{MinVersion: tls.VersionTLS12}))
	}
	if c.Credentials != "" {
		options = append(options, nats.UserCredentials(c.Credentials))
	}
	if c.CA != "" {
		options = append(options, nats.RootCAs(c.CA))
	}
	if c.Cert != "" {
		options = append(options, nats.ClientCert(c.Cert, c.Key))
	}
	b, err := connect(c.URLs, prefix, log, options...)
	switch {
	case errors.Is(err, nats.ErrSecureConnWanted):
		return nil, errors.New("that NATS offers no TLS, so students' code and hidden tests would cross the network as plain text; --nats-plain-text allows it")
	case errors.Is(err, nats.ErrAuthorization):
		return nil, errors.New("NATS refused the credentials: give them with --nats-creds, with --nats-cert, or in the address")
	case err != nil:
		return nil, fmt.Errorf("connect to NATS: %w", err)
	}
	return b, nil
}

func connect(urls, prefix string, log *slog.Logger, options ...nats.Option) (*Bus, error) {
	options = append(options, nats.Name("sparkler"), nats.CustomInboxPrefix(prefix+".inbox"),
		nats.PingInterval(pingEvery), nats.MaxPingsOutstanding(2), nats.FlusherTimeout(3*pingEvery),
		nats.MaxReconnects(-1), nats.IgnoreAuthErrorAbort(), nats.NoCallbacksAfterClientClose(),
		nats.ReconnectWait(redialAfter), nats.ReconnectJitter(redialAfter/2, redialAfter/2))
	options = append(options, reporting(log)...)
	conn, err := nats.Connect(urls, options...)
	if outOfReach(err) {
		log.Warn("NATS is out of reach, and will be tried until it answers", "error", err)
		conn, err = nats.Connect(urls, append(options, nats.RetryOnFailedConnect(true))...)
	}
	if err != nil {
		return nil, err
	}
	return &Bus{Conn: conn, Prefix: prefix}, nil
}

func outOfReach(err error) bool {
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && failure.Op != "remote error" || errors.Is(err, nats.ErrNoServers) || errors.Is(err, io.EOF)
}

// reporting logs a connection's troubles, but none twice in a row: it is redialled several times a second.
func reporting(log *slog.Logger) []nats.Option {
	var mu sync.Mutex
	var last string
	trouble := func(what string, err error) {
		mu.Lock()
		defer mu.Unlock()
		if err != nil && err.Error() != last {
			last = err.Error()
			log.Warn(what, "error", err)
		}
	}
	return []nats.Option{
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) { trouble("the connection to NATS is lost", err) }),
		nats.ReconnectErrHandler(func(_ *nats.Conn, err error) { trouble("cannot connect to NATS", err) }),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { trouble("NATS reports an error", err) }),
		nats.ReconnectHandler(func(*nats.Conn) {
			mu.Lock()
			defer mu.Unlock()
			last = ""
			log.Info("connected to NATS again")
		}),
	}
}
