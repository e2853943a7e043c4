package assignment_test

import (
	"net/netip"
	"testing"

	"sparkler/classroom/assignment"
)

func TestNetworksAdmitTheirAddressesAlone(t *testing.T) {
	networks, err := assignment.ParseNetworks("10.1.2.9/24,10.1.3.10 – 10.1.3.60\n192.0.2.7; 2001:db8::/64")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"10.1.2.0": true, "10.1.2.255": true, "::ffff:10.1.2.3": true, "10.1.3.10": true, "10.1.3.60": true, "192.0.2.7": true, "2001:db8::1%eth0": true,
		"10.1.1.255": false, "10.1.3.9": false, "10.1.3.61": false, "192.0.2.8": false, "2001:db8:0:1::1": false, "::": false, "unknown": false,
	} {
		parsed, _ := netip.ParseAddr(address)
		if got := networks.Admit(parsed); got != want {
			t.Errorf("%s: got %v, want %v", address, got, want)
		}
	}
	for _, text := range []string{"10.1.2", "10.1.2.*", "10.1.2.0/33", "10.1.2.9-10.1.2.1", "10.1.2.1-::1", "10.1.2.1-", "-"} {
		if _, err := assignment.ParseNetworks(text); err == nil {
			t.Errorf("%q was taken, want it refused", text)
		}
	}
}
