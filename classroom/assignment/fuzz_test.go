package assignment_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment"
)

// FuzzNetworks holds that a list admits the first address of each of its entries, and never an unknown sender.
func FuzzNetworks(f *testing.F) {
	f.Add("10.1.2.0/24, 10.1.3.10 – 10.1.3.60; 2001:db8::7 ::ffff:10.0.0.1")
	f.Fuzz(func(t *testing.T, text string) {
		networks, err := assignment.ParseNetworks(text)
		if err != nil && classroom.CodeOf(err) != classroom.Invalid || len(networks) > 0 && networks.Admit(netip.Addr{}) {
			t.Fatalf("got %v and %v, want a refusal or a list that is closed to an unknown sender", networks, err)
		}
		for word := range strings.SplitSeq(text, ",") {
			first, _, _ := strings.Cut(word, "/")
			if address, bad := netip.ParseAddr(first); bad == nil && !networks.Admit(address) {
				t.Errorf("got %s shut out by %q", address, text)
			}
		}
	})
}

// FuzzDates holds that a time which is taken shows on the wall as it was typed.
func FuzzDates(f *testing.F) {
	zone, err := time.LoadLocation("Australia/Lord_Howe")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{"2026-04-05 01:45", "2026-10-04T02:15", " 2199-12-31T23:59:00"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, _, err := assignment.ParseDates(text, text, "", zone)
		if err != nil || d.Due.IsZero() {
			return
		}
		for _, got := range []time.Time{d.Opens.In(zone), d.Due.In(zone)} {
			if !strings.Contains(text, got.Format(time.DateOnly)) || !strings.Contains(text, strings.TrimPrefix(got.Format("15:04"), "0")) || d.Due.Before(d.Opens) {
				t.Errorf("got %v", d)
			}
		}
	})
}
