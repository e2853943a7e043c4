// Package throttle limits how often something happens, apart for each key. It
// keeps its counts in memory, and leaves the choice of keys and rates to others.
package throttle

import (
	"maps"
	"math"
	"strconv"
	"sync"
	"time"

	"sparkler/classroom"
)

// minSweep is the number of keys below which rested ones are not worth removing.
const minSweep = 1024

// Throttle allows each key a burst of turns, and gives them back one by one.
type Throttle struct {
	clock *classroom.Clock
	burst int
	every time.Duration
	what  string

	mu      sync.Mutex
	rested  map[string]time.Time // when each key has all its turns again
	sweepAt int
}

// New returns a Throttle that allows burst turns at once and then one per
// interval. What is the plural noun that its refusals use, such as "runs".
func New(clock *classroom.Clock, what string, burst int, every time.Duration) *Throttle {
	return &Throttle{clock: clock, burst: burst, every: every, what: what, rested: map[string]time.Time{}, sweepAt: minSweep}
}

// Take uses one of key's turns, or returns a Throttled error that says how long to wait.
func (t *Throttle) Take(key string) error {
	now := t.clock.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.rested) >= t.sweepAt {
		maps.DeleteFunc(t.rested, func(_ string, at time.Time) bool { return at.Before(now) })
		t.sweepAt = max(minSweep, 2*len(t.rested))
	}
	owed := max(t.rested[key].Sub(now), 0) + t.every
	if wait := owed - time.Duration(t.burst)*t.every; wait > 0 {
		return &classroom.Error{
			Code:       classroom.Throttled,
			Message:    "Too many " + t.what + ". Try again in " + seconds(wait) + ".",
			RetryAfter: wait,
		}
	}
	t.rested[key] = now.Add(owed)
	return nil
}

// Charge uses turns whose number was not known beforehand. The key may run into
// debt, and Take then refuses until that is paid off.
func (t *Throttle) Charge(key string, turns int) {
	now := t.clock.Now()
	t.mu.Lock()
	defer t.mu.Unlock()
	t.rested[key] = now.Add(max(t.rested[key].Sub(now), 0) + time.Duration(turns)*t.every)
}

// Refund gives back a turn. Taking before a guess is checked and refunding a
// right one keeps guesses that arrive together within the limit.
func (t *Throttle) Refund(key string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if at, ok := t.rested[key]; ok {
		t.rested[key] = at.Add(-t.every)
	}
}

func seconds(d time.Duration) string {
	if n := int(math.Ceil(d.Seconds())); n > 1 {
		return strconv.Itoa(n) + " seconds"
	}
	return "a second"
}
