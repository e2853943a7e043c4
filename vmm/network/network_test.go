package network

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// Nothing in this file connects but to its own servers: addresses are only checked, or recorded.

func TestOnlyPublicAddressesPass(t *testing.T) {
	g := Guard{Trusted: []netip.AddrPort{netip.MustParseAddrPort("10.1.2.3:443")}}
	for passes, addresses := range map[bool]string{
		true: "11.0.0.1 172.32.0.1 100.128.0.1 2a00::1 ::ffff:11.0.0.1 10.1.2.3 ::ffff:10.1.2.3",
		false: `127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.1 198.18.0.1 224.0.0.1 240.0.0.1
			255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 2a00::1%eth0 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 2002:a00:1:: 2001::1`,
	} {
		for address := range strings.FieldsSeq(addresses) {
			if err := g.Check(netip.AddrPortFrom(netip.MustParseAddr(address), 443)); passes != (err == nil) {
				t.Errorf("got %v for %s, want it to pass: %v", err, address, passes)
			}
		}
	}
	if err := g.Check(netip.MustParseAddrPort("10.1.2.3:22")); !errors.Is(err, ErrRefused) {
		t.Errorf("got %v for another port of a trusted host, want a refusal", err)
	}
}

func TestTheAddressThatWasCheckedIsTheOneDialled(t *testing.T) {
	var dialled []string
	answers := [][]string{{"10.0.0.1", "11.0.0.1"}, {"10.0.0.1"}}
	g := Guard{
		Resolve: func(context.Context, string) (ips []netip.Addr, _ error) {
			for _, ip := range answers[0] {
				ips = append(ips, netip.MustParseAddr(ip))
			}
			answers = answers[1:]
			return ips, nil
		},
		Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
			dialled = append(dialled, address.String())
			return nil, io.EOF
		},
	}
	var refused []bool
	for _, address := range []string{"shifty.test:80", "shifty.test:80", "[::ffff:10.0.0.1]:80", "shifty.test:0", "shifty.test:http"} {
		_, err := g.DialContext(t.Context(), "tcp", address)
		refused = append(refused, errors.Is(err, ErrRefused))
	}
	if !slices.Equal(dialled, []string{"11.0.0.1:80"}) || !slices.Equal(refused, []bool{false, true, true, true, true}) {
		t.Errorf("got dials %q and refusals %v, want the first answer's public address alone", dialled, refused)
	}
}

func TestRulesNameDomainsPortsAndMethods(t *testing.T) {
	rules, err := ParseRules([]string{"Open.test", "*.wild.test", "get HEAD read.test", "odd.test:8443", ""})
	if err != nil {
		t.Fatal(err)
	}
	for allowed, requests := range map[bool][]string{
		true: {"POST http://open.test", "CONNECT //OPEN.test.:443", "GET http://a.b.wild.test", "GET https://read.test", "CONNECT //odd.test:8443"},
		false: {
			"GET http://a.open.test", "GET http://reopen.test", "GET http://open.test.other.test", "GET http://open.test@other.test", "GET http://open.test:22",
			"GET http://open.test:0", "GET http://wild.test", "GET http://notwild.test", "GET http://.wild.test", "POST http://read.test",
			"CONNECT //read.test:443", "GET http://odd.test",
		},
	} {
		for _, text := range requests {
			method, address, _ := strings.Cut(text, " ")
			target, _ := url.Parse(address)
			if err := rules.Check(&http.Request{Method: method, URL: target}); allowed != (err == nil) {
				t.Errorf("got %v for %s, want it allowed: %v", err, text, allowed)
			}
		}
	}
	for _, text := range []string{"*", "https://a.test", "a.test/path", "a.test b.test", "CONNECT a.test", "a.test:0", "a.*.test", "GET"} {
		if _, err := ParseRules([]string{text}); err == nil {
			t.Errorf("got no error for the rule %q", text)
		}
	}
}

// rig is a proxy on the host's loopback, before which every public address is one of two servers.
type rig struct {
	address string
	link    *Link
	client  *http.Client
}

func newRig(t *testing.T, bytes int64) rig {
	site := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, "http://other.test/", http.StatusFound)
		case "/large":
			_, _ = w.Write(make([]byte, 1<<20))
		default:
			_, _ = fmt.Fprintf(w, "%s %s%s", r.Method, r.Host, r.Header.Get("Upgrade")+r.Header.Get("X-Forwarded-For"))
		}
	})
	plain, secure := httptest.NewServer(site), httptest.NewTLSServer(site)
	rules, err := ParseRules([]string{"example.com", "GET read.test", "inside.test"})
	listener, listenErr := net.Listen("tcp", "127.0.0.1:0")
	if err = errors.Join(err, listenErr); err != nil {
		t.Fatal(err)
	}
	p := &Proxy{Rules: rules, Bytes: bytes, Guard: Guard{
		Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
			if host == "inside.test" {
				return []netip.Addr{netip.MustParseAddr("10.0.0.1")}, nil
			}
			return []netip.Addr{netip.MustParseAddr("11.0.0.1")}, nil
		},
		Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
			if address.Port() == 443 {
				return net.Dial("tcp", secure.Listener.Addr().String())
			}
			return net.Dial("tcp", plain.Listener.Addr().String())
		},
	}}
	r := rig{listener.Addr().String(), p.serve(listener), secure.Client()}
	r.client.Transport.(*http.Transport).Proxy = http.ProxyURL(&url.URL{Scheme: "http", Host: r.address})
	t.Cleanup(func() { r.link.Close(); plain.Close(); secure.Close() })
	return r
}

func (r rig) fetch(method, address string) string {
	request, _ := http.NewRequest(method, address, nil)
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return fmt.Sprintf("%d %.200s %v", response.StatusCode, body, err)
}

// raw sends a request as it is written, and returns the connection after the answer's header.
func (r rig) raw(t *testing.T, request string) (net.Conn, string) {
	conn, err := net.Dial("tcp", r.address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_, _ = io.WriteString(conn, request+"\r\n\r\n")
	method, _, _ := strings.Cut(request, " ")
	response, err := http.ReadResponse(bufio.NewReader(conn), &http.Request{Method: method}) //nolint:bodyclose // the connection is closed
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, max(response.ContentLength, 0)))
	return conn, fmt.Sprint(response.StatusCode, " ", string(body))
}

func TestTheProxyCarriesWhatIsAllowedAndSaysWhyNot(t *testing.T) {
	r := newRig(t, 0)
	for _, c := range [][3]string{
		{"PUT", "http://example.com/", "200 PUT example.com <nil>"},
		{"POST", "https://example.com/", "200 POST example.com <nil>"},
		{"GET", "http://read.test/", "200 GET read.test <nil>"},
		{"POST", "http://read.test/", "403 sparkler: refused: read.test is open to GET alone"},
		{"GET", "https://read.test/", "Forbidden"},
		{"GET", "http://example.com/away", `403 sparkler: refused: "other.test", port 80, is not on`},
		{"GET", "http://inside.test/", "403 sparkler: refused: inside.test has no public address"},
		{"GET", "https://inside.test/", "Forbidden"},
	} {
		if got := r.fetch(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("got %q for %s %s, want %q", got, c[0], c[1], c[2])
		}
	}
	for request, want := range map[string]string{
		"GET http://read.test/ HTTP/1.1\r\nHost: other.test\r\nConnection: Upgrade\r\nUpgrade: h2c": "200 GET read.test",
		"GET / HTTP/1.1\r\nHost: read.test":                "400 sparkler: this is a proxy for HTTP and HTTPS\n",
		"GET ftp://read.test/ HTTP/1.1\r\nHost: read.test": "400 sparkler: this is a proxy for HTTP and HTTPS\n",
	} {
		if _, got := r.raw(t, request); got != want {
			t.Errorf("got %q for %q, want %q", got, request, want)
		}
	}
}

func TestATunnelCarriesTLSToItsOwnNameAlone(t *testing.T) {
	r := newRig(t, 0)
	const connect = "CONNECT example.com:443 HTTP/1.1\r\nHost: example.com"
	for name, want := range map[string]bool{"example.com": true, "other.test": false, "": false} {
		conn, _ := r.raw(t, connect)
		if err := tls.Client(conn, &tls.Config{ServerName: name, InsecureSkipVerify: true}).Handshake(); want != (err == nil) {
			t.Errorf("got %v for a greeting to %q, want it carried: %v", err, name, want)
		}
	}
	conn, _ := r.raw(t, "CONNECT example.com:80 HTTP/1.1\r\nHost: example.com")
	_, _ = io.WriteString(conn, "GET / HTTP/1.0\r\nHost: other.test\r\n\r\n")
	if answer, _ := io.ReadAll(conn); len(answer) > 0 {
		t.Errorf("got %q through a tunnel without TLS, want nothing", answer)
	}
	conn, _ = r.raw(t, connect)
	r.link.Close()
	if _, err := conn.Read(make([]byte, 1)); err == nil {
		t.Error("got an open tunnel after its link was closed")
	}
}

func TestALinkEndsAtItsBytes(t *testing.T) {
	for _, scheme := range []string{"http", "https"} {
		r := newRig(t, 100_000)
		if got := r.fetch("GET", scheme+"://example.com/large"); strings.HasSuffix(got, "<nil>") {
			t.Errorf("got all of a large file by %s, want it cut off", scheme)
		}
		if got := r.fetch("GET", "http://example.com/"); !strings.Contains(got, "of traffic") {
			t.Errorf("got %q afterwards, want to hear that the traffic is used up", got)
		}
	}
}
