package draft

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
)

const (
	// rightsLast is how long an Editor goes by the rights and the starter that it last found.
	rightsLast = 5 * time.Second
	// An owner's keystrokes have Next make that check after ownCheckEvery, and do not
	// wait for it before ownRightsLast: it costs three keystrokes, and on a busy server reads queue.
	ownCheckEvery, ownRightsLast = 20 * time.Second, time.Minute
	// maxEditors bounds those of one draft that belong to its owner, and those that do not.
	maxEditors = 16
)

// Editor is one page that has a draft open. It saves as SaveAt does, and hears
// of what others do there. One goroutine may call Save while another calls Next.
type Editor struct {
	desk   *desk
	who    account.Person
	at     Address
	id     int64
	wakeUp chan struct{}

	rights  atomic.Pointer[rights]
	recheck chan struct{}

	// The rest is guarded by desk.mu.
	token  string // empty until a batch has shown which log the page follows
	sent   int64  // the version up to which the page has been given the log
	saving bool
	cursor Cursor
}

// rights is what an Editor found when it last looked its draft up.
type rights struct {
	at       time.Time
	exercise course.Exercise
}

// Attach returns an Editor of a draft. Close it.
func (s *Store) Attach(ctx context.Context, who account.Person, at Address) (*Editor, error) {
	k, exercise, err := s.reach(ctx, who, at)
	if err != nil {
		return nil, err
	}
	at.CourseID = exercise.CourseID
	d := s.take(k)
	e := &Editor{desk: d, who: who, at: at, wakeUp: make(chan struct{}, 1), recheck: make(chan struct{}, 1)}
	// Spread out, so that a class that connects at once is not checked at once ever after.
	spread := rightsLast
	if e.owns() {
		spread = ownCheckEvery
	}
	e.rights.Store(&rights{s.db.Now().Add(-rand.N(spread)), exercise})
	full := false
	d.changeEditors(e, func() {
		alike := 0
		for _, other := range d.editors {
			if other.owns() == e.owns() {
				alike++
			}
		}
		if full = alike >= maxEditors; !full {
			d.guests++
			e.id, d.editors = d.guests, append(d.editors, e)
		}
	})
	if full {
		d.leave()
		return nil, classroom.Errorf(classroom.Throttled, "This draft is open in %d pages, which is the limit. Close some tabs.", maxEditors)
	}
	return e, nil
}

// Close takes the editor away from the draft.
func (e *Editor) Close() {
	d := e.desk
	d.changeEditors(e, func() { d.editors = slices.DeleteFunc(d.editors, func(other *Editor) bool { return other == e }) })
	d.leave()
}

func (e *Editor) owns() bool { return e.who.ID == e.desk.personID }

func (e *Editor) wake() { signal(e.wakeUp) }

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// changeEditors adds or removes e, and tells whom it concerns.
func (d *desk) changeEditors(e *Editor, change func()) {
	d.writing.Lock()
	defer d.writing.Unlock()
	d.mu.Lock()
	change()
	var staff []account.Person
	for _, other := range d.editors {
		if other != e {
			other.wake()
		}
		if !other.owns() && !slices.ContainsFunc(staff, func(p account.Person) bool { return p.ID == other.who.ID }) {
			staff = append(staff, other.who)
		}
	}
	d.mu.Unlock()
	if e.owns() {
		return
	}
	d.store.hearing.RLock()
	defer d.store.hearing.RUnlock()
	for _, hear := range d.store.onWatchers {
		hear(d.personID, d.exerciseID, staff)
	}
}

// allowed returns the exercise, if the editor's person had a right to the draft less than maxAge ago.
func (e *Editor) allowed(ctx context.Context, maxAge time.Duration) (course.Exercise, error) {
	s, known := e.desk.store, e.rights.Load()
	now := s.db.Now()
	if age := now.Sub(known.at).Abs(); age < maxAge {
		if age >= ownCheckEvery {
			signal(e.recheck)
		}
		return known.exercise, nil
	}
	k, exercise, err := s.reach(ctx, e.who, e.at)
	if err == nil && k != e.desk.key {
		err = errOtherDraft
	}
	if err == nil {
		e.rights.Store(&rights{now, exercise})
	}
	return exercise, err
}

// Save is SaveAt. A cursor, which may be nil, is the page's after the batch's
// edits. It counts only if the batch is accepted and it lies within a file.
func (e *Editor) Save(ctx context.Context, batch Batch, cursor *Cursor) (Answer, error) {
	maxAge := rightsLast
	if e.owns() {
		maxAge = ownRightsLast
	}
	exercise, err := e.allowed(ctx, maxAge)
	if err != nil {
		return Answer{}, err
	}
	d := e.desk
	d.writing.Lock()
	defer d.writing.Unlock()
	d.mu.Lock()
	e.saving = true
	d.mu.Unlock()

	answer, err := d.save(ctx, e.who, exercise, batch)
	moved := err == nil && answer.Accepted && cursor != nil && d.contains(ctx, answer.Version, *cursor)

	d.mu.Lock()
	defer d.mu.Unlock()
	e.saving = false
	if err != nil {
		return Answer{}, err
	}
	d.version = answer.Version
	if e.token != batch.Draft {
		e.token, e.sent = batch.Draft, batch.Version+int64(len(answer.Entries))
		if answer.Origin != nil {
			e.sent += answer.Origin.Version - batch.Version
		}
		if len(d.editors) > 1 || e.sent < d.version {
			e.wake()
		}
	}
	if moved && e.cursor != *cursor {
		e.cursor = *cursor
		for _, other := range d.editors {
			if other != e {
				other.wake()
			}
		}
	}
	return answer, nil
}

// contains reports whether a cursor lies within a file at the latest version.
func (d *desk) contains(ctx context.Context, version int64, c Cursor) bool {
	h := d.held()
	if h == nil || h.Version != version {
		row, err := d.row(ctx)
		if err != nil {
			return false
		}
		loaded, err := d.load(ctx, row)
		if err != nil {
			return false
		}
		h = &loaded
	}
	return h.files.index(c.File) >= 0 && min(c.Anchor, c.Head) >= 0 && max(c.Anchor, c.Head) <= h.files.length(c.File)
}
