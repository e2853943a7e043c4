package accounts_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"golang.org/x/oauth2"
)

const clientID, clientSecret = "sparkler", "the client's secret"

type claims map[string]any

// answer is how the provider treats the next sign-ins.
type answer struct {
	// claims replace those of a good token.
	claims claims
	// details are what the UserInfo endpoint adds.
	details claims
	// sign replaces the signing of the token.
	sign func(payload []byte) string
	// refusal is an error to send the browser back with.
	refusal string
	// broken replaces the handlers of some paths.
	broken map[string]http.HandlerFunc
	// reusable lets a code be redeemed twice.
	reusable bool
}

// provider is an OpenID Connect provider on loopback. It checks the client's secret, redirect address and PKCE.
type provider struct {
	*httptest.Server
	callback string
	now      func() time.Time

	mu     sync.Mutex
	key    *ecdsa.PrivateKey
	next   answer
	grants map[string]url.Values
}

func newKey() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }

func signWith(algorithm jose.SignatureAlgorithm, key any) func([]byte) string {
	return func(payload []byte) string {
		signer := must(jose.NewSigner(jose.SigningKey{Algorithm: algorithm, Key: key}, nil))
		return must(must(signer.Sign(payload)).CompactSerialize())
	}
}

func unsigned(payload []byte) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"none"}`)) + "." + encode(payload) + "."
}

func newProvider(t *testing.T) *provider {
	t.Helper()
	p := &provider{key: newKey(), grants: map[string]url.Values{}}
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *provider) will(next answer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.next = next
}

func reply(status int, body any) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
}

func (p *provider) description() claims {
	return claims{
		"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token",
		"jwks_uri": p.URL + "/keys", "userinfo_endpoint": p.URL + "/userinfo", "id_token_signing_alg_values_supported": []string{"ES256"},
	}
}

const discovery = "/.well-known/openid-configuration"

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	handlers := map[string]http.HandlerFunc{
		discovery:    reply(http.StatusOK, p.description()),
		"/keys":      reply(http.StatusOK, jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: p.key.Public(), Algorithm: "ES256"}}}),
		"/authorize": p.authorize, "/token": p.token, "/userinfo": p.userInfo,
	}
	maps.Copy(handlers, p.next.broken)
	if handler := handlers[r.URL.Path]; handler != nil {
		handler(w, r)
		return
	}
	http.NotFound(w, r)
}

func (p *provider) authorize(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Query()
	if asked.Get("client_id") != clientID || asked.Get("redirect_uri") != p.callback || asked.Get("response_type") != "code" ||
		asked.Get("code_challenge_method") != "S256" || asked.Get("nonce") == "" || !strings.Contains(asked.Get("scope"), "openid") {
		http.Error(w, "a bad request: "+r.URL.RawQuery, http.StatusBadRequest)
		return
	}
	back := url.Values{"state": {asked.Get("state")}}
	if p.next.refusal != "" {
		back.Set("error", p.next.refusal)
	} else {
		back.Set("code", rand.Text())
		p.grants[back.Get("code")] = asked
	}
	http.Redirect(w, r, p.callback+"?"+back.Encode(), http.StatusFound)
}

func (p *provider) token(w http.ResponseWriter, r *http.Request) {
	if id, secret, _ := r.BasicAuth(); id != clientID || secret != url.QueryEscape(clientSecret) {
		reply(http.StatusUnauthorized, claims{"error": "invalid_client"})(w, r)
		return
	}
	asked := p.grants[r.FormValue("code")]
	if !p.next.reusable {
		delete(p.grants, r.FormValue("code"))
	}
	if oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) != asked.Get("code_challenge") || r.FormValue("redirect_uri") != p.callback {
		reply(http.StatusBadRequest, claims{"error": "invalid_grant"})(w, r)
		return
	}
	token := claims{"iss": p.URL, "aud": clientID, "sub": "somebody", "nonce": asked.Get("nonce"), "iat": p.now().Unix(), "exp": p.now().Add(time.Hour).Unix()}
	maps.Copy(token, p.next.claims)
	sign := p.next.sign
	if sign == nil {
		sign = signWith(jose.ES256, p.key)
	}
	reply(http.StatusOK, claims{"token_type": "Bearer", "access_token": token["sub"].(string) + ".", "id_token": sign(must(json.Marshal(token)))})(w, r)
}

func (p *provider) userInfo(w http.ResponseWriter, r *http.Request) {
	details := claims{"sub": strings.TrimSuffix(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), ".")}
	maps.Copy(details, p.next.details)
	reply(http.StatusOK, details)(w, r)
}
