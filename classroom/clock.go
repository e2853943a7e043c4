package classroom

import (
	"sync/atomic"
	"time"
)

// Clock tells the time. The zero value follows the system's clock; once set, it
// keeps running from there. It is safe for concurrent use.
type Clock struct {
	offset atomic.Int64
}

// Now returns the current time.
func (c *Clock) Now() time.Time { return time.Now().Add(time.Duration(c.offset.Load())) }

// Set moves the clock to t.
func (c *Clock) Set(t time.Time) { c.offset.Store(int64(time.Until(t))) }

// Advance moves the clock forward by d.
func (c *Clock) Advance(d time.Duration) { c.offset.Add(int64(d)) }
