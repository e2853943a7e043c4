// Package template keeps the catalogue of what a sandbox can start from: the ready
// templates, and custom ones with their versions. It decides who may use, build and
// delete which, and in what order builds run. Building is left to package recipe,
// and the files to package rootfs.
package template

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/sandbox"
	"sparkler/grader"
	"sparkler/vmm/recipe"
)

// DefaultQuota is how many templates a course, or a key that is not an operator's, may have.
const DefaultQuota = 10

// Config is what a Catalog works with.
type Config struct {
	// DB is nil for a catalogue of the ready templates alone.
	DB *db.DB
	// Courses is needed for what instructors do.
	Courses *course.Catalog
	Grader  *grader.Grader
	// Builder has the store, which lies in db.TemplatesDir. Without a Backend it builds nothing.
	Builder recipe.Builder
	// Quota replaces DefaultQuota unless it is zero. A negative number means none.
	Quota int
	// Serving takes up the builds that a stop or a crash left unfinished. Otherwise Close fails its own.
	Serving bool
	Log     *slog.Logger
}

// Catalog is the templates of one data folder, which other processes may use too. Its methods are safe for concurrent use.
type Catalog struct {
	config Config
	ctx    context.Context
	stop   context.CancelFunc
	worker sync.WaitGroup
	wake   chan struct{}
	links  links

	mu sync.Mutex
	// line has the builds of this process in their order. The first may have begun.
	line []*ticket
	// untidy says that some files may no longer be needed.
	untidy bool
}

// Start returns a Catalog. Close it before its back end and its database.
func Start(config Config) *Catalog {
	config.Quota, config.Log = cmp.Or(config.Quota, DefaultQuota), cmp.Or(config.Log, slog.Default())
	c := &Catalog{config: config, wake: make(chan struct{}, 1)}
	c.ctx, c.stop = context.WithCancel(context.Background())
	if config.DB != nil {
		c.worker.Go(c.work)
	}
	return c
}

// Close stops the build in progress, and waits for its sandbox to be gone.
func (c *Catalog) Close() {
	c.stop()
	c.worker.Wait()
}

// Owner is who may change a template. What a key owns, no other sees. All else is
// shared: every key may use it, and every exercise may name it.
type Owner struct{ key, course int64 }

// Operator owns the server's templates, and may change those of courses too.
var Operator Owner

// OwnerOf returns whom an API key builds for.
func OwnerOf(o sandbox.Owner) Owner {
	if o.Operator {
		return Operator
	}
	return Owner{key: o.Key}
}

// String says whose a template is: "server", "course" or "key".
func (o Owner) String() string {
	switch {
	case o.key != 0:
		return "key"
	case o.course != 0:
		return "course"
	}
	return "server"
}

// Shared reports whether others may use the owner's templates.
func (o Owner) Shared() bool { return o.key == 0 }

func (o Owner) mayChange(t Template) error {
	switch {
	case t.Ready:
		return classroom.Errorf(classroom.Forbidden, "The template %q is built in: it has no builds, and cannot be deleted.", t.Name)
	case o != t.Owner && o != Operator:
		return classroom.Errorf(classroom.Forbidden, "The template %q is not yours: you may only use it.", t.Name)
	}
	return nil
}

// HasNetwork reports whether the operator lets builds reach anything.
func (c *Catalog) HasNetwork() bool { return c.config.Builder.Proxy.Enabled() }

// CanBuild says why no build can be asked for here, or returns nil.
func (c *Catalog) CanBuild() error {
	switch {
	case c.config.DB == nil:
		return classroom.Errorf(classroom.Forbidden, "Custom templates need a data folder: start Sparkler with --data.")
	case c.config.Builder.Backend == nil:
		return classroom.Errorf(classroom.Forbidden, "This server runs no code itself, so it builds no templates. Its operator can, with “sparkler template build”.")
	}
	return nil
}
