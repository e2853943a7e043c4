package guest

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"sparkler/vmm"
	"sparkler/vmm/wire"
)

const (
	// readyTime and answerTime together are less than the host waits for a Start.
	readyTime  = 40 * time.Second
	answerTime = 5 * time.Second
	// A standby has these limits until it is given a command's.
	standbyMemory  = 1 << 30
	standbyThreads = 256
)

// standby is a process that was started ahead of need.
type standby struct {
	wire.Standby
	waiting
	ready chan struct{}
	err   error // set before ready closes
	// hello is what a parent said of itself, and forking has it make one child at a time.
	hello   parentHello
	forking sync.Mutex
	// overdue is set once it, or a child, has been given up for answering too late.
	overdue atomic.Bool
}

// waiting is a process in its slot that waits for its message.
type waiting struct {
	slot            *slot
	pid             int
	streams         *streams
	message, answer *os.File
}

func (a *agent) warm(w *wire.Warm) error {
	standbys, err := a.keep(w)
	if err != nil || !w.Await {
		return err
	}
	for _, b := range standbys {
		<-b.ready
		err = errors.Join(err, b.err)
	}
	return err
}

// keep starts and ends standbys as w asks, and returns all that there are.
func (a *agent) keep(w *wire.Warm) ([]*standby, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for name, b := range a.standbys {
		if w.Only && w.Standbys[name] == nil {
			delete(a.standbys, name)
			go b.dismiss()
		}
	}
	for name, text := range w.Standbys {
		if a.standbys[name] == nil && len(a.standbys) < wire.MaxStandbys {
			b := &standby{ready: make(chan struct{})}
			if err := json.Unmarshal(text, &b.Standby); err != nil || len(b.Args) == 0 {
				return nil, errors.Join(errors.New("a standby needs a program"), err)
			}
			if b.Forks && customRoot {
				continue // a parent holds capabilities, and a template decides what it would run
			} else if b.Forks {
				b.slot = a.newSlot()
				go a.runThread(b.slot, enterAsParent)
			} else {
				b.slot, a.next = a.upcoming(), nil
			}
			a.standbys[name] = b
			go b.start()
		}
	}
	return slices.Collect(maps.Values(a.standbys)), nil
}

// start makes b ready. One that fails stays listed, so that it is not tried for each command.
func (b *standby) start() {
	err := b.slot.do(b.launch)
	if err == nil {
		err = b.awaitReady()
	}
	if err == nil && !b.Forks && len(b.Files) > 0 {
		err = b.slot.do(func() error { return unix.Unmount(wire.BuildDir, unix.MNT_DETACH) })
	}
	if err != nil {
		b.err = fmt.Errorf("warm %s: %w", b.Args[0], err)
		b.noteOverdue(err)
		b.end()
	}
	close(b.ready)
}

func (b *standby) noteOverdue(err error) {
	if errors.Is(err, os.ErrDeadlineExceeded) {
		b.overdue.Store(true)
	}
}

// dismiss ends a standby that is no longer listed.
func (b *standby) dismiss() {
	if <-b.ready; b.err == nil {
		b.forking.Lock()
		defer b.forking.Unlock()
		b.end()
	}
}

// launch runs on the slot's thread.
func (b *standby) launch() (err error) {
	s := b.slot
	if s.group != nil {
		err = s.group.Limit(standbyMemory, standbyThreads)
	}
	if b.Isolated {
		err = errors.Join(err, s.isolate(hostFiles))
	}
	if err := errors.Join(err, showOnly(b.Files)); err != nil {
		return err
	}
	files, err := b.open(b.Terminal, b.Forks)
	defer closeFiles(files...)
	if err != nil {
		return err
	}
	b.pid, err = s.startProgram(launch{args: b.Args, env: b.Env, stack: b.Stack, terminal: b.Terminal, files: files, parent: b.Forks})
	return err
}

// showOnly covers BuildDir with files, if there are any.
func showOnly(files []wire.File) error {
	if len(files) == 0 {
		return nil
	}
	err := mountTmpfs(wire.BuildDir, hostFiles)
	for _, file := range files {
		if !strings.HasPrefix(path.Clean(file.Path), wire.BuildDir+"/") {
			return fmt.Errorf("%q is not under %s", file.Path, wire.BuildDir)
		}
		mode := os.FileMode(0o644)
		if file.Executable {
			mode = 0o755
		}
		if err == nil {
			err = errors.Join(os.MkdirAll(path.Dir(file.Path), 0o755), os.WriteFile(file.Path, file.Data, mode))
		}
	}
	return err
}

// open makes w's descriptors, and returns the process's ends of them in order.
func (w *waiting) open(terminal, parent bool) (files []*os.File, err error) {
	if w.streams, err = openStreams(terminal); err != nil {
		return nil, err
	}
	var message, answer *os.File
	if parent {
		w.message, message, err = socketPair()
		w.answer = w.message
		return append(w.streams.child[:], message), err
	}
	if w.message, message, err = pipe(true); err == nil {
		w.answer, answer, err = pipe(false)
	}
	return append(w.streams.child[:], message, answer), err
}

func (b *standby) awaitReady() error {
	said := make([]byte, 1)
	if b.Forks {
		said = b.hello.bytes()
	}
	err := b.hear(said, readyTime)
	if text := b.streams.printed(); len(text) > 0 {
		return fmt.Errorf("it printed %q", text)
	} else if err != nil {
		return fmt.Errorf("it did not get ready: %w", err)
	}
	return nil
}

// hear fills answer with what the process says next.
func (w *waiting) hear(answer []byte, patience time.Duration) error {
	_ = w.answer.SetReadDeadline(time.Now().Add(vmm.Scale(patience))) // the read fails too
	n, err := w.answer.Read(answer)
	if err == nil && n < len(answer) {
		return errors.New("its answer is too short")
	}
	return err
}

// end kills the process if it is there, and gives up its slot.
func (w *waiting) end() {
	if w.pid > 0 {
		_ = unix.Kill(w.pid, unix.SIGKILL)
		_, _, _ = reap(w.pid)
	}
	if closeFiles(w.message, w.answer); w.streams != nil {
		w.streams.close()
	}
	w.slot.leave()
}
