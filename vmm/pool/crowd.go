package pool

import (
	"maps"
	"time"
)

// A standby that rehearses costs more CPU than the Run that it speeds up. Past
// crowdPerCore sessions that have run within crowdWindow, a class cannot afford that.
const (
	crowdWindow  = 10 * time.Second
	crowdPerCore = 2
)

// crowd holds when each session last ran, if that was lately and in a language that rehearses.
type crowd map[*Lease]time.Time

func (c crowd) tooLarge(now time.Time, cores int) bool {
	maps.DeleteFunc(c, func(_ *Lease, ran time.Time) bool { return now.Sub(ran) > crowdWindow })
	return len(c) > crowdPerCore*cores
}

func (p *Pool) crowded() bool { return p.crowd.tooLarge(p.config.Now(), p.config.Cores) }
