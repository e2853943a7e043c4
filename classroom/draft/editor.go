package draft

import (
	"context"
	"database/sql"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/draft/internal/query"
)

const (
	// rightsLast is how long an Editor goes by the rights and the starter that it last found.
	rightsLast = 5 * time.Second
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

	checking sync.Mutex
	checked  time.Time
	exercise course.Exercise

	// The rest is guarded by desk.mu.
	token  string // empty until a batch has shown which log the page follows
	sent   int64  // the version up to which the page has been given the log
	saving bool
	cursor Cursor
}

// Cursor is a selection in a file, in UTF-16 units. The zero Cursor is none.
type Cursor struct {
	File   string `json:"file"`
	Anchor int    `json:"anchor"`
	Head   int    `json:"head"`
}

func (c Cursor) follow(edit Edit) Cursor {
	switch {
	case c.File == "" || c.File != edit.File:
		return c
	case edit.Kind == Change:
		return Cursor{c.File, edit.parsed.follow(c.Anchor), edit.parsed.follow(c.Head)}
	}
	return Cursor{}
}

// Peer is another Editor of the same draft.
type Peer struct {
	// ID tells a person's pages apart.
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Owner says that it is this person's draft, and Self that it is another page of whoever is told.
	Owner  bool   `json:"owner"`
	Self   bool   `json:"self"`
	Cursor Cursor `json:"cursor,omitzero"`
}

// News is what an Editor has not heard yet, however much has happened.
type News struct {
	// Entries are the log after the version Since.
	Since   int64  `json:"since"`
	Entries []Edit `json:"entries"`
	// Peers are all of them, with their cursors as of Version.
	Version int64  `json:"version"`
	Peers   []Peer `json:"peers"`
}

// Attach returns an Editor of a draft. Close it.
func (s *Store) Attach(ctx context.Context, who account.Person, at Address) (*Editor, error) {
	k, exercise, err := s.reach(ctx, who, at)
	if err != nil {
		return nil, err
	}
	at.CourseID = exercise.CourseID
	d := s.take(k)
	e := &Editor{desk: d, who: who, at: at, wakeUp: make(chan struct{}, 1), exercise: exercise}
	// Spread out, so that a class that connects at once is not checked at once ever after.
	e.checked = s.db.Now().Add(-rand.N(rightsLast))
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

func (e *Editor) wake() {
	select {
	case e.wakeUp <- struct{}{}:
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

// allowed returns the exercise, if the editor's person still has a right to the draft.
func (e *Editor) allowed(ctx context.Context) (course.Exercise, error) {
	e.checking.Lock()
	defer e.checking.Unlock()
	s := e.desk.store
	if now := s.db.Now(); now.Sub(e.checked).Abs() >= rightsLast {
		k, exercise, err := s.reach(ctx, e.who, e.at)
		if err == nil && k != e.desk.key {
			err = errOtherDraft
		}
		if err != nil {
			return course.Exercise{}, err
		}
		e.checked, e.exercise = now, exercise
	}
	return e.exercise, nil
}

// Save is SaveAt. A cursor, which may be nil, is the page's after the batch's
// edits. It counts only if the batch is accepted and it lies within a file.
func (e *Editor) Save(ctx context.Context, batch Batch, cursor *Cursor) (Answer, error) {
	exercise, err := e.allowed(ctx)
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

// Next waits for news. There is none before the editor's first batch, and an
// editor that is slow to ask holds nobody up. After an error, close the editor.
func (e *Editor) Next(ctx context.Context) (News, error) {
	var recheck <-chan time.Time
	if !e.owns() {
		// Somebody who has left the staff should not go on being shown as watching.
		ticker := time.NewTicker(rightsLast)
		defer ticker.Stop()
		recheck = ticker.C
	}
	for {
		woken := false
		select {
		case <-ctx.Done():
			return News{}, ctx.Err()
		case <-recheck:
		case <-e.wakeUp:
			woken = true
		}
		if _, err := e.allowed(ctx); err != nil {
			return News{}, err
		}
		if news, token := e.look(); woken && token != "" {
			err := e.read(ctx, &news, token)
			return news, err
		}
	}
}

// look returns the news without its entries, and the name of the log that they must come from.
func (e *Editor) look() (News, string) {
	d := e.desk
	// Waiting for a save to end keeps its edits and its cursor together.
	d.writing.Lock()
	defer d.writing.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	news := News{Since: e.sent, Entries: []Edit{}, Version: d.version, Peers: []Peer{}}
	for _, other := range d.editors {
		if other != e {
			news.Peers = append(news.Peers, Peer{ID: other.id, Name: other.who.Name, Owner: other.owns(), Self: other.who.ID == e.who.ID, Cursor: other.cursor})
		}
	}
	return news, e.token
}

func (e *Editor) read(ctx context.Context, news *News, token string) error {
	if news.Since >= news.Version {
		return nil
	}
	d := e.desk
	row, err := d.row(ctx)
	if errors.Is(err, sql.ErrNoRows) || err == nil && row.Token != token {
		return errOtherDraft
	} else if err != nil {
		return err
	}
	row.Version = news.Version
	if news.Entries, err = readPage(ctx, query.New(d.store.db), row, news.Since); err != nil {
		return err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.sent = max(e.sent, news.Since+int64(len(news.Entries))); e.sent < news.Version {
		e.wake()
	}
	return nil
}
