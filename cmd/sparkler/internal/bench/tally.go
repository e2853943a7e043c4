package bench

import (
	"cmp"
	"sync"
)

// tally counts outcomes from many goroutines, and keeps the first bad one.
type tally struct {
	mu        sync.Mutex
	good, bad int
	first     error
}

func (t *tally) add(err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err == nil {
		t.good++
		return
	}
	t.bad++
	t.first = cmp.Or(t.first, err)
}

// print promises that there were so many outcomes, all good.
func (t *tally) print(report *Report, want int, what string) {
	report.promise(t.good == want && t.bad == 0, "%d of %d %s", t.good, want, what)
	t.printFirst(report)
}

func (t *tally) printFirst(report *Report) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.first != nil {
		report.line("", "the first failure: %v", t.first)
	}
}

func (t *tally) failures() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.bad
}
