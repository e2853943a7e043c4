package draft

import (
	"context"
	"sync"

	"sparkler/classroom/draft/internal/query"
)

// Desks hold every small draft, and large ones up to a total. The others are read from their logs.
const (
	smallUnits    = 16 << 10
	maxLargeUnits = 32 << 20
)

// key names a draft by its owner, and by its exercise or its project.
type key struct{ personID, exerciseID, projectID int64 }

// desk is a draft in use. It lasts while a request or an Editor has it.
type desk struct {
	key
	store *Store
	users int // guarded by store.mu

	// writing is held from reading the head until a change to it is published,
	// so that listeners hear of versions in order.
	writing sync.Mutex

	mu sync.Mutex // never held while waiting
	// head may be behind the database, since a merge or an erasure writes past the desk.
	head    *head
	editors []*Editor
	// version is that of the last publish or cursor, and the one that the cursors belong to.
	version int64
	guests  int64 // counts the editors that have come, to number them
}

func (s *Store) take(k key) *desk {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.desks[k]
	if d == nil {
		d = &desk{key: k, store: s}
		s.desks[k] = d
	}
	d.users++
	return d
}

func (d *desk) leave() {
	d.store.mu.Lock()
	d.users--
	last := d.users == 0
	if last {
		delete(d.store.desks, d.key)
	}
	d.store.mu.Unlock()
	if last {
		d.hold(nil)
	}
}

func (d *desk) held() *head {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.head
}

func (d *desk) hold(h *head) {
	d.mu.Lock()
	defer d.mu.Unlock()
	charge := h.charge()
	if change := charge - d.head.charge(); change != 0 && d.store.largeUnits.Add(change) > maxLargeUnits && charge > 0 {
		d.store.largeUnits.Add(-charge)
		h = nil
	}
	d.head = h
}

// charge is what a head counts against maxLargeUnits.
func (h *head) charge() int64 {
	if h == nil || h.files.units() <= smallUnits {
		return 0
	}
	return int64(h.files.units())
}

func (d *desk) row(ctx context.Context) (query.FindDraftRow, error) {
	return d.key.row(ctx, query.New(d.store.db))
}

func (k key) row(ctx context.Context, q *query.Queries) (query.FindDraftRow, error) {
	if k.projectID != 0 {
		row, err := q.FindProjectDraft(ctx, query.FindProjectDraftParams{Owner: k.personID, ProjectID: k.projectID})
		return query.FindDraftRow{ID: row.ID, Token: row.Token, Version: row.Version}, err
	}
	return q.FindDraft(ctx, query.FindDraftParams{Owner: k.personID, ExerciseID: k.exerciseID})
}

// load returns the draft at the row's version. The caller holds d.writing.
func (d *desk) load(ctx context.Context, row query.FindDraftRow) (head, error) {
	if h := d.held(); h != nil && h.FindDraftRow == row {
		return *h, nil
	}
	h, err := replay(ctx, query.New(d.store.db), row)
	if err == nil {
		d.hold(&h)
	}
	return h, err
}

// publish makes known a head that is on disk, and the edits by which a person
// brought it about. The caller holds d.writing.
func (d *desk) publish(h head, edits []Edit, authorID int64) {
	d.hold(&h)
	update := Update{PersonID: d.personID, ExerciseID: d.exerciseID, AuthorID: authorID, Version: h.Version, Files: h.files}
	d.mu.Lock()
	for _, edit := range edits {
		update.note(edit)
		for _, e := range d.editors {
			e.cursor = e.cursor.follow(edit)
		}
	}
	d.version = h.Version
	for _, e := range d.editors {
		if e.saving && len(d.editors) == 1 && len(edits) > 0 {
			e.sent = h.Version // Its answer tells it all.
		} else {
			e.wake()
		}
	}
	d.mu.Unlock()
	if d.projectID == 0 {
		d.store.announce(update)
	}
}
