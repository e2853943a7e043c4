package template

import (
	"context"
	"database/sql"
	"encoding/json"
	"slices"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/template/internal/query"
	"sparkler/vmm/recipe"
)

// Request asks for a build.
type Request struct {
	Name   string
	Design Design
	// Update makes it the next version of a template that exists. Otherwise a name that has a version is refused.
	Update bool
	// Fresh runs every step, even those whose results are cached.
	Fresh bool
}

// Build puts a build in line, and returns its template with that as the latest. The version before it serves until it is done.
func (c *Catalog) Build(ctx context.Context, owner Owner, r Request) (t Template, err error) {
	r.Design.Private = r.Design.Login != recipe.Login{}
	design, err := json.Marshal(r.Design)
	if err == nil {
		err = c.checkRequest(owner, r, len(design))
	}
	if err != nil {
		return t, err
	}
	// A caller who leaves must not strand a row that nothing is going to build.
	ctx = context.WithoutCancel(ctx)
	err = c.config.DB.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if t, err = c.claim(ctx, q, owner, r); err != nil {
			return err
		}
		number := 1
		if len(t.Builds) > 0 {
			number += t.Builds[0].Number
		}
		row, err := q.QueueBuild(ctx, query.QueueBuildParams{TemplateID: t.row, Number: int64(number), Design: string(design), Now: c.config.DB.Now().UnixMilli()})
		if err != nil {
			return err
		}
		b, err := buildOf(row)
		t.Builds = slices.Insert(t.Builds, 0, b)
		return err
	})
	if err == nil {
		c.enqueue(t.Owner, t.Builds[0].row, &r)
	}
	return t, err
}

func (c *Catalog) checkRequest(owner Owner, r Request, size int) error {
	if err := c.CanBuild(); err != nil {
		return err
	}
	if err := checkName(r.Name); err != nil {
		return err
	}
	switch _, isReady := readyByName(r.Name); {
	case isReady && (r.Name != CodeInterpreter || owner != Operator):
		return classroom.Errorf(classroom.Conflict, "The name %q is that of a built-in template. Choose another.", r.Name)
	case size > maxDesign:
		return classroom.Errorf(classroom.TooLarge, "A template's steps may take %d KB together. Copy a long script in as a file.", maxDesign>>10)
	}
	return r.Design.check()
}

// claim returns the template that a request builds, and makes it if need be.
func (c *Catalog) claim(ctx context.Context, q *query.Queries, owner Owner, r Request) (Template, error) {
	t, err := c.find(ctx, q, owner, r.Name)
	if err != nil && classroom.CodeOf(err) != classroom.NotFound {
		return t, err
	}
	if err != nil || t.Owner.key != owner.key {
		if err := c.checkRoom(ctx, q, owner, 0); err != nil {
			return t, err
		}
		row, err := q.CreateTemplate(ctx, query.CreateTemplateParams{Name: r.Name, KeyID: owner.key, CourseID: sql.NullInt64{Int64: owner.course, Valid: owner.course != 0}})
		if err != nil {
			return t, err
		}
		return c.load(ctx, q, row)
	}
	switch inUse := slices.ContainsFunc(t.Builds, func(b Build) bool { return b.State != Failed }); {
	case owner.mayChange(t) != nil:
		return t, classroom.Errorf(classroom.Conflict, "The name %q is taken on this server. Choose another.", r.Name)
	case inUse && !r.Update:
		return t, classroom.Errorf(classroom.Conflict, "A template named %q already exists. Choose another name, or ask to update it.", r.Name)
	}
	return t, c.checkRoom(ctx, q, t.Owner, t.row)
}

// Rebuild builds the design of a template's newest version again, with nothing cached.
func (c *Catalog) Rebuild(ctx context.Context, owner Owner, name string) (Template, error) {
	t, err := c.Own(ctx, owner, name)
	if err != nil {
		return t, err
	}
	b, ok := t.Current()
	if !ok {
		b = t.Builds[0]
	}
	if b.Design.Private {
		return t, classroom.Errorf(classroom.Conflict, "The template %q cannot be built from what is stored: %s.", t.Name, errNoLogin)
	}
	return c.Build(ctx, owner, Request{Name: t.Name, Design: b.Design, Update: true, Fresh: true})
}

// Own is Get for a template that an owner may change, and whose logs they may read.
func (c *Catalog) Own(ctx context.Context, owner Owner, name string) (Template, error) {
	t, err := c.Get(ctx, owner, name)
	if err == nil {
		err = owner.mayChange(t)
	}
	return t, err
}

// Stop fails the builds of a template that have yet to finish.
func (c *Catalog) Stop(ctx context.Context, owner Owner, name string) error {
	t, err := c.Own(ctx, owner, name)
	for _, b := range t.Builds {
		if err == nil && !b.Finished() {
			err = c.end(ctx, b.row, recipe.Result{}, errStopped)
			c.interrupt(b.row)
		}
	}
	return err
}

// Delete removes a template with all its versions, unless a published exercise names it. Sandboxes that started from it go on.
func (c *Catalog) Delete(ctx context.Context, owner Owner, name string) error {
	t, err := c.Own(ctx, owner, name)
	if err != nil {
		return err
	}
	err = c.config.DB.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		uses, err := usesOf(ctx, q, t)
		if err == nil && len(uses) > 0 {
			err = classroom.Errorf(classroom.Conflict, "The template %q cannot be deleted while published exercises name it (%d in all courses).", t.Name, len(uses))
		}
		if err != nil {
			return err
		}
		return q.DeleteTemplate(ctx, t.row)
	})
	if err != nil {
		return err
	}
	for _, b := range t.Builds {
		c.interrupt(b.row)
	}
	c.tidySoon()
	return nil
}

// usesOf lists the published exercises, of any course, that name a template.
func usesOf(ctx context.Context, q *query.Queries, t Template) ([]query.ListUsesRow, error) {
	if !t.Owner.Shared() {
		return nil, nil
	}
	rows, err := q.ListUses(ctx)
	return slices.DeleteFunc(rows, func(row query.ListUsesRow) bool {
		name, _ := Split(row.Template)
		return name != t.Name
	}), err
}
