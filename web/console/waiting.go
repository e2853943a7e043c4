package console

import (
	"context"
	"sync"
	"time"
)

// placeEvery is how often a process that waits for a sandbox looks at its place.
const placeEvery = 400 * time.Millisecond

// tellPlace sends the viewer's place in the line whenever that changes, and 0
// on leaving it. Nothing is sent once stop has returned.
func (v *viewer) tellPlace(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	var telling sync.WaitGroup
	telling.Go(func() {
		for told := 0; ; {
			place := 0
			select {
			case <-ctx.Done():
			case <-time.After(placeEvery):
				place = v.pool.Place(v.who.Workplace())
			}
			if place != told {
				_ = v.socket.Send(map[string]any{"type": "waiting", "place": place})
			}
			if told = place; place == 0 {
				return
			}
		}
	})
	return func() {
		cancel()
		telling.Wait()
	}
}
