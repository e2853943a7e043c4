// Package web assembles the routes of its sub-packages into one table, and
// serves it. A handler parses, calls one method and renders: SQL and the rules
// are left to package classroom's features.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/klauspost/compress/gzhttp"

	"sparkler/assistant"
	"sparkler/classroom/account"
	"sparkler/classroom/backup"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/draft"
	"sparkler/classroom/errand"
	"sparkler/classroom/exam"
	"sparkler/classroom/live"
	"sparkler/classroom/regrade"
	"sparkler/classroom/replay"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/status"
	"sparkler/classroom/submission"
	"sparkler/classroom/template"
	"sparkler/grader"
	"sparkler/grader/fleet"
	"sparkler/vmm"
	"sparkler/vmm/network"
	"sparkler/vmm/pool"
	"sparkler/web/door"
	"sparkler/web/lti"
	"sparkler/web/metrics"
	"sparkler/web/openid"
)

const (
	maxHeaderBytes = 64 << 10
	maxHeaderTime  = 15 * time.Second
	maxReadTime    = 2 * time.Minute
	// maxAnswerTime covers a check of many slow tests.
	maxAnswerTime = 15 * time.Minute
	maxIdleTime   = 2 * time.Minute
	// maxDrainTime is how long requests in progress get to finish when the server stops.
	maxDrainTime = 5 * time.Second
)

// Config is what the routes work with. The caller keeps and closes the parts.
type Config struct {
	DB          *db.DB
	Accounts    *account.Registry
	Courses     *course.Catalog
	Drafts      *draft.Store
	Live        *live.Hub
	Submissions *submission.Queue
	Exams       *exam.Hall
	Regrades    *regrade.Runner
	Grader      *grader.Grader
	Pool        *pool.Pool
	Isolation   vmm.Isolation
	Log         *slog.Logger
	// Workers is nil for a server that takes none.
	Workers *fleet.Fleet
	// ClassURL is the server's address as other computers reach it, or empty.
	ClassURL string
	// LMSSecret signs submissions to every course, unless it is empty.
	LMSSecret string
	// JobeAllowed are the addresses that may use Jobe's API without a key.
	JobeAllowed []netip.Prefix
	// Judge0Keyless and PistonKeyless are the same for their APIs.
	Judge0Keyless, PistonKeyless door.Keyless
	// Guard dials the addresses that callers name.
	Guard network.Guard
	// OIDC is the provider of single sign-on, if there is one.
	OIDC    openid.Config
	LMS     *lti.Tool
	Backups *backup.Shelf
	// Sandboxes are those that are lent to other systems.
	Sandboxes *sandbox.Fleet
	Templates *template.Catalog
	// Assistant is there even while it has no model.
	Assistant *assistant.Assistant
	// Heartbeat is how long their streams stay silent, if not the default.
	Heartbeat time.Duration
	// History is how long edits and runs are kept.
	History replay.Retention
	// Proxies are the reverse proxies whose X-Forwarded headers are believed.
	Proxies []netip.Prefix
	// Version is shown to administrators.
	Version string
	// StopGrace is how long grading in progress gets to finish when the server stops.
	StopGrace time.Duration

	meter    *metrics.Meter
	crew     *errand.Crew
	stopping <-chan struct{}
}

func (c Config) status() status.Source {
	return status.Source{DB: c.DB, Pool: c.Pool, Isolation: c.Isolation, Version: c.Version, Workers: c.Workers}
}

// Serve answers requests on listener until ctx ends. It goes on, though no longer
// healthy, while Submissions finishes what it has in hand. Then it closes that
// queue and the WebSockets, gives other requests a few seconds, and returns nil.
func Serve(ctx context.Context, listener net.Listener, config Config) error {
	config.meter, config.stopping = metrics.New(config.status()), ctx.Done()
	config.crew = errand.NewCrew(config.Log)
	defer config.crew.Close()
	entrance, err := door.New(doorConfig(config), table(config))
	if err != nil {
		return err
	}
	config.meter.CountSockets(entrance.Sockets)
	config.Submissions.Watch(config.meter.Graded)
	handler, err := compress(entrance)
	if err != nil {
		return err
	}
	requests, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	server := &http.Server{
		Handler:           behindProxies(config.Proxies, handler),
		BaseContext:       func(net.Listener) context.Context { return requests },
		ErrorLog:          slog.NewLogLogger(config.Log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: maxHeaderTime,
		ReadTimeout:       maxReadTime,
		WriteTimeout:      vmm.Scale(maxAnswerTime),
		IdleTimeout:       maxIdleTime,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		entrance.Close()
		return errors.Join(err, server.Close())
	case <-ctx.Done():
	}

	config.Log.Info("stopping; a second signal ends it at once", "grace", config.StopGrace.String())
	grace, endGrace := context.WithTimeout(requests, config.StopGrace)
	defer endGrace()
	// This also answers the long polls that would delay the stop.
	config.Submissions.Drain(grace)
	entrance.Close()
	drain, cancel := context.WithTimeout(requests, maxDrainTime)
	defer cancel()
	if server.Shutdown(drain) != nil {
		abort()
		_ = server.Close() // Its listener is closed already.
	}
	if err := <-failed; !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// compress gzips text of more than a packet, unless its handler has done so.
func compress(next http.Handler) (http.Handler, error) {
	wrap, err := gzhttp.NewWrapper(gzhttp.EnableZstd(false))
	if err != nil {
		return nil, err
	}
	compressed := wrap(next)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") != "" {
			next.ServeHTTP(w, r)
			return
		}
		compressed.ServeHTTP(w, r)
	}), nil
}
