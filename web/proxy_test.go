package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestOnlyATrustedProxyIsBelieved(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:9", "198.51.100.1", "192.0.2.1:9 inner"},
		{"127.0.0.1:9", "198.51.100.1", "198.51.100.1:0 outer"},
		{"127.0.0.1:9", "203.0.113.9, 198.51.100.1:443, 127.0.0.2", "198.51.100.1:0 outer"},
		{"127.0.0.1:9", "198.51.100.1, nonsense", "127.0.0.1:9 outer"},
		{"[::ffff:127.0.0.1]:9", "2001:db8::1", "[2001:db8::1]:0 outer"},
	} {
		r := httptest.NewRequest(http.MethodGet, "http://inner/", nil)
		r.RemoteAddr, r.Header = c.peer, http.Header{"X-Forwarded-For": {c.forwarded}, "X-Forwarded-Host": {"outer"}}
		var got string
		behindProxies(proxies, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { got = r.RemoteAddr + " " + r.Host })).ServeHTTP(nil, r)
		if got != c.want {
			t.Errorf("%s forwarding %q: got %q, want %q", c.peer, c.forwarded, got, c.want)
		}
	}
}
