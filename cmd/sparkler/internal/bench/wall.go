package bench

import (
	"context"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// These are as in static/src/live/channel.ts.
const (
	confirmEvery = 4
	probeEvery   = 20 * time.Second
)

// The viewer has shownTiles in its page, and scrolls by scrollStep at each
// scrollEvery. The first leavingTiles have gone off the top of the screen.
const (
	shownTiles, leavingTiles, scrollStep = 48, 16, 8
	scrollEvery                          = 500 * time.Millisecond
)

// update is as much of a live socket's message as is measured.
type update struct {
	Type  string
	N     int64
	Parts struct {
		Tiles map[int64]*struct{ Version int64 }
	}
}

// follow reads a live socket until it ends, and confirms as a page does. Unless
// they are nil, begin gets a function that makes requests, and hear the updates.
func follow(socket *websocket.Conn, begin func(tell func(map[string]any)), hear func(update)) {
	var mu sync.Mutex
	var seen, requests int64
	tell := func(request map[string]any) {
		mu.Lock()
		defer mu.Unlock()
		requests++
		request["id"] = requests
		if request["type"] == "seen" {
			request["n"] = seen
		}
		_ = socket.WriteJSON(request) // Reading finds out too.
	}
	ctx, stop := context.WithCancel(context.Background())
	var probing sync.WaitGroup
	defer probing.Wait()
	defer stop()
	probing.Go(func() {
		for sleep(ctx, probeEvery) {
			tell(map[string]any{"type": "seen"})
		}
	})
	if begin != nil {
		begin(tell)
	}
	for {
		var u update
		if receive(socket, &u) != nil {
			return
		}
		if u.Type != "state" {
			continue
		}
		if hear != nil {
			hear(u)
		}
		mu.Lock()
		if seen = u.N; seen%confirmEvery == 0 {
			_ = socket.WriteJSON(map[string]any{"type": "seen", "n": seen})
		}
		mu.Unlock()
	}
}

// viewer is a teacher who scrolls through the wall, and times each key that is
// pressed by a student on screen until the student's tile has it.
type viewer struct {
	students []*student
	start    time.Time

	mu     sync.Mutex
	tell   func(map[string]any)
	shown  []int64
	awaits map[int64]*awaited
	delays []time.Duration
}

// awaited is the keys of a student that the wall has yet to show: those from next, and before end.
type awaited struct {
	*student
	next, end int
}

func (v *viewer) use(socket *websocket.Conn) {
	follow(socket, func(tell func(map[string]any)) {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.tell = tell
		tell(map[string]any{"type": "show", "students": v.shown})
	}, v.hear)
}

func (v *viewer) hear(u update) {
	v.mu.Lock()
	defer v.mu.Unlock()
	for id, tile := range u.Parts.Tiles {
		if a := v.awaits[id]; a != nil && tile != nil {
			v.settle(a, int(tile.Version-a.editor.opened.Version))
		}
	}
}

// settle stops the clocks of a student's first keys.
func (v *viewer) settle(a *awaited, keys int) {
	for now := time.Since(v.start); a.next < min(keys, a.end); a.next++ {
		v.delays = append(v.delays, now-a.script.at[a.next])
	}
}

// scroll moves through the class, and round again, until ctx ends.
func (v *viewer) scroll(ctx context.Context) {
	for first := scrollStep; len(v.students) > shownTiles+scrollStep && sleep(ctx, scrollEvery); first += scrollStep {
		v.show(first)
	}
}

func (v *viewer) show(first int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	now, before, count := time.Since(v.start), v.awaits, shownTiles
	scrolls := len(v.students) > shownTiles+scrollStep
	if !scrolls {
		count = len(v.students)
	}
	v.awaits, v.shown = map[int64]*awaited{}, nil
	for i := range count {
		s := v.students[(first+i)%len(v.students)]
		a := before[s.id]
		if delete(before, s.id); a == nil {
			a = &awaited{s, s.script.pressedBy(now), len(s.script.keys)}
		}
		if scrolls && i < leavingTiles {
			a.end = min(a.end, s.script.pressedBy(now))
		}
		v.awaits[s.id], v.shown = a, append(v.shown, s.id)
	}
	// A key that never showed counts with its wait so far, which is a second or more.
	for _, a := range before {
		v.settle(a, a.end)
	}
	if v.tell != nil {
		v.tell(map[string]any{"type": "show", "students": v.shown})
	}
}

// finish waits for the last keys until ctx ends, and returns all the delays.
func (v *viewer) finish(ctx context.Context) []time.Duration {
	for waiting := true; waiting && sleep(ctx, 50*time.Millisecond); {
		v.mu.Lock()
		waiting = false
		for _, a := range v.awaits {
			waiting = waiting || a.next < a.end
		}
		v.mu.Unlock()
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, a := range v.awaits {
		v.settle(a, a.end)
	}
	return v.delays
}
