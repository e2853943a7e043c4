package hopx_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"sparkler/vmm/sandboxtest"
	"sparkler/web/webtest"
)

func TestACallbackIsSignedAndGoesOnlyWhereItMay(t *testing.T) {
	t.Parallel()
	var tries atomic.Int32
	trusted := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		signature := hmac.New(sha256.New, []byte("secret"))
		_, _ = fmt.Fprintf(signature, "%s.%s", r.Header.Get("X-HOPX-Timestamp"), body)
		if r.Header.Get("X-HOPX-Signature") != fmt.Sprintf("sha256=%x", signature.Sum(nil)) || r.Header.Get("X-Own") != "1" ||
			!strings.Contains(string(body), `"stdout":"42\n"`) || !strings.Contains(string(body), `"status":"completed"`) {
			t.Errorf("got %v and %s, want the result, signed", r.Header, body)
		}
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer trusted.Close()
	private := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a private address was called") }))
	defer private.Close()

	s := webtest.Start(t)
	s.Guard.Trusted = []netip.AddrPort{netip.MustParseAddrPort(trusted.Listener.Addr().String())}
	s.Guard.Resolve = func(context.Context, string) ([]netip.Addr, error) {
		return []netip.Addr{s.Guard.Trusted[0].Addr()}, nil
	}
	s.Restart()
	b := create(t, s, s.Operator())
	request := func(address string) message {
		return message{"command": "echo 42", "callback_url": address, "callback_signature_secret": "secret", "callback_headers": message{"X-Own": "1"}}
	}
	wantRefusal(t, "a private address", b.Post(agent+"/execute/async", request(private.URL)), 403, "PERMISSION_DENIED")
	wantRefusal(t, "another scheme", b.Post(agent+"/execute/async", request("file:///hook")), 400, "INVALID_REQUEST")
	for address, want := range map[string]string{trusted.URL: "delivered", strings.Replace(private.URL, "127.0.0.1", "hook.test", 1): "has no public address"} {
		id := b.answer("POST", "/execute/async", request(address)).Text("execution_id")
		var got string
		sandboxtest.Eventually(t, "the callback is settled", func() bool {
			got = b.answer("GET", "/execute/processes/"+id, nil).Text("callback")
			return got != ""
		})
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want %q", address, got, want)
		}
	}
	if tries.Load() != 2 {
		t.Errorf("got %d tries, want a second after the 503", tries.Load())
	}
}
