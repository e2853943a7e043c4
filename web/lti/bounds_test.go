package lti

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/lti"
)

// slowPlatform answers in memory after its delay, always with one more page.
type slowPlatform time.Duration

const slowAddress = "https://lms.test"

func (delay slowPlatform) RoundTrip(r *http.Request) (*http.Response, error) {
	select {
	case <-time.After(time.Duration(delay)):
		header := http.Header{"Link": {"<" + slowAddress + `>; rel="next"`}}
		return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader("{}"))}, nil
	case <-r.Context().Done():
		return nil, r.Context().Err()
	}
}

func TestASlowCallAndASlowRosterAreGivenUp(t *testing.T) {
	for _, c := range []struct {
		delay, after time.Duration
		says         string
	}{
		{21 * time.Second, 20 * time.Second, "cannot be reached"},
		{time.Second, 5*time.Minute + time.Second, "took over 5 minutes"},
	} {
		synctest.Test(t, func(t *testing.T) {
			p, began := lti.Platform{TokenURL: slowAddress}, time.Now()
			tool := &Tool{clock: new(classroom.Clock), client: newClient(), tokens: map[grant]accessToken{
				{url: slowAddress, scope: scopeRoster}: {"token", began.Add(time.Hour)},
			}}
			tool.client.Transport = slowPlatform(c.delay)
			_, err := tool.roster(t.Context(), p, slowAddress)
			if took := time.Since(began); err == nil || !strings.Contains(err.Error(), c.says) || took != c.after {
				t.Errorf("got %v after %v, want %q after %v", err, took, c.says, c.after)
			}
		})
	}
}
