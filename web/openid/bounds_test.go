package openid

import (
	"log/slog"
	"net/url"
	"testing"

	"sparkler/classroom"
)

func TestFailedReturnsAreRationedForEachAddress(t *testing.T) {
	c := New(Config{ClientID: "tool"}, new(classroom.Clock), slog.New(slog.DiscardHandler))
	sealed := c.seal.close("flow", flow{State: "state"})
	// With no code, the provider is not asked.
	throttled := func(address string) bool {
		_, _, err := c.Finish(t.Context(), sealed, url.Values{"state": {"state"}}, address)
		return classroom.CodeOf(err) == classroom.Throttled
	}
	failed := 0
	for failed < 1200 && !throttled("a network") {
		failed++
	}
	if failed < 600 || failed == 1200 || throttled("another") {
		t.Errorf("got %d returns, want a burst of 600 and other addresses unaffected", failed)
	}
}
