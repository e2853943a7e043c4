package grader

import (
	"bytes"
	"sync"

	"sparkler/vmm"
)

// maxTypedAhead is the most input that may wait for a program to read it.
const maxTypedAhead = 2 * vmm.MB

// keyboard holds typed input until a process takes it, so that a program that
// is not reading never blocks the person who wants to stop it.
type keyboard struct {
	mu      sync.Mutex
	pending []byte
	wake    chan struct{}
}

func newKeyboard() *keyboard { return &keyboard{wake: make(chan struct{}, 1)} }

func (k *keyboard) Write(p []byte) (int, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if len(k.pending)+len(p) > maxTypedAhead {
		return 0, inputErrorf("more than %s of input is waiting for the program to read it", size(maxTypedAhead))
	}
	k.pending = append(k.pending, p...)
	notify(k.wake)
	return len(p), nil
}

// add queues input that is already bounded.
func (k *keyboard) add(p []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.pending = append(k.pending, p...)
	notify(k.wake)
}

// drain removes and returns what is waiting.
func (k *keyboard) drain() (pending []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	pending, k.pending = k.pending, nil
	return pending
}

// feed passes input on until the process ends. Wait reports any failure.
// beforeLine, if set, has returned by the time that the process gets a line's end.
func (k *keyboard) feed(process *vmm.Process, beforeLine func()) {
	for {
		select {
		case <-k.wake:
		case <-process.Done():
			return
		}
		typed := k.drain()
		if beforeLine != nil && bytes.ContainsAny(typed, "\r\n") {
			beforeLine()
		}
		if _, err := process.Write(typed); err != nil {
			return
		}
	}
}

func notify(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
