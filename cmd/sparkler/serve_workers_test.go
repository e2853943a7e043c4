package main

import (
	"net/netip"
	"testing"
)

func TestWorkersAreToldAnAddressThatTheyCanDial(t *testing.T) {
	six, four := netip.MustParseAddr("2001:db8::1"), netip.MustParseAddr("192.0.2.1")
	for _, c := range []struct {
		listening  string
		interfaces []netip.Addr
		want       string
	}{
		{"code.example.edu:4222", []netip.Addr{four}, "code.example.edu:4222"},
		{":4222", []netip.Addr{six, four}, "192.0.2.1:4222"},
		{"[::]:4222", []netip.Addr{six}, "[2001:db8::1]:4222"},
		{"0.0.0.0:4222", nil, "127.0.0.1:4222"},
	} {
		if got := joinAddress(c.listening, c.interfaces); got != c.want {
			t.Errorf("%s: got %s, want %s", c.listening, got, c.want)
		}
	}
}
