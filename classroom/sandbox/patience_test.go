package sandbox

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAReaderIsAwaitedForHalfAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, abandoned := time.Now(), make(chan time.Duration)
		new(output).awaitReader(func() { abandoned <- time.Since(began) })
		if got := <-abandoned; got != 30*time.Second {
			t.Errorf("got a wait of %v, want 30 seconds", got)
		}
	})
}
