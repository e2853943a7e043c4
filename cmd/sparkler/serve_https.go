package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"
	"strings"

	"sparkler/classroom/db"
	"sparkler/web/https"
)

// httpsFlags say how the server is reached from beyond a classroom's network.
type httpsFlags struct {
	Domain        string   `group:"HTTPS" placeholder:"NAME" help:"Serve this domain on port 443, with a certificate from Let's Encrypt, whose terms you thereby accept."`
	ACMEEmail     string   `group:"HTTPS" name:"acme-email" placeholder:"ADDRESS" help:"Where the certificate's authority may write."`
	ACMEDirectory string   `group:"HTTPS" name:"acme-directory" placeholder:"URL" help:"Another ACME authority."`
	PlainListen   string   `group:"HTTPS" default:":80" placeholder:"HOST:PORT" help:"With --domain, where plain HTTP is sent on to HTTPS; empty for nowhere (default: ${default})."`
	TLSCert       string   `group:"HTTPS" name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this certificate chain."`
	TLSKey        string   `group:"HTTPS" name:"tls-key" placeholder:"FILE" help:"The certificate's key."`
	TrustProxy    []string `group:"HTTPS" placeholder:"ADDRESS" help:"Believe the X-Forwarded headers of the reverse proxy at this address or range."`
}

// entrance is where the server listens.
type entrance struct {
	net.Listener
	// address and classAddresses are as the banner shows them.
	address        string
	classAddresses []string
	proxies        []netip.Prefix
	// begin starts what must wait until the server serves. Its result waits for that to end, after ctx has.
	begin func(ctx context.Context) (wait func() error)
}

func (c *serveCmd) openEntrance(ctx context.Context, log *slog.Logger) (e entrance, err error) {
	if e.proxies, err = parseRanges("--trust-proxy", c.TrustProxy); err != nil {
		return e, err
	}
	config, name, issuer, err := c.certificate(log)
	if err != nil {
		return e, err
	}
	usual := "127.0.0.1:8080"
	if issuer != nil {
		usual = ":443"
	}
	if e.Listener, err = listen(ctx, cmp.Or(c.Listen, usual), c.LAN); err != nil {
		return e, err
	}
	e.address, e.classAddresses = addresses(e.Addr(), interfaceAddresses())
	e.begin = func(context.Context) func() error { return func() error { return nil } }
	if config == nil {
		return e, nil
	}
	e.Listener = tls.NewListener(e.Listener, config)
	e.secure(name)
	if issuer != nil {
		e.begin = func(ctx context.Context) func() error { return c.beginACME(ctx, issuer, e.address, log) }
	}
	return e, nil
}

// certificate returns a nil config for plain HTTP, and the name to show where there is one.
func (c *serveCmd) certificate(log *slog.Logger) (config *tls.Config, name string, issuer *https.Issuer, err error) {
	switch {
	case (c.TLSCert == "") != (c.TLSKey == ""):
		err = errors.New("--tls-cert and --tls-key go together")
	case c.Domain != "" && c.TLSCert != "":
		err = errors.New("--domain gets a certificate of its own: give it or --tls-cert, not both")
	case c.Domain != "":
		issuer, err = https.NewIssuer(https.ACME{
			Domain: c.Domain, Directory: c.ACMEDirectory, Email: c.ACMEEmail, Dir: filepath.Join(c.Data, db.CertificatesDir), Log: log,
		})
		if err == nil {
			config, name = issuer.TLS(), issuer.Domain()
		}
	case c.TLSCert != "":
		var names []string
		if config, names, err = https.FromFiles(c.TLSCert, c.TLSKey, log); len(names) > 0 && !strings.Contains(names[0], "*") {
			name = names[0]
		}
	}
	return config, name, issuer, err
}

// secure turns the addresses into HTTPS ones, under name if there is one.
func (e *entrance) secure(name string) {
	_, port, _ := net.SplitHostPort(e.Addr().String())
	rewrite := func(address string) string {
		host := strings.TrimPrefix(address, "http://")
		if name != "" {
			host = net.JoinHostPort(name, port)
		}
		return "https://" + strings.TrimSuffix(host, ":443")
	}
	e.address = rewrite(e.address)
	if name != "" && e.classAddresses != nil {
		e.classAddresses = []string{e.address}
		return
	}
	for i, address := range e.classAddresses {
		e.classAddresses[i] = rewrite(address)
	}
}

func (c *serveCmd) beginACME(ctx context.Context, issuer *https.Issuer, origin string, log *slog.Logger) (wait func() error) {
	waitPlain := func() error { return nil }
	if c.PlainListen != "" {
		// The certificate can be had over the HTTPS port alone.
		if plain, err := new(net.ListenConfig).Listen(ctx, "tcp", c.PlainListen); err != nil {
			log.Warn("plain HTTP is not sent on to HTTPS", "error", err)
		} else {
			waitPlain = issuer.ServePlain(ctx, plain, origin)
		}
	}
	obtained := make(chan struct{})
	go func() {
		defer close(obtained)
		issuer.Obtain(ctx)
	}()
	return func() error {
		<-obtained
		return waitPlain()
	}
}

func parseRanges(flag string, texts []string) (ranges []netip.Prefix, err error) {
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if address, single := netip.ParseAddr(text); single == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("%s takes an IP address or a range, such as 127.0.0.1 or 10.0.0.0/8, not %q", flag, text)
		}
		ranges = append(ranges, prefix)
	}
	return ranges, nil
}
