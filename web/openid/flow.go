package openid

import (
	"context"
	"crypto/rand"
	"maps"
	"net/url"
	"slices"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"sparkler/classroom"
	"sparkler/classroom/sso"
)

// Errand is what a browser goes to the provider for. It comes back unchanged.
type Errand struct {
	// Callback is the address to which the provider sends the browser back.
	Callback string
	// Next is where the person was going.
	Next string
	// Session is the token of the session whose account is to be linked. It is empty for signing in.
	Session string
}

type flow struct {
	Errand
	State, Nonce, Verifier string
}

func (c *Client) oauth(provider *oidc.Provider, callback string) *oauth2.Config {
	var described struct {
		Methods []string `json:"token_endpoint_auth_methods_supported"`
	}
	_ = provider.Claims(&described) // Without them, the standard's default holds.
	// Left to guess, the library sends a refused code again and reports only the second refusal.
	endpoint := provider.Endpoint()
	endpoint.AuthStyle = oauth2.AuthStyleInHeader
	if c.config.ClientSecret == "" || len(described.Methods) > 0 && !slices.Contains(described.Methods, "client_secret_basic") {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{
		ClientID: c.config.ClientID, ClientSecret: c.config.ClientSecret, Endpoint: endpoint,
		RedirectURL: callback, Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}
}

// Start returns the address at which to sign in, and a sealed text that the browser must bring to Finish.
func (c *Client) Start(ctx context.Context, errand Errand) (address, sealed string, err error) {
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	provider, err := c.discover(ctx)
	if err != nil {
		return "", "", err
	}
	f := flow{Errand: errand, State: rand.Text(), Nonce: rand.Text(), Verifier: oauth2.GenerateVerifier()}
	address = c.oauth(provider, f.Callback).AuthCodeURL(f.State, oidc.Nonce(f.Nonce), oauth2.S256ChallengeOption(f.Verifier))
	return address, c.seal.close("flow", f), nil
}

// Finish checks the query with which a browser came back from the network at
// address, and returns the provider's word on who it is. Each flow works once.
func (c *Client) Finish(ctx context.Context, sealed string, query url.Values, address string) (sso.Claims, Errand, error) {
	var f flow
	switch {
	case !c.seal.open("flow", sealed, &f):
		return sso.Claims{}, Errand{}, errStale
	case query.Get("state") != f.State:
		return sso.Claims{}, f.Errand, errOtherFlow
	}
	if err := c.failures.Take(address); err != nil {
		return sso.Claims{}, f.Errand, err
	}
	if query.Get("code") == "" {
		return sso.Claims{}, f.Errand, c.declined(query)
	}
	ctx, cancel := c.withDeadline(ctx)
	defer cancel()
	claims, err := c.redeem(ctx, f, query.Get("code"))
	if err != nil {
		return sso.Claims{}, f.Errand, err
	}
	if !c.spend(f.State) {
		return sso.Claims{}, f.Errand, classroom.Errorf(classroom.Invalid, "This sign-in has been used already. Start again.")
	}
	c.failures.Refund(address)
	return claims, f.Errand, nil
}

// spend reports whether a flow is finishing for the first time, even if the provider would take its code twice.
func (c *Client) spend(state string) bool {
	now := c.clock.Now()
	c.mu.Lock()
	defer c.mu.Unlock()
	if _, spent := c.spent[state]; spent {
		return false
	}
	maps.DeleteFunc(c.spent, func(_ string, expires time.Time) bool { return expires.Before(now) })
	c.spent[state] = now.Add(Life + maxWait)
	return true
}
