package network

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
)

// onePipe is a listener with one connection, in memory.
type onePipe struct {
	net.Listener
	conns  chan net.Conn
	hangUp func()
}

func (p onePipe) Accept() (net.Conn, error) {
	if conn, ok := <-p.conns; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (p onePipe) Close() error {
	p.hangUp()
	return nil
}

// FuzzProxy holds that whatever a program sends, the proxy looks up no name but an allowed one.
// Both ends are in memory: nothing is resolved or dialled.
func FuzzProxy(f *testing.F) {
	for _, start := range []string{
		"GET http://wiki.test/", "CONNECT WIKI.test.:443", "POST https://a.wild.test", "GET http://wiki.test@other.test/", "GET http://11.0.0.1/",
		// Lower case makes an i of the dotted capital, and IDNA another domain.
		"GET http://w\u0130ki.test/", "GET http://w%C4%B0ki.test/", "GET http://a.w\u0130ld.test/",
	} {
		f.Add(start + " HTTP/1.1\r\nHost: other.test\r\n\r\n")
	}
	rules, err := ParseRules([]string{"wiki.test", "*.wild.test"})
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, sent string) {
		synctest.Test(t, func(t *testing.T) {
			p := &Proxy{Rules: rules, Guard: Guard{
				Resolve: func(_ context.Context, host string) ([]netip.Addr, error) {
					if name := strings.TrimSuffix(host, "."); !strings.EqualFold(name, "wiki.test") && !strings.HasSuffix(strings.ToLower(name), ".wild.test") {
						t.Errorf("got a look-up of %q, which no rule allows", host)
					}
					return nil, io.EOF
				},
				Dial: func(_ context.Context, address netip.AddrPort) (net.Conn, error) {
					t.Errorf("got a call to %s, which no rule allows", address)
					return nil, io.EOF
				},
			}}
			program, served := net.Pipe()
			conns := make(chan net.Conn, 1)
			conns <- served
			link := p.serve(onePipe{conns: conns, hangUp: sync.OnceFunc(func() { close(conns) })})
			defer link.Close()
			go func() { _, _ = io.WriteString(program, sent) }()
			_, _ = io.Copy(io.Discard, program) // until the proxy hangs up on an idle program
		})
	})
}

// FuzzParseRules holds that a rule opens no domain but the one written in it.
func FuzzParseRules(f *testing.F) {
	f.Add("get HEAD *.Wild.test:8443", "a.wild.test:8443")
	f.Add("open.test", "OPEN.test.")
	f.Fuzz(func(t *testing.T, text, host string) {
		rules, err := ParseRules([]string{text})
		request := &http.Request{Method: http.MethodGet, URL: &url.URL{Scheme: "http", Host: host}}
		if err != nil || rules.Check(request) != nil {
			return
		}
		words := strings.Fields(strings.ToLower(text))
		domain, _, _ := strings.Cut(words[len(words)-1], ":")
		got := strings.TrimSuffix(strings.ToLower(request.URL.Hostname()), ".")
		if suffix, wild := strings.CutPrefix(domain, "*"); got != domain && (!wild || !strings.HasSuffix(got, suffix)) {
			t.Errorf("the rule %q lets %q through", text, host)
		}
	})
}

func TestOneSandboxCannotTakeTheWholeProxy(t *testing.T) {
	r := newRig(t, 0)
	for i := range maxLinkRequests + 1 {
		if _, got := r.raw(t, "CONNECT example.com:80 HTTP/1.1\r\nHost: example.com"); strings.HasPrefix(got, "503") != (i == maxLinkRequests) {
			t.Fatalf("tunnel %d: got %q, want only the one past %d refused", i+1, got, maxLinkRequests)
		}
	}
}
