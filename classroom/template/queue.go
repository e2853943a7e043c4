package template

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/template/internal/query"
	"sparkler/vmm"
	"sparkler/vmm/recipe"
)

const (
	// maxTries keeps a build that brings the server down from doing so for ever.
	maxTries  = 3
	tidyEvery = time.Hour
)

const (
	errStopped recipe.Failure = "it was stopped"
	errNoLogin recipe.Failure = "the password of its image's registry is not kept, so the build has to be asked for again"
	errCrashes recipe.Failure = "it was cut short three times by a crash of Sparkler or its host"
	errOurs    recipe.Failure = "Sparkler failed, and the server's log says how"
)

// ticket is a build's place in line.
type ticket struct {
	owner Owner
	build int64
	// request has what is not stored. It is nil for a build that another process asked for.
	request *Request
	ctx     context.Context
	cancel  context.CancelCauseFunc
}

func (c *Catalog) enqueue(owner Owner, build int64, request *Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if at := slices.IndexFunc(c.line, func(t *ticket) bool { return t.build == build }); at >= 0 {
		// tidy can find a row before its own caller has come here.
		if request != nil {
			c.line[at].request = request
		}
		return
	}
	t := &ticket{owner: owner, build: build, request: request}
	t.ctx, t.cancel = context.WithCancelCause(c.ctx)
	c.line = slices.Insert(c.line, placeFor(owner, c.line), t)
	c.rouse()
}

// placeFor puts the builds that classes need ahead of keys', and lets the owners of each kind take turns.
func placeFor(owner Owner, line []*ticket) int {
	turn, turns := 0, map[Owner]int{}
	for _, t := range line {
		if t.owner == owner {
			turn++
		}
	}
	for at, t := range line {
		ahead := turn < turns[t.owner]
		if owner.Shared() != t.owner.Shared() {
			ahead = owner.Shared()
		}
		// The first may have begun, and an owner's own builds keep their order.
		if turns[t.owner]++; ahead && at > 0 && turns[owner] == turn {
			return at
		}
	}
	return len(line)
}

func (c *Catalog) rouse() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Catalog) interrupt(build int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range c.line {
		if t.build == build {
			t.cancel(errStopped)
		}
	}
}

func (c *Catalog) tidySoon() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.untidy = true
	c.rouse()
}

// work runs one build at a time, since each may take gigabytes outside the pool's budget.
func (c *Catalog) work() {
	hourly := time.NewTicker(tidyEvery)
	defer hourly.Stop()
	// A build whose end cannot be recorded is thus tried again once an hour, and not without a pause.
	adopt := c.config.Serving
	if adopt {
		c.tidySoon()
	}
	for {
		c.mu.Lock()
		line, untidy := slices.Clone(c.line), c.untidy
		c.untidy = false
		c.mu.Unlock()
		switch {
		case untidy && c.ctx.Err() == nil: // first, or a line that never ends would fill the disk
			c.report("tidy the templates", c.tidy(adopt))
			adopt = false
			continue
		case len(line) > 0:
			c.report("record a template's build", c.take(line[0]))
			line[0].cancel(nil)
			c.mu.Lock()
			c.line, c.untidy = c.line[1:], true
			c.mu.Unlock()
			continue
		}
		select {
		case <-c.ctx.Done():
			if c.idle() {
				return
			}
		case <-c.wake:
		case <-hourly.C:
			adopt = c.config.Serving
			c.tidySoon()
		}
	}
}

func (c *Catalog) idle() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.line) == 0
}

func (c *Catalog) report(what string, err error) {
	if err != nil && !errors.Is(err, context.Canceled) {
		c.config.Log.Error("cannot "+what, "error", err)
	}
}

// take brings a build to its end, unless the server stops first.
func (c *Catalog) take(t *ticket) error {
	lasting := context.WithoutCancel(t.ctx)
	unlock, err := c.config.Builder.Roots.Lock(t.ctx)
	if err == nil {
		defer unlock()
		err = context.Cause(t.ctx)
	}
	if err != nil && c.leavesForLater() {
		return nil
	} else if err != nil {
		return c.end(lasting, t.build, recipe.Result{}, err)
	}
	var row query.TemplateBuild
	err = c.config.DB.Write(lasting, func(tx *db.Tx) (err error) {
		row, err = query.New(tx).BeginBuild(lasting, t.build)
		return err
	})
	if errors.Is(err, sql.ErrNoRows) {
		return nil // it was stopped or deleted, or built by the process that had the lock
	} else if err != nil {
		return err
	}
	log := c.openLog(row.ID)
	result, err := c.build(t, row, log)
	if err != nil && c.leavesForLater() {
		log.finish("Sparkler was stopped, and goes on with this build when it starts again.")
		return c.config.DB.Write(lasting, func(tx *db.Tx) error { return query.New(tx).PutBack(lasting, row.ID) })
	}
	if err != nil {
		log.finish(fmt.Sprintf("The build failed: %s.", failureOf(err)))
	} else {
		log.finish(fmt.Sprintf("Version %d is built, and its files take %.1f MB.", row.Number, float64(result.Size)/vmm.MB))
	}
	return c.end(lasting, row.ID, result, err)
}

func (c *Catalog) leavesForLater() bool { return c.config.Serving && c.ctx.Err() != nil }

func (c *Catalog) build(t *ticket, row query.TemplateBuild, log *buildLog) (_ recipe.Result, err error) {
	// The row outlives a restart, so a panic would end later runs of the server too.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic while building: %v", cause)
		}
	}()
	stored, err := buildOf(row)
	if err != nil {
		return recipe.Result{}, err
	}
	of, err := query.New(c.config.DB).TemplateByID(t.ctx, row.TemplateID)
	c.mu.Lock()
	r := t.request
	c.mu.Unlock()
	switch {
	case err != nil:
		return recipe.Result{}, err
	case row.Tries > maxTries:
		return recipe.Result{}, errCrashes
	case r == nil && stored.Design.Private:
		return recipe.Result{}, errNoLogin
	case r == nil:
		r = &Request{Design: stored.Design}
	}
	job := recipe.Job{Recipe: r.Design.recipe(c.config.Grader), Log: log, Began: func(step int) {
		c.report("note a build's progress", c.config.DB.Write(t.ctx, func(tx *db.Tx) error {
			return query.New(tx).NoteStep(t.ctx, query.NoteStepParams{ID: row.ID, Step: int64(step + 1)})
		}))
	}}
	if r.Fresh && len(job.Recipe.Steps) > 0 {
		job.Recipe.Steps[0].Fresh = true
	}
	// A step's result is of no use over another root, or after an upgrade of a toolchain.
	job.Scope = fmt.Sprintf("%d %d %s %+v", of.KeyID, of.CourseID.Int64, c.config.Builder.Backend.Isolation().Name, c.config.Grader.Languages())
	return c.config.Builder.Build(t.ctx, job)
}

// failureOf returns what may be shown of an error.
func failureOf(err error) recipe.Failure {
	if failure, ok := errors.AsType[recipe.Failure](err); ok {
		return failure
	} else if errors.Is(err, context.Canceled) {
		return errStopped
	}
	return errOurs
}

// end records what came of a build, unless that has ended already.
func (c *Catalog) end(ctx context.Context, build int64, result recipe.Result, cause error) error {
	row := query.EndBuildParams{ID: build, State: string(Built), Root: result.Version, WorkDir: result.WorkDir, Size: result.Size, Now: c.config.DB.Now().UnixMilli()}
	if cause != nil {
		row = query.EndBuildParams{ID: build, State: string(Failed), Failure: string(failureOf(cause)), Now: row.Now}
	}
	if row.Failure == string(errOurs) {
		c.report("build a template", cause)
	}
	return c.config.DB.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		template, err := q.EndBuild(ctx, row)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		return c.prune(ctx, q, template)
	})
}
