// Package live runs live classes: who is there, what each student's code and
// last run look like, who struggles, and who makes the same mistake. Classes,
// messages and kept hints are in the database. The rest is held in memory, and
// rebuilt from drafts, activity and submissions when the server starts.
//
// A page follows a class through a View. Sockets are left to package web, code
// to package draft, and the naming of mistakes to package mistake.
package live

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
)

const (
	// tickEvery is how often walls learn what time alone has changed.
	tickEvery = time.Second
	// reloadEvery is how often rosters, scores and rights are read again, and
	// reloadGap the least time between two readings for newcomers.
	reloadEvery, reloadGap = 5 * time.Second, 250 * time.Millisecond
	// deskCheckEvery is how often a desk's rights are. Its class is lost sooner, with the roster.
	deskCheckEvery = 30 * time.Second
)

// Config is what a Hub needs.
type Config struct {
	DB      *db.DB
	Courses *course.Catalog
	Drafts  *draft.Store
	Log     *slog.Logger
}

// place is one person in one exercise.
type place struct{ personID, exerciseID int64 }

// Hub holds the live classes of one database.
type Hub struct {
	db      *db.DB
	courses *course.Catalog
	drafts  *draft.Store
	log     *slog.Logger

	// loading keeps a reload, which holds it to write, from undoing or missing
	// an event, which holds it to read. It is taken before mu.
	loading sync.RWMutex
	// unreadable has the last reload's failures by class, so that each is logged once. loading guards it.
	unreadable map[int64]error

	// mu guards what follows and all that it leads to. Every keystroke takes it,
	// so nothing waits while holding it.
	mu    sync.Mutex
	rooms map[int64]*room
	// desks are the views of exercise pages, by person. walls are the others.
	desks    map[int64]map[*View]bool
	walls    map[*View]bool
	consoles map[place]*Console
	// watchers names the staff who have a draft open.
	watchers map[place][]string
	// reloaded is closed when the next reading that tend begins has ended.
	reloaded chan struct{}

	newcomer chan struct{}
	stop     context.CancelFunc
	stopped  chan struct{}
}

// Start returns a Hub that has taken up the classes which were live, and runs until Close.
func Start(ctx context.Context, config Config) (*Hub, error) {
	h := &Hub{
		db: config.DB, courses: config.Courses, drafts: config.Drafts, log: config.Log,
		rooms: map[int64]*room{}, desks: map[int64]map[*View]bool{}, walls: map[*View]bool{},
		consoles: map[place]*Console{}, watchers: map[place][]string{},
		reloaded: make(chan struct{}), newcomer: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	if err := h.reload(ctx, 0); err != nil {
		return nil, err
	}
	h.drafts.OnUpdate(h.edited)
	h.drafts.OnWatchers(h.watched)
	ctx, h.stop = context.WithCancel(context.WithoutCancel(ctx))
	go h.tend(ctx)
	return h, nil
}

// Close stops the hub. Its classes stay live for the next Start.
func (h *Hub) Close() {
	h.stop()
	<-h.stopped
}

func (h *Hub) tend(ctx context.Context) {
	defer close(h.stopped)
	tick, again := time.NewTicker(tickEvery), time.NewTicker(reloadEvery)
	defer tick.Stop()
	defer again.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-tick.C:
			h.tick()
			h.checkViews(ctx)
			continue
		case <-again.C:
		case <-h.newcomer:
		}
		h.mu.Lock()
		reloaded := h.reloaded
		h.reloaded = make(chan struct{})
		h.mu.Unlock()
		if err := h.reload(ctx, 0); err != nil && ctx.Err() == nil {
			h.log.Error("cannot read the live classes", "error", err)
		}
		close(reloaded)
		select {
		case <-ctx.Done():
		case <-time.After(reloadGap):
		}
	}
}

// awaitReload is reload for students. A reading holds up every run and result,
// so all who ask share one, and however often they ask, reloadGap lies between two.
func (h *Hub) awaitReload(ctx context.Context) {
	h.mu.Lock()
	reloaded := h.reloaded
	h.mu.Unlock()
	signal(h.newcomer)
	select {
	case <-reloaded:
	case <-h.stopped:
	case <-ctx.Done():
	}
}

func (h *Hub) tick() {
	h.mu.Lock()
	defer h.mu.Unlock()
	for v := range h.walls {
		v.mark(partRows, partFigures, partGroups, partTiles, partOpened)
	}
	for at, console := range h.consoles {
		if len(h.desks[at.personID]) == 0 && !console.running() {
			delete(h.consoles, at)
		}
	}
}

// markWalls marks parts for the walls of a class. The caller holds mu.
func (h *Hub) markWalls(classID int64, parts ...string) {
	for v := range h.walls {
		if v.classID == classID {
			v.mark(parts...)
		}
	}
}

// markDesks marks parts for a person's exercise pages. The caller holds mu.
func (h *Hub) markDesks(personID int64, parts ...string) {
	for v := range h.desks[personID] {
		v.mark(parts...)
	}
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
