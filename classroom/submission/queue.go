package submission

import (
	"cmp"
	"context"
	"log/slog"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/submission/internal/query"
	"sparkler/grader"
)

const (
	// workersPerCore keeps a core busy while another worker waits for a sandbox or a commit.
	workersPerCore = 2
	// pause is the wait between looks at the queue while a retry is pending, or more room may come.
	pause = 250 * time.Millisecond
)

// Config is what a Queue needs.
type Config struct {
	DB      *db.DB
	Courses *course.Catalog
	Grader  *grader.Grader
	Log     *slog.Logger
	// OnGraded, if set, hears of each result once it is on disk.
	OnGraded func(context.Context, News)
	// Room, if set, says how many submissions to grade at once, which changes as other hosts come and go.
	Room func() int
}

// News is a result that has just been stored, hidden tests included.
type News struct {
	PersonID, ExerciseID, VersionID int64
	Result                          grader.Result
}

// Queue keeps the submissions of one database and grades those that wait.
type Queue struct {
	db       *db.DB
	courses  *course.Catalog
	grader   *grader.Grader
	log      *slog.Logger
	onGraded func(context.Context, News)

	waiters waiters
	changed chan struct{}
	stop    context.CancelFunc
	stopped chan struct{}

	// draining ends when no more grading is to be started.
	draining context.Context
	drain    context.CancelFunc
	line     atomic.Pointer[line]
	observe  atomic.Pointer[func(Timing)]
	requests requests
}

// Start returns a Queue that grades until Close, beginning with what an earlier run left ungraded.
func Start(config Config) *Queue {
	ctx, stop := context.WithCancel(context.Background())
	q := &Queue{
		db: config.DB, courses: config.Courses, grader: config.Grader, log: config.Log, onGraded: config.OnGraded,
		changed: make(chan struct{}, 1), stop: stop, stopped: make(chan struct{}),
	}
	q.draining, q.drain = context.WithCancel(ctx)
	go q.dispatch(ctx, workersPerCore*runtime.GOMAXPROCS(0), config.Room)
	return q
}

// Close stops grading. What is unfinished, or is submitted later, waits for the next Start.
func (q *Queue) Close() {
	q.stop()
	<-q.stopped
}

func (q *Queue) wake() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

// dispatch alone hands out work, so a submission has one worker at a time
// without any mark in the database that a crash could leave behind.
func (q *Queue) dispatch(ctx context.Context, workers int, room func() int) {
	defer close(q.stopped)
	turns := newTurns(workers)
	finished := make(chan int64, workers)
	for {
		var again <-chan time.Time
		heads, err := query.New(q.db).ListQueueHeads(ctx)
		if err != nil && ctx.Err() == nil {
			q.log.Error("cannot read the grading queue", "error", err)
		}
		if room != nil {
			turns.workers = room()
		}
		next, pending := turns.next(heads, q.db.Now())
		q.publish(turns, next)
		if pending || err != nil || room != nil && len(turns.behind) > 0 {
			again = time.After(pause)
		}
		for _, head := range next {
			go func() {
				q.work(ctx, head.ID)
				finished <- head.PersonID
			}()
		}
		select {
		case person := <-finished:
			turns.finish(person)
		case <-q.changed:
		case <-again:
		case <-q.draining.Done():
		}
		if q.draining.Err() != nil {
			for range len(turns.busy) {
				<-finished
			}
			return
		}
	}
}

// turns is the line in which people, not submissions, stand: whoever has been
// served goes to its end, so nobody's flood delays the others. An exam's
// collected drafts come last: they arrive by the hundred, while others' clocks still run.
type turns struct {
	workers int
	busy    map[int64]bool
	tickets map[int64]int
	issued  int
	// behind are those whom next had no worker for, in order.
	behind []query.ListQueueHeadsRow
}

func newTurns(workers int) *turns {
	return &turns{workers: workers, busy: map[int64]bool{}, tickets: map[int64]int{}}
}

// next picks from each person's oldest submission those to start now, and
// reports whether any is waiting for the time of its retry.
func (t *turns) next(heads []query.ListQueueHeadsRow, now time.Time) (start []query.ListQueueHeadsRow, pending bool) {
	for _, head := range heads {
		switch {
		case t.busy[head.PersonID]:
		case head.RetryAt > now.UnixMilli():
			pending = true
		default:
			if t.tickets[head.PersonID] == 0 {
				t.issued++
				t.tickets[head.PersonID] = t.issued
			}
			start = append(start, head)
		}
	}
	slices.SortFunc(start, func(a, b query.ListQueueHeadsRow) int {
		switch {
		case a.Collected && !b.Collected:
			return 1
		case b.Collected && !a.Collected:
			return -1
		}
		return cmp.Compare(t.tickets[a.PersonID], t.tickets[b.PersonID])
	})
	free := min(len(start), max(0, t.workers-len(t.busy)))
	start, t.behind = start[:free], start[free:]
	for _, head := range start {
		t.busy[head.PersonID] = true
		delete(t.tickets, head.PersonID)
	}
	return start, pending
}

func (t *turns) finish(person int64) { delete(t.busy, person) }
