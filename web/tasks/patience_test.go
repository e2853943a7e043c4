package tasks

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
)

func TestARequestWaitsHalfAMinuteOrUpToAWholeOne(t *testing.T) {
	for query, want := range map[string]time.Duration{"": 30 * time.Second, "?wait=60": time.Minute, "?wait=61": 0} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/"+query, nil)
		if got, err := patience(echo.New().NewContext(request, nil)); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %v and %v, want %v", query, got, err, want)
		}
	}
}
