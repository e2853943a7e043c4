package main

import (
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"
)

// These only ask the rules and the guard. Nothing is dialled.
func TestNetworkFlagsOpenWhatTheyNameAndNoMore(t *testing.T) {
	t.Parallel()
	if proxy, err := (networkFlags{SandboxTraffic: 1}).openProxy(); err != nil || proxy.Enabled() {
		t.Errorf("got %+v, %v without flags, want no way out", proxy, err)
	}
	proxy, err := networkFlags{[]string{"GET data.test"}, 2, trustFlag{[]string{"[::ffff:10.0.0.5]:8080"}}}.openProxy()
	if err != nil || proxy.Bytes != 2<<20 {
		t.Fatalf("got %+v, %v, want 2 MB of traffic", proxy, err)
	}
	for method, want := range map[string]bool{"GET": true, "POST": false} {
		if err := proxy.Rules.Check(httptest.NewRequest(method, "http://data.test/", nil)); want != (err == nil) {
			t.Errorf("got %v for %s, want it allowed: %v", err, method, want)
		}
	}
	for address, want := range map[string]bool{"10.0.0.5:8080": true, "10.0.0.5:80": false, "10.0.0.6:8080": false, "169.254.1.1:8080": false} {
		if err := proxy.Guard.Check(netip.MustParseAddrPort(address)); want != (err == nil) {
			t.Errorf("got %v for %s, want it to pass: %v", err, address, want)
		}
	}
	for _, bad := range []struct {
		flag string
		networkFlags
	}{
		{"--sandbox-allow", networkFlags{[]string{"https://data.test"}, 1, trustFlag{}}},
		{"--sandbox-traffic", networkFlags{}},
		{"--trust-address", networkFlags{nil, 1, trustFlag{[]string{"10.0.0.5"}}}},
		{"--trust-address", networkFlags{nil, 1, trustFlag{[]string{"data.test:80"}}}},
	} {
		if _, err := bad.openProxy(); err == nil || !strings.Contains(err.Error(), bad.flag) {
			t.Errorf("got %v for %+v, want an error that names %s", err, bad.networkFlags, bad.flag)
		}
	}
}
