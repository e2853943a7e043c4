package door

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/classroom"
	"sparkler/classroom/account"
)

func TestASocketWhoseKeyIsRevokedEndsAtItsNextCheck(t *testing.T) {
	revoked := func(context.Context) (account.Key, error) {
		return account.Key{}, classroom.Errorf(classroom.Unauthenticated, "The key is revoked.")
	}
	synctest.Test(t, func(t *testing.T) {
		// The first check comes at a random time.
		for range 100 {
			s, began := &Socket{ctx: t.Context(), visit: &visit{door: &Door{stopping: t.Context()}, findKey: revoked}}, time.Now()
			if code, _ := s.keepAlive(); code != websocket.ClosePolicyViolation || time.Since(began) > 20*time.Second {
				t.Fatalf("got the code %d after %v, want it closed within 20 seconds", code, time.Since(began))
			}
		}
	})
}
