package guest

import (
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/cgroup"
	"sparkler/vmm/wire"
)

const (
	// A process's limits are checked every watchEvery, or up to watchRarely where a cgroup holds its memory and threads.
	watchEvery, watchRarely = 20 * time.Millisecond, 100 * time.Millisecond
	// One that waits for a person is looked at less often still, since a class has many of those.
	watchWaiting, watchAbandoned = 100 * time.Millisecond, 500 * time.Millisecond
	// watchPerThread keeps the looks, which read files of each thread, to about 1% of a core.
	watchPerThread = 6 * time.Millisecond
)

// meter is what a process has used since its limits began.
type meter struct {
	began   time.Time
	baseCPU time.Duration
	asleep  time.Duration // neither able to run nor waiting for a person
	active  time.Duration // by the clock, but for the waits for a person
	// dozing is asleep by the scheduler's count instead of by samples. It misses
	// brief threads, but a program cannot fool it by waking at each sample.
	dozing  time.Duration
	busy    map[string]time.Duration
	sampled cgroup.Usage // stands in where there is no cgroup
	ownCPU  map[int]time.Duration
	seenCPU time.Duration
	// idle is the present wait for Typed input, which began when idleFrom bytes had been printed.
	idle     time.Duration
	idleFrom int64
}

// watch enforces the limits that the kernel does not, and ends the whole
// process when the kernel has enforced one on a part of it.
func (p *process) watch() {
	every := p.lookEvery(view{}, 0)
	pause := every
	timer := time.NewTimer(pause)
	defer timer.Stop()
	for last := time.Now(); ; timer.Reset(pause) {
		select {
		case <-p.ended:
			return
		case <-p.stream.Done():
			p.stop("")
			return
		case <-timer.C:
		}
		view, elapsed := p.look(), time.Since(last)
		last = last.Add(elapsed)
		waiting := p.start.Input == wire.Typed && view.reading && !view.running
		p.mu.Lock()
		if !waiting {
			p.meter.active += elapsed
			p.meter.rest(view, min(elapsed, 2*every)) // more means that the agent itself had to wait
		}
		if p.meter.idle += min(elapsed, 2*pause); !waiting || p.printed != p.meter.idleFrom {
			p.meter.idle, p.meter.idleFrom = 0, p.printed
		}
		limit, overtime := p.check(view)
		every = p.lookEvery(view, p.meter.active)
		idle := p.meter.idle
		p.mu.Unlock()
		if limit != "" {
			p.stop(limit)
		}
		if overtime && p.sending.TryLock() {
			_ = wire.WriteMessage(p.stream, wire.EventOvertime, nil)
			p.sending.Unlock()
		}
		if pause = every; waiting {
			pause = max(every, vmm.Scale(watchWaiting))
			if p.slot.group != nil {
				pause = max(pause, min(idle/10, vmm.Scale(watchAbandoned)))
			}
		}
	}
}

// lookEvery returns the time between looks at a process that has been active for so long. Were it
// fixed, the looks at many processes would take the very CPU time for which those are waiting.
func (p *process) lookEvery(last view, active time.Duration) time.Duration {
	// On an emulated CPU, looking at the usual pace would leave the program no time.
	least := vmm.Scale(watchEvery)
	switch {
	case p.slot.group == nil:
		return least
	case p.start.Limits.Wall >= 24*time.Hour:
		return time.Second // its time hardly matters, and the kernel holds its other limits
	}
	return min(max(least, active/10, time.Duration(len(last.busy))*vmm.Scale(watchPerThread)), vmm.Scale(watchRarely))
}

// rest counts how much of the time since the last look was spent asleep.
func (m *meter) rest(view view, elapsed time.Duration) {
	if !view.running {
		m.asleep += elapsed
	}
	var busiest time.Duration
	for thread, busy := range view.busy {
		busiest = max(busiest, busy-m.busy[thread])
	}
	if m.busy = view.busy; len(view.busy) > 0 {
		m.dozing += elapsed - busiest
	}
}

// check returns the limit that the process has reached, if any.
func (p *process) check(view view) (limit wire.Limit, overtime bool) {
	limits := p.start.Limits
	if p.slot.group == nil {
		p.meter.sample(view, limits)
	}
	usage, _ := p.usage() // settle reports a cgroup that cannot be read
	cpu := usage.CPU - p.meter.baseCPU
	p.exit.Memory = max(p.exit.Memory, usage.Memory)
	switch {
	case usage.Killed:
		return wire.MemoryLimit, false
	case usage.ForkRefused && !p.start.Limits.RefuseForks:
		return wire.ProcessLimit, false
	case cpu > limits.CPU && !p.start.HostClock:
		return wire.CPULimit, false
	case p.meter.asleep+min(cpu, limits.CPU) > limits.Wall, p.meter.dozing > 3*limits.Wall, limits.Idle > 0 && p.meter.idle > limits.Idle:
		return wire.WallLimit, false
	case p.meter.active > limits.Patience() && p.exit.Limit == "":
		p.exit.Starved = true
		return wire.WallLimit, false
	}
	return "", cpu > limits.CPU
}

func (p *process) usage() (cgroup.Usage, error) {
	if p.slot.group == nil {
		return p.meter.sampled, nil
	}
	return p.slot.group.Usage()
}

// sample does a cgroup's counting from a look at /proc. CPU time is counted two
// ways, because a parent's total misses orphans and a look misses brief children.
func (m *meter) sample(view view, limits wire.Limits) {
	var threads int
	var withChildren time.Duration
	ownCPU := map[int]time.Duration{}
	for _, member := range view.members {
		threads += member.threads
		withChildren += member.cpu + member.childrenCPU
		m.seenCPU += max(member.cpu-m.ownCPU[member.pid], 0)
		ownCPU[member.pid] = member.cpu
	}
	m.ownCPU = ownCPU
	m.record(max(m.seenCPU, withChildren), view.memory(), limits)
	m.sampled.ForkRefused = m.sampled.ForkRefused || threads > limits.Processes
}

func (m *meter) record(cpu time.Duration, memory int64, limits wire.Limits) {
	m.sampled.CPU, m.sampled.Memory = max(m.sampled.CPU, cpu), max(m.sampled.Memory, memory)
	m.sampled.Killed = m.sampled.Memory > limits.Memory
	m.sampled.AtLimit = m.sampled.Killed
}

// renew starts the time limits afresh. The caller holds p.mu.
func (p *process) renew() error {
	usage, err := p.usage()
	p.meter.baseCPU, p.meter.asleep, p.meter.dozing, p.meter.active = usage.CPU, 0, 0, 0
	return err
}

// settle returns the exit of a process that is gone.
func (p *process) settle(status unix.WaitStatus, reaped unix.Rusage) (wire.Exit, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.meter.record(time.Duration(reaped.Utime.Nano()+reaped.Stime.Nano()), reaped.Maxrss<<10, p.start.Limits)
	usage, err := p.usage()
	exit := p.exit
	exit.CPU, exit.Memory = usage.CPU-p.meter.baseCPU, max(exit.Memory, usage.Memory)
	if exit.Code = status.ExitStatus(); status.Signaled() {
		exit.Signal = int(status.Signal())
		exit.Code = 128 + exit.Signal
	}
	switch {
	case usage.Killed && !usage.AtLimit:
		exit.Limit, exit.Starved = wire.MemoryLimit, true
	case exit.Limit != "":
	case usage.Killed:
		exit.Limit = wire.MemoryLimit
	case usage.ForkRefused && !p.start.Limits.RefuseForks:
		exit.Limit = wire.ProcessLimit
	case exit.CPU > p.start.Limits.CPU && !p.start.HostClock:
		exit.Limit = wire.CPULimit
	}
	return exit, err
}
