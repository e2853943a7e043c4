package guest

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm/wire"
)

// startWarm serves start with the standby that it names, and returns when the
// process is over. If it reports false, nothing of the command has run.
func (a *agent) startWarm(stream *wire.Stream, start *wire.Start) bool {
	b := a.claim(stream, start)
	if b == nil {
		return false
	}
	w := &b.waiting
	if b.Forks {
		w = &waiting{slot: a.takeSlot(start.Last)}
	}
	defer w.end()
	p := &process{start: start, stream: stream, slot: w.slot, ended: make(chan struct{}), exit: wire.Exit{Warm: true}}
	if err := a.adopt(p, b, w); err != nil {
		b.noteOverdue(err)
		return false
	}
	a.attend(p)
	return true
}

// adopt makes w, which is b itself or is to be its child, into p.
func (a *agent) adopt(p *process, b *standby, w *waiting) error {
	var files []*os.File
	err := w.slot.do(func() (err error) {
		if w.slot.group != nil && !b.Forks && w.slot.group.Memory() > p.start.Limits.Memory {
			return errors.New("the standby is past the limit")
		}
		if err = w.slot.furnish(p.start, a.folders[wire.WorkDir]); err == nil && b.Forks {
			files, err = w.open(b.Terminal, false)
		}
		return err
	})
	if p.meter.began = time.Now(); err == nil && b.Forks {
		err = b.forkInto(w, files)
	} else if err == nil {
		err = p.forgiveStart()
	}
	if closeFiles(files...); err == nil {
		err = w.release(p.start)
	}
	if err == nil {
		p.pid, p.streams, w.pid = w.pid, w.streams, 0
	}
	return err
}

// missesParent reports whether start is a test that would have been forked, had the host been less busy.
func (a *agent) missesParent(start *wire.Start) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	b := a.standbys[start.Warm]
	return start.Isolated && b != nil && b.Forks && b.overdue.Load()
}

// claim returns the standby that can serve start, or nil. Unless it is a parent, it is then the caller's.
func (a *agent) claim(stream *wire.Stream, start *wire.Start) *standby {
	a.mu.Lock()
	b := a.standbys[start.Warm]
	a.mu.Unlock()
	if b == nil || len(start.Message) > wire.MaxMessage || b.Stack != max(start.Limits.Stack, 0) ||
		b.Terminal != (start.Terminal != nil) || !b.Forks && b.Isolated != start.Isolated {
		return nil
	}
	if b.Await {
		select {
		case <-b.ready:
		case <-stream.Done():
		}
	}
	select {
	case <-b.ready:
	default:
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if b.err != nil || a.standbys[start.Warm] != b {
		return nil
	}
	if !b.Forks {
		delete(a.standbys, start.Warm)
	}
	return b
}

// forgiveStart leaves the CPU time used so far out of the process's count.
func (p *process) forgiveStart() error {
	if p.slot.group == nil {
		piped := process{start: &wire.Start{Limits: p.start.Limits}, slot: p.slot}
		p.meter.sample(piped.look(), p.start.Limits)
	}
	return p.renew()
}

// release hands the process its message, and returns when it has accepted.
func (w *waiting) release(start *wire.Start) error {
	err := w.streams.adjust(start)
	for _, limit := range w.slot.floodLimits(start.Limits) {
		err = errors.Join(err, unix.Prlimit(w.pid, limit.resource, &limit.value, nil))
	}
	if err != nil {
		return err
	}
	// A user with very many pipes gets small ones.
	_ = w.message.SetWriteDeadline(time.Now().Add(answerTime)) // the write fails too
	if _, err := w.message.Write(start.Message); err != nil {
		return err
	}
	_ = w.message.Close()
	return w.hear(make([]byte, 1), answerTime)
}
