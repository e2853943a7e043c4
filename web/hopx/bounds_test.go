package hopx

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/labstack/echo/v4"

	"sparkler/classroom/sandbox"
)

func TestAFifthLargeBodyWaitsAndASmallOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var entered atomic.Int32
		end := make(chan struct{})
		defer close(end)
		handler := server{large: make(chan struct{}, maxLargeBodies)}.inTurn(func(echo.Context, *sandbox.Sandbox) error {
			entered.Add(1)
			<-end
			return nil
		})
		const large, unknown = 1<<20 + 1, -1
		for i, c := range []struct{ size, want int32 }{{large, 1}, {large, 2}, {large, 3}, {large, 4}, {large, 4}, {unknown, 4}, {large - 1, 5}} {
			request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil)
			request.ContentLength = int64(c.size)
			go func() { _ = handler(echo.New().NewContext(request, httptest.NewRecorder()), nil) }()
			if synctest.Wait(); entered.Load() != c.want {
				t.Errorf("body %d: got %d being read, want %d", i+1, entered.Load(), c.want)
			}
		}
	})
}
