// Package https gives a listener its certificate: from an ACME authority such as
// Let's Encrypt, or from files. What is served over it is left to package web.
package https

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/crypto/acme"
	"golang.org/x/crypto/acme/autocert"
	"golang.org/x/net/idna"
)

const (
	authorityTimeout = time.Minute
	plainTimeout     = 15 * time.Second
)

// ACME says where a domain's certificate comes from.
type ACME struct {
	Domain string
	// Directory is the authority's address. The default is Let's Encrypt's.
	Directory string
	// Email, if set, is where the authority may write.
	Email string
	// Dir keeps the account's key and the certificate between starts.
	Dir string
	Log *slog.Logger
}

// Issuer gets a domain's certificate, and renews it before it expires.
type Issuer struct {
	domain  string
	log     *slog.Logger
	manager *autocert.Manager
}

// NewIssuer checks the domain, and contacts nobody yet.
func NewIssuer(c ACME) (*Issuer, error) {
	domain, err := idna.Lookup.ToASCII(strings.TrimSuffix(c.Domain, "."))
	if err != nil || !strings.Contains(domain, ".") || net.ParseIP(domain) != nil {
		return nil, fmt.Errorf("%q is no domain name: give one such as code.example.edu, without https:// or a port", c.Domain)
	}
	return &Issuer{domain: domain, log: c.Log, manager: &autocert.Manager{
		Prompt: autocert.AcceptTOS, HostPolicy: autocert.HostWhitelist(domain), Cache: autocert.DirCache(c.Dir), Email: c.Email,
		Client: &acme.Client{DirectoryURL: c.Directory, HTTPClient: &http.Client{Timeout: authorityTimeout}},
	}}, nil
}

// Domain is the name on the certificate.
func (i *Issuer) Domain() string { return i.domain }

// TLS serves the certificate, and answers the authority's challenge on the same port.
func (i *Issuer) TLS() *tls.Config { return i.manager.TLSConfig() }

// Obtain gets the certificate ahead of the first visitor, who would otherwise
// be the one to find out that it cannot be had. It logs the outcome.
func (i *Issuer) Obtain(ctx context.Context) {
	done := make(chan error, 1)
	go func() { // the library takes no context, and gives up by itself
		_, err := i.manager.GetCertificate(&tls.ClientHelloInfo{
			ServerName: i.domain, CipherSuites: []uint16{tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256},
		})
		done <- err
	}()
	select {
	case <-ctx.Done():
	case err := <-done:
		if err == nil {
			i.log.Info("the certificate is ready", "domain", i.domain)
			return
		}
		i.log.Error("no certificate yet, and the next visit tries again; the domain must lead to this host, "+
			"and port 443 or 80 must be open to the internet", "domain", i.domain, "error", err)
	}
}

// ServePlain answers the authority's challenge over plain HTTP, and sends
// everybody else on to origin, until ctx ends.
func (i *Issuer) ServePlain(ctx context.Context, listener net.Listener, origin string) (wait func() error) {
	challenges := i.manager.HTTPHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, origin+r.URL.RequestURI(), http.StatusFound)
	}))
	server := &http.Server{ReadTimeout: plainTimeout, WriteTimeout: plainTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Host = i.domain // the library refuses a Host that has a port
		challenges.ServeHTTP(w, r)
	})}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	served := make(chan error, 1)
	go func() { served <- server.Serve(listener) }()
	return func() error {
		if err := <-served; !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
}
