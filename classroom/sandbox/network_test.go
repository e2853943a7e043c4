package sandbox_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strconv"
	"testing"

	"sparkler/classroom/sandbox"
	"sparkler/vmm/network"
)

func TestOnlyASandboxThatAsksReachesWhatIsAllowed(t *testing.T) {
	t.Parallel()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "hello") }))
	t.Cleanup(site.Close)
	address := netip.MustParseAddrPort(site.Listener.Addr().String())
	host := "site.test:" + strconv.Itoa(int(address.Port()))
	rules, err := network.ParseRules([]string{host})
	must(t, err)
	f := start(t, sandbox.Config{Proxy: &network.Proxy{Rules: rules, Guard: network.Guard{
		Trusted: []netip.AddrPort{address},
		Resolve: func(context.Context, string) ([]netip.Addr, error) { return []netip.Addr{address.Addr()}, nil },
	}}})
	fetch := python("import urllib.request; print(urllib.request.urlopen('http://" + host + "').read().decode())")
	create(t, f, sandbox.Options{Internet: true}).prints(fetch, "hello\n")
	if got := create(t, f, sandbox.Options{}).run(fetch); got.Raised != "URLError" {
		t.Errorf("got %+v, want no network by default", got)
	}
}
