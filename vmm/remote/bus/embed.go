package bus

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
)

const (
	// SecretName is the file in the data folder that has the workers' secret.
	SecretName = "workers.secret"
	// addressName is the file that tells commands on this host where NATS listens.
	addressName = "address"
	folderName  = "nats"

	maxConnections = 2000
	// maxPending has room for a full window to each of a thousand sandboxes.
	maxPending = 256 << 20
	maxStored  = 64 << 20
)

// Embed starts NATS in this process, and returns a Bus to it and the address that it listens at.
func Embed(listen, data string, log *slog.Logger) (_ *Bus, address string, err error) {
	host, portText, err := net.SplitHostPort(listen)
	port, portErr := strconv.ParseUint(portText, 10, 16)
	if err != nil || portErr != nil {
		return nil, "", fmt.Errorf("--workers-listen must be HOST:PORT, such as 10.0.0.1:4222, not %.80q", listen)
	}
	dir := filepath.Join(data, folderName)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, "", err
	}
	id, err := loadIdentity(dir)
	if err != nil {
		return nil, "", err
	}
	certificate, err := id.certificate()
	if err != nil {
		return nil, "", err
	}
	options := &server.Options{
		ServerName: "sparkler", Host: host, Port: int(port), NoSigs: true, Authorization: id.token(),
		TLSConfig: &tls.Config{MinVersion: tls.VersionTLS13, Certificates: []tls.Certificate{certificate}}, TLSTimeout: 5, AuthTimeout: 6,
		MaxConn: maxConnections, MaxPending: maxPending, PingInterval: 10 * time.Second,
		JetStream: true, StoreDir: dir, JetStreamMaxMemory: maxStored, JetStreamMaxStore: maxStored,
	}
	if port == 0 {
		options.Port = server.RANDOM_PORT
	}
	s, err := start(options, log)
	if err != nil {
		return nil, "", fmt.Errorf("cannot listen for workers at %s (--workers-listen chooses another address): %w", listen, err)
	}
	shutDown := func() {
		s.Shutdown()
		s.WaitForShutdown()
	}
	address = net.JoinHostPort(host, strconv.Itoa(s.Addr().(*net.TCPAddr).Port))
	var b *Bus
	if err = errors.Join(keep(filepath.Join(data, SecretName), id.secret()), keep(filepath.Join(dir, addressName), address)); err == nil {
		b, err = connect("", defaultPrefix, log, nats.InProcessServer(s), nats.Token(id.token()))
	}
	if err != nil {
		shutDown()
		return nil, "", err
	}
	b.shutDown = shutDown
	return b, address, nil
}

// keep writes a line unless it is there already, so that a full disk does not stop a restart.
func keep(path, line string) error {
	if text, _ := os.ReadFile(path); string(text) == line+"\n" {
		return nil
	}
	return writePrivate(path, []byte(line+"\n"))
}

// JoinBeside connects to the NATS of the server that has the data folder.
func JoinBeside(data string, log *slog.Logger) (*Bus, error) {
	secret, err := os.ReadFile(filepath.Join(data, SecretName))
	address, addressErr := os.ReadFile(filepath.Join(data, folderName, addressName))
	if err != nil || addressErr != nil {
		return nil, fmt.Errorf("no server with --workers has used the data folder %s; name another with --data, or a cluster with --nats: %w", data, errors.Join(err, addressErr))
	}
	host, port, err := net.SplitHostPort(string(address[:max(0, len(address)-1)]))
	if err != nil {
		return nil, err
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	return Join(net.JoinHostPort(host, port), string(secret), log)
}

func start(options *server.Options, log *slog.Logger) (*server.Server, error) {
	s, err := server.NewServer(options)
	if err != nil {
		return nil, err
	}
	fatal := make(chan error, 1)
	s.SetLogger(serverLog{log, fatal}, false, false)
	s.Start()
	for deadline := time.Now().Add(time.Minute); !s.ReadyForConnections(30 * time.Millisecond); {
		select {
		case err = <-fatal:
		default:
			if time.Now().Before(deadline) {
				continue
			}
			err = errors.New("NATS did not start within a minute")
		}
		s.Shutdown()
		return nil, err
	}
	return s, nil
}

// serverLog passes on what an operator may need to act on, such as a refused secret.
type serverLog struct {
	log   *slog.Logger
	fatal chan<- error
}

func (serverLog) Noticef(string, ...any) {}
func (serverLog) Debugf(string, ...any)  {}
func (serverLog) Tracef(string, ...any)  {}

func (l serverLog) Warnf(format string, args ...any) {
	l.log.Warn("NATS warns", "message", fmt.Sprintf(format, args...))
}

func (l serverLog) Errorf(format string, args ...any) { l.Warnf(format, args...) }

func (l serverLog) Fatalf(format string, args ...any) {
	select {
	case l.fatal <- fmt.Errorf(format, args...):
	default:
	}
}
