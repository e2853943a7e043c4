package fleet

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/nats-io/nats.go"

	"sparkler/vmm/pool"
)

const (
	// MaxWorkers is the most that a server lists and uses.
	MaxWorkers = 500
	// forgetAfter is how long a worker that has gone stays in the list.
	forgetAfter = time.Hour
	// maxReason is how many characters are kept of anything that a worker says of itself.
	maxReason     = 500
	maxWeaknesses = 10
)

var namePattern = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$`)

// ErrUnknownWorker means that no running worker has the name.
var ErrUnknownWorker = errors.New("no worker of that name is running")

// State is what a worker is doing, as the server sees it.
type State string

// Only a Ready worker gets new work.
const (
	Ready    State = "ready"
	Draining State = "draining"
	// Refused differs from the server, and Faulty cannot run programs.
	Refused State = "refused"
	Faulty  State = "faulty"
	// Stopped took its leave, and Lost went silent.
	Stopped State = "stopped"
	Lost    State = "lost"
)

// Running reports whether the worker is still heard from.
func (s State) Running() bool { return s != Stopped && s != Lost }

// Status describes a worker to the operator.
type Status struct {
	Name  string
	State State
	// Reason says why it is Refused or Faulty.
	Reason string
	// Weaknesses say how its isolation is weaker than usual.
	Weaknesses []string
	Load
	// Seen is when it last reported.
	Seen time.Time
}

type member struct {
	Status
	id    string
	drain bool
	// missed counts the roll calls since its last report.
	missed int
}

// hear answers a worker's report.
func (f *Fleet) hear(message *nats.Msg) {
	var r report
	if json.Unmarshal(message.Data, &r) != nil || !namePattern.MatchString(r.ID) || !namePattern.MatchString(r.Name) {
		return
	}
	text, _ := json.Marshal(f.note(r))
	_ = message.Respond(text) // it reports again in a moment
}

func (f *Fleet) note(r report) answer {
	a := answer{Objection: f.config.Facts.objection(r.Facts), Patience: f.config.Patience}
	f.mu.Lock()
	defer f.mu.Unlock()
	m := f.members[r.ID]
	if m == nil {
		if len(f.members) >= MaxWorkers && !f.forgetOne() {
			a.Objection = fmt.Sprintf("the server has %d workers, which is the limit", MaxWorkers)
			return a
		}
		m = &member{id: r.ID}
		f.members[r.ID] = m
	}
	m.Name, m.Load, m.Seen, m.missed = r.Name, r.plausible(), time.Now(), 0
	m.Weaknesses = nil
	for _, weakness := range r.Weaknesses[:min(len(r.Weaknesses), maxWeaknesses)] {
		m.Weaknesses = append(m.Weaknesses, oneLine(weakness, maxReason))
	}
	switch a.Drain = m.drain; {
	case r.Stopped:
		f.setState(m, Stopped, "")
	case a.Objection != "":
		f.setState(m, Refused, a.Objection)
	case r.Draining || m.drain:
		f.setState(m, Draining, "")
	case r.Fault != "":
		f.setState(m, Faulty, oneLine(r.Fault, maxReason))
	default:
		f.setState(m, Ready, "")
		f.lastReady = m.Seen
	}
	return a
}

// forgetOne drops the worker that has been gone for longest, if any has gone.
func (f *Fleet) forgetOne() bool {
	var oldest *member
	for _, m := range f.members {
		if !m.State.Running() && (oldest == nil || m.Seen.Before(oldest.Seen)) {
			oldest = m
		}
	}
	if oldest != nil {
		delete(f.members, oldest.id)
	}
	return oldest != nil
}

func (f *Fleet) setState(m *member, state State, reason string) {
	if m.State == state && m.Reason == reason {
		return
	}
	m.State, m.Reason = state, reason
	switch state {
	case Refused, Faulty:
		f.config.Log.Warn("a worker gets no work", "worker", m.Name, "reason", reason)
	case Lost:
		f.config.Log.Warn("a worker is lost", "worker", m.Name)
	default:
		f.config.Log.Info("a worker is "+string(state), "worker", m.Name)
	}
	if !state.Running() {
		m.Load, m.Weaknesses = Load{}, nil
	}
}

// callRoll is called ten times in a span of patience.
func (f *Fleet) callRoll() {
	f.mu.Lock()
	defer f.mu.Unlock()
	latest := map[string]time.Time{}
	for _, m := range f.members {
		if m.missed++; m.missed > 10 && m.State.Running() {
			f.setState(m, Lost, "")
		}
		if m.Seen.After(latest[m.Name]) {
			latest[m.Name] = m.Seen
		}
	}
	for id, m := range f.members {
		if !m.State.Running() && (m.Seen.Before(latest[m.Name]) || time.Since(m.Seen) > forgetAfter) {
			delete(f.members, id)
		}
	}
}

// AnyReady reports whether some worker would get work now.
func (f *Fleet) AnyReady() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		if m.State == Ready {
			return f.config.Bus.IsConnected()
		}
	}
	return false
}

// worthWaiting reports whether work should wait for a worker, as there is no
// standby and one may be back in a moment, after a restart of its own or of NATS.
func (f *Fleet) worthWaiting() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.config.Standby == nil && time.Since(f.lastReady) < 2*f.config.Patience
}

// leastBusy orders the ready workers. Those that are late to report or short of memory come last.
func (f *Fleet) leastBusy() (ready []member) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, m := range f.members {
		if m.State == Ready && f.config.Bus.IsConnected() {
			ready = append(ready, *m)
		}
	}
	load := func(m member) float64 {
		share := float64(m.Sandboxes+m.Jobs) / float64(max(m.Slots, 1))
		if m.missed > 3 || m.Memory > m.Budget/10*9 {
			share += 1e6
		}
		return share
	}
	slices.SortFunc(ready, func(a, b member) int { return cmp.Or(cmp.Compare(load(a), load(b)), cmp.Compare(a.Name, b.Name)) })
	if len(ready) > 0 {
		// Until its next report, or a class that starts at once would all go to one.
		f.members[ready[0].id].Sandboxes++
	}
	return ready
}

// Workers lists the workers by name.
func (f *Fleet) Workers() []Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	list := make([]Status, 0, len(f.members))
	for _, m := range f.members {
		list = append(list, m.Status)
	}
	slices.SortFunc(list, func(a, b Status) int { return cmp.Or(cmp.Compare(a.Name, b.Name), b.Seen.Compare(a.Seen)) })
	return list
}

// HasStandby reports whether the server runs code while no worker can.
func (f *Fleet) HasStandby() bool { return f.config.Standby != nil }

// StandbyStats describes the server's own sandboxes, if it has any.
func (f *Fleet) StandbyStats() pool.Stats {
	if f.config.Standby == nil {
		return pool.Stats{}
	}
	return f.config.Standby.Pool.Stats()
}

// Budget is the memory for sandboxes on the workers that have any, or else on the
// standby. With neither it is unbounded, so that the lack of a worker is what is reported.
func (f *Fleet) Budget() (bytes int64) {
	for _, w := range f.Workers() {
		if w.State == Ready || w.State == Draining {
			bytes += w.Budget
		}
	}
	return cmp.Or(bytes, f.StandbyStats().Budget, math.MaxInt64)
}

// Drain has every worker of that name finish what it has, and then stop.
func (f *Fleet) Drain(name string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	err := ErrUnknownWorker
	for _, m := range f.members {
		if m.Name == name && m.State.Running() {
			m.drain, err = true, nil
			f.setState(m, Draining, "")
		}
	}
	return err
}
