package judge0

import (
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"sparkler/classroom"
	"sparkler/vmm"
)

const (
	// maxQueued and maxQueuedBytes bound one caller's unfinished submissions, and maxAllQueuedBytes everybody's.
	maxQueued         = 1000
	maxQueuedBytes    = 64 * vmm.MB
	maxAllQueuedBytes = 256 * vmm.MB
	// keptFor and maxKeptBytes bound the finished ones.
	keptFor      = 24 * time.Hour
	maxKeptBytes = 128 * vmm.MB
)

var errQueueFull = &classroom.Error{Code: classroom.Unavailable, Message: "queue is full", RetryAfter: time.Second}

// submission's result and finished are guarded by the store's lock, and others read a copy.
type submission struct {
	*request
	token, owner      string
	created, finished time.Time
	result            result
	done              chan struct{}
}

func (s *submission) keptSize() int {
	return s.size() + len(s.result.stdout) + len(s.result.stderr) + len(s.result.compiler)
}

// shelf has one caller's submissions.
type shelf struct {
	waiting, kept []*submission // each oldest first
	workers       int
	// unfinished counts a submission until its callback has ended too.
	unfinished, unfinishedBytes, keptBytes int
}

// store queues each caller's submissions apart, so that they take turns in the pool.
type store struct {
	clock            *classroom.Clock
	maxWorkers, room int

	mu      sync.Mutex
	byToken map[string]*submission
	shelves map[string]*shelf
}

func newStore(clock *classroom.Clock, maxWorkers int) *store {
	return &store{clock: clock, maxWorkers: maxWorkers, room: maxKeptBytes, byToken: map[string]*submission{}, shelves: map[string]*shelf{}}
}

// add queues all the requests or none. The caller must start that many workers, each of which calls next until it gets nil.
func (st *store) add(owner string, requests ...*request) (added []*submission, workers int, err error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	size, all := 0, 0
	for _, r := range requests {
		size += r.size()
	}
	for _, other := range st.shelves {
		all += other.unfinishedBytes
	}
	own := st.shelf(owner)
	if own.unfinished+len(requests) > maxQueued || own.unfinishedBytes+size > maxQueuedBytes || all+size > maxAllQueuedBytes {
		return nil, 0, errQueueFull
	}
	for _, r := range requests {
		s := &submission{request: r, token: uuid.NewString(), owner: owner, created: st.clock.Now(), result: result{status: inQueue}, done: make(chan struct{})}
		added, st.byToken[s.token] = append(added, s), s
	}
	workers = min(len(added), st.maxWorkers-own.workers)
	own.waiting, own.workers = append(own.waiting, added...), own.workers+workers
	own.unfinished, own.unfinishedBytes = own.unfinished+len(added), own.unfinishedBytes+size
	return added, workers, nil
}

func (st *store) shelf(owner string) *shelf {
	if st.shelves[owner] == nil {
		st.shelves[owner] = &shelf{}
	}
	return st.shelves[owner]
}

func (st *store) next(owner string) *submission {
	st.mu.Lock()
	defer st.mu.Unlock()
	own := st.shelf(owner)
	if len(own.waiting) == 0 {
		own.workers--
		return nil
	}
	s := own.waiting[0]
	own.waiting, s.result.status = slices.Delete(own.waiting, 0, 1), processing
	return s
}

// finish keeps a result, and makes room for it at the cost of the caller who has most kept.
func (st *store) finish(s *submission, r result) {
	st.mu.Lock()
	defer st.mu.Unlock()
	s.result, s.finished = r, st.clock.Now()
	close(s.done)
	own := st.shelf(s.owner)
	own.kept, own.keptBytes = append(own.kept, s), own.keptBytes+s.keptSize()
	for {
		largest, all := own, 0
		for _, other := range st.shelves {
			st.expire(other)
			if all += other.keptBytes; other.keptBytes > largest.keptBytes {
				largest = other
			}
		}
		if all <= st.room {
			return
		}
		st.drop(largest, 0)
	}
}

// release frees a finished submission's place in the queue.
func (st *store) release(s *submission) {
	st.mu.Lock()
	defer st.mu.Unlock()
	own := st.shelf(s.owner)
	own.unfinished, own.unfinishedBytes = own.unfinished-1, own.unfinishedBytes-s.size()
}

func (st *store) expire(from *shelf) {
	for len(from.kept) > 0 && st.clock.Now().Sub(from.kept[0].finished) > keptFor {
		st.drop(from, 0)
	}
}

func (st *store) drop(from *shelf, at int) {
	s := from.kept[at]
	delete(st.byToken, s.token)
	from.kept, from.keptBytes = slices.Delete(from.kept, at, at+1), from.keptBytes-s.keptSize()
}

// get returns a copy of one of the caller's submissions.
func (st *store) get(owner, token string) (submission, bool) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.expire(st.shelf(owner))
	if s := st.byToken[token]; s != nil && s.owner == owner {
		return *s, true
	}
	return submission{}, false
}

// all returns copies of the caller's submissions, newest first.
func (st *store) all(owner string) (list []submission) {
	st.mu.Lock()
	defer st.mu.Unlock()
	st.expire(st.shelf(owner))
	for _, s := range st.byToken {
		if s.owner == owner {
			list = append(list, *s)
		}
	}
	slices.SortFunc(list, func(a, b submission) int { return b.created.Compare(a.created) })
	return list
}

// remove forgets a finished submission.
func (st *store) remove(owner, token string) {
	st.mu.Lock()
	defer st.mu.Unlock()
	own := st.shelf(owner)
	if at := slices.Index(own.kept, st.byToken[token]); at >= 0 {
		st.drop(own, at)
	}
}

func (st *store) load(owner string) (waiting, working int) {
	st.mu.Lock()
	defer st.mu.Unlock()
	own := st.shelf(owner)
	return len(own.waiting), own.workers
}
