package https

import (
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"
)

// FromFiles serves a certificate chain and its key, both in PEM, and takes up
// renewed files without a restart. It also returns the names on the certificate.
func FromFiles(certFile, keyFile string, log *slog.Logger) (config *tls.Config, names []string, err error) {
	f := &files{cert: certFile, key: keyFile}
	if err := f.refresh(); err != nil {
		return nil, nil, err
	}
	return &tls.Config{
		NextProtos: []string{"h2", "http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) {
			f.mu.Lock()
			defer f.mu.Unlock()
			// A renewal writes two files, and between them they do not match.
			if err := f.refresh(); err != nil {
				log.Warn("keeping the earlier certificate", "error", err)
			}
			return f.loaded, nil
		},
	}, f.loaded.Leaf.DNSNames, nil
}

type files struct {
	cert, key string

	mu     sync.Mutex
	seen   string // the files' sizes and times at the last try
	loaded *tls.Certificate
}

func (f *files) refresh() error {
	state := "|"
	for _, name := range []string{f.cert, f.key} {
		if info, err := os.Stat(name); err == nil {
			state += fmt.Sprintln(info.Size(), info.ModTime())
		}
	}
	if state == f.seen {
		return nil
	}
	f.seen = state
	pair, err := tls.LoadX509KeyPair(f.cert, f.key)
	if err != nil {
		return fmt.Errorf("cannot use the certificate %s with the key %s: %w", f.cert, f.key, err)
	}
	f.loaded = &pair
	return nil
}
