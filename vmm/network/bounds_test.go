package network

import (
	"errors"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// These tests dial nothing: a handler or a pipe stands where the outside would be.

func allowing(t *testing.T) *Proxy {
	rules, err := ParseRules([]string{"open.test"})
	if err != nil {
		t.Fatal(err)
	}
	return &Proxy{Rules: rules}
}

// unconnected is a listener at which nobody arrives.
type unconnected struct{ net.Listener }

func (unconnected) Accept() (net.Conn, error) { return nil, net.ErrClosed }
func (unconnected) Close() error              { return nil }

func linkOf(t *testing.T, p *Proxy) *Link {
	l := p.serve(unconnected{})
	t.Cleanup(l.Close)
	return l
}

func ask(l *Link, outside http.HandlerFunc) *httptest.ResponseRecorder {
	answer := httptest.NewRecorder()
	request, _ := http.NewRequest(http.MethodGet, "http://open.test/", nil)
	l.handle(answer, request, outside)
	return answer
}

func answerAtOnce(http.ResponseWriter, *http.Request) {}

func TestALinkEndsAtItsRequests(t *testing.T) {
	l := linkOf(t, allowing(t))
	for i := range 20_000 {
		if got := ask(l, answerAtOnce); got.Code != http.StatusOK {
			t.Fatalf("got %d for request %d, want 200", got.Code, i+1)
		}
	}
	if got := ask(l, answerAtOnce); got.Code != http.StatusForbidden || !strings.Contains(got.Body.String(), "20000 requests") {
		t.Errorf("got %d %s, want a refusal that names the limit", got.Code, got.Body)
	}
}

func TestAFullProxyRefusesUntilItsRequestsHaveHadTheirTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, began, ended := allowing(t), time.Now(), make(chan time.Duration)
		for range 1024 / 32 {
			l := linkOf(t, p)
			for range 32 {
				go func() {
					ask(l, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
					ended <- time.Since(began)
				}()
			}
		}
		synctest.Wait()
		late := linkOf(t, p)
		if got := ask(late, answerAtOnce); got.Code != http.StatusServiceUnavailable {
			t.Errorf("got %d for one more, want 503", got.Code)
		}
		took := map[time.Duration]int{}
		for range 1024 {
			took[<-ended]++
		}
		if got := ask(late, answerAtOnce); took[30*time.Minute] != 1024 || got.Code != http.StatusOK {
			t.Errorf("got the times %v and then %d, want 30 minutes each and then 200", took, got.Code)
		}
	})
}

func TestAnIdleConnectionEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		defer func() { _, _ = near.Close(), far.Close() }()
		conn := metered{near, linkOf(t, allowing(t))}
		for name, wait := range map[string]func([]byte) (int, error){"read": conn.Read, "write": conn.Write} {
			began := time.Now()
			if _, err := wait(make([]byte, 1)); !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(began) != 2*time.Minute {
				t.Errorf("%s: got %v after %v, want a time-out after 2 minutes", name, err, time.Since(began))
			}
		}
	})
}
