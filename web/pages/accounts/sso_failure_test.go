package accounts_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"sparkler/classroom/course"
	"sparkler/web/openid"
)

// twin returns another browser with a copy of b's cookies for single sign-on.
func (b browser) twin() browser {
	twin, at := newBrowser(b.t, b.server, nil), must(url.Parse(b.server.URL+"/signin/sso/callback"))
	twin.Jar.SetCookies(at, b.Jar.Cookies(at))
	return twin
}

// halfway starts signing in, and returns the address to which the provider sends the browser back.
func (b browser) halfway() string {
	b.CheckRedirect = func(r *http.Request, _ []*http.Request) error {
		if r.URL.Path == "/signin/sso/callback" {
			return http.ErrUseLastResponse
		}
		return nil
	}
	defer func() { b.CheckRedirect = nil }()
	return b.open("/signin/sso").want(http.StatusFound).Header.Get("Location")
}

func TestEachFailureOfSingleSignOnNamesWhatToCheck(t *testing.T) {
	s := newSchool(t, "")
	ada := enrol(t, s.Server, s.Course, "Ada", course.Student, "ada@school.test", "")
	with := func(name string, value any) answer {
		said := verified("Ada")
		said[name] = value
		return answer{claims: said}
	}
	breaks := func(path string, handler http.HandlerFunc) answer {
		return answer{broken: map[string]http.HandlerFunc{path: handler}}
	}
	describes := func(name, value string) answer {
		described := s.provider.description()
		described[name] = value
		return breaks(discovery, reply(200, described))
	}
	for _, c := range []struct {
		name string
		answer
		status int
		text   string
	}{
		// Until a description has been fetched, each sign-in asks for it again.
		{"no description", breaks(discovery, http.NotFound), 503, "check --oidc-issuer"},
		{"a huge description", describes("padding", strings.Repeat("x", 2<<20)), 503, "check --oidc-issuer"},
		{"another issuer", describes("issuer", s.provider.URL+"/"), 503, "to the last slash"},
		{"no token endpoint", describes("token_endpoint", ""), 503, "lacks an endpoint"},
		{"no keys", breaks("/keys", http.NotFound), 403, "fetch those keys"},

		{"a forged token", answer{claims: verified("Ada"), sign: signWith(jose.ES256, newKey())}, 403, "could not be verified"},
		{"an unsigned token", answer{claims: verified("Ada"), sign: unsigned}, 403, "could not be verified"},
		{"a token under a shared key", answer{claims: verified("Ada"), sign: signWith(jose.HS256, []byte(clientSecret+clientSecret))}, 403, "could not be verified"},
		{"another issuer's token", with("iss", s.provider.URL+"/other"), 403, "could not be verified"},
		{"an expired token", with("exp", s.DB.Now().Add(-time.Minute).Unix()), 403, "has expired"},
		{"another audience", with("aud", "another client"), 403, "another application"},
		{"a second audience", with("aud", []string{clientID, "another client"}), 403, "another application"},
		{"another party", with("azp", "another client"), 403, "another application"},
		{"another nonce", with("nonce", "another"), 403, "nonce"},
		{"no nonce", with("nonce", nil), 403, "nonce"},
		{"no subject", with("sub", ""), 403, "whom it is about"},
		{"somebody else's details", answer{details: verified("Ada")}, 503, "UserInfo"},

		{"a cancelled sign-in", answer{refusal: "access_denied"}, 403, "cancelled"},
		{"a refused request", answer{refusal: "invalid_scope"}, 400, "the scopes"},
		{"a wrong secret", breaks("/token", reply(401, claims{"error": "invalid_client"})), 503, "--oidc-client-secret"},
		{"no ID token", breaks("/token", reply(200, claims{"access_token": "a"})), 503, "no ID token"},
		{"a redirect", breaks("/token", http.RedirectHandler("/keys", http.StatusTemporaryRedirect).ServeHTTP), 503, "token endpoint"},
	} {
		t.Run(c.name, func(t *testing.T) {
			b, page := s.signIn(t, c.answer)
			if page.want(c.status, c.text, "Use a password"); b.person().ID != 0 {
				t.Errorf("got signed in as %v", b.person())
			}
		})
	}
	if got := ada.Get("/account"); got.Status != 200 || strings.Contains(got.Body, "Single sign-on, as") {
		t.Fatalf("got %d %s, want the account untouched by the failures", got.Status, got.Body)
	}

	t.Run("an answer is for one browser, once, and soon", func(t *testing.T) {
		s.provider.will(answer{claims: verified("Ada"), reusable: true})
		b, other := newBrowser(t, s.Server, nil), newBrowser(t, s.Server, nil)
		back := b.halfway()
		other.open(back).want(400, "no sign-in under way")
		own := must(url.Parse(other.halfway()))
		other.open(back).want(400, "not for the sign-in that this browser started")
		// With its own state, the other browser still lacks the code's verifier.
		own.RawQuery = url.Values{"state": own.Query()["state"], "code": must(url.Parse(back)).Query()["code"]}.Encode()
		other.open(own.String()).want(400, "refused its own code")
		other.open("/signin/sso/join").want(400, "no sign-in under way")

		replay := b.twin()
		b.open(back).want(200)
		replay.open(back).want(400, "used already")
		if b.person() != ada.Person || other.person().ID != 0 || replay.person().ID != 0 {
			t.Errorf("got %v, %v and %v; want only the first signed in", b.person(), other.person(), replay.person())
		}
		back = other.halfway()
		s.DB.Clock().Advance(openid.Life)
		other.open(back).want(400, "no sign-in under way")
	})

	t.Run("a new signing key is fetched, and next stays on this server", func(t *testing.T) {
		s.provider.mu.Lock()
		s.provider.key = newKey()
		s.provider.mu.Unlock()
		b := newBrowser(t, s.Server, nil)
		page := b.open("/signin/sso?next=" + url.QueryEscape(s.provider.URL+"/keys")).want(200)
		if got := page.Request.URL.String(); got != s.URL+"/" || b.person() != ada.Person {
			t.Errorf("got %v at %s, want Ada at home", b.person(), got)
		}
	})

	t.Run("a provider that is down stops neither the server nor passwords", func(t *testing.T) {
		sam, b := enrol(t, s.Server, s.Course, "Sam", course.Student, "", ""), newBrowser(t, s.Server, nil)
		s.provider.will(breaks(discovery, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
		s.Restart()
		b.open("/signin/sso").want(503, "not answering")
		if b.open("/signin", "code", s.Course.Code, "name", "Sam", "password", sam.password); b.person() != sam.Person {
			t.Errorf("got %v, want Sam", b.person())
		}
	})
}
