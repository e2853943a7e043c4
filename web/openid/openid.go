// Package openid signs people in at an OpenID Connect provider, by the code flow
// with PKCE, and returns what the provider verifiably said of them. Who that
// makes them is left to package sso, and the pages to package accounts.
package openid

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"

	"sparkler/classroom"
	"sparkler/classroom/throttle"
)

const (
	// maxWait bounds all that one of a browser's requests asks of the provider.
	maxWait = 15 * time.Second
	// maxReply bounds each of the provider's replies.
	maxReply = 1 << 20
	// rediscoverAfter is how long the provider's description and keys are kept.
	rediscoverAfter = time.Hour
	// Each return from the provider makes the server call it, so an address's failed ones have a rate.
	failures, failureEvery = 600, time.Second
)

// Config describes the provider. The zero Config means no single sign-on.
type Config struct {
	Issuer   string
	ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	// Label is the text of the button.
	Label string
	// LoginClaim names the claim that holds the rosters' logins. It is empty if none is trusted to.
	LoginClaim string
}

// Check returns what is wrong with the configuration, without contacting the provider.
func (c Config) Check() error {
	switch {
	case c == Config{}:
		return nil
	case c.Issuer == "" || c.ClientID == "":
		return errors.New("single sign-on needs both --oidc-issuer and --oidc-client-id")
	case !private(c.Issuer):
		return fmt.Errorf("--oidc-issuer must be an https:// address, or an http:// one on this machine, not %q", c.Issuer)
	}
	return nil
}

// Button returns the text of the sign-in button, or "" without single sign-on.
func (c Config) Button() string {
	if c.Issuer == "" {
		return ""
	}
	return cmp.Or(c.Label, "Sign in with your school account")
}

// private reports whether what is sent to an address stays unread on the way.
func private(address string) bool {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return false
	}
	ip, _ := netip.ParseAddr(u.Hostname())
	return u.Scheme == "https" || u.Scheme == "http" && (u.Hostname() == "localhost" || ip.IsLoopback())
}

// Client is the server's side of single sign-on. It first contacts the provider
// when somebody signs in, so one that is down stops nothing else.
type Client struct {
	config   Config
	clock    *classroom.Clock
	log      *slog.Logger
	http     *http.Client
	seal     seal
	failures *throttle.Throttle

	discovering chan struct{} // a lock whose waiters can give up; it guards the next two
	provider    *oidc.Provider
	discovered  time.Time

	mu    sync.Mutex
	spent map[string]time.Time // the states of finished flows, until they expire
}

// New returns a client of the provider, or nil for the zero Config.
func New(config Config, clock *classroom.Clock, log *slog.Logger) *Client {
	if config == (Config{}) {
		return nil
	}
	return &Client{
		config: config, clock: clock, log: log, seal: newSeal(clock),
		http: &http.Client{
			Transport: boundedTransport{&http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, MaxResponseHeaderBytes: maxReply}},
			Timeout:   maxWait,
			// A redirect would take the client's secret somewhere that the provider's description does not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
		failures:    throttle.New(clock, "failed sign-ins from this network", failures, failureEvery),
		discovering: make(chan struct{}, 1),
		spent:       map[string]time.Time{},
	}
}

// Issuer names the provider.
func (c *Client) Issuer() string { return c.config.Issuer }

type boundedTransport struct{ http.RoundTripper }

// RoundTrip bounds the reply's body.
func (t boundedTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := t.RoundTripper.RoundTrip(r)
	if err == nil {
		reply.Body = http.MaxBytesReader(nil, reply.Body, maxReply)
	}
	return reply, err
}

func (c *Client) withDeadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(oidc.ClientContext(ctx, c.http), maxWait)
}

func (c *Client) discover(ctx context.Context) (*oidc.Provider, error) {
	select {
	case c.discovering <- struct{}{}:
		defer func() { <-c.discovering }()
	case <-ctx.Done():
		return nil, c.discoveryFailed(ctx.Err())
	}
	if c.provider != nil && c.clock.Now().Sub(c.discovered) < rediscoverAfter {
		return c.provider, nil
	}
	provider, err := oidc.NewProvider(ctx, c.config.Issuer)
	if err != nil {
		return nil, c.discoveryFailed(err)
	}
	var described oidc.ProviderConfig
	if err := provider.Claims(&described); err != nil {
		return nil, c.discoveryFailed(err)
	}
	for _, address := range []string{described.AuthURL, described.TokenURL, described.JWKSURL, cmp.Or(described.UserInfoURL, described.TokenURL)} {
		if !private(address) {
			return nil, c.fail(classroom.Unavailable, fmt.Errorf("the endpoint %q", address),
				"The provider's description lacks an endpoint, or gives one without HTTPS. The operator should check the provider's own public address.")
		}
	}
	c.provider, c.discovered = provider, c.clock.Now()
	return provider, nil
}
