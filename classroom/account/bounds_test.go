package account

import (
	"strings"
	"testing"

	"sparkler/classroom/db/dbtest"
)

func TestAnAddressRunsOutOfGuessesBeforeAnyIsHashed(t *testing.T) {
	r := New(dbtest.Open(t))
	// Half a minute's worth more, which come back while the test runs.
	r.byAddress.Charge("a network", 1000+150)
	for address, refused := range map[string]bool{"a network": true, "another": false} {
		_, err := r.SignIn(t.Context(), Credentials{Name: "Nobody", Password: "a guess", Address: address})
		if err == nil || strings.Contains(err.Error(), "attempts from this network") != refused {
			t.Errorf("from %s: got %v, want it throttled: %v", address, err, refused)
		}
	}
}
