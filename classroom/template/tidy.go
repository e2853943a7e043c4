package template

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/template/internal/query"
)

// keptBuilds is how many versions a template keeps, and how many failures.
const keptBuilds = 5

// prune forgets a template's older builds, but for the versions that published exercises name.
func (c *Catalog) prune(ctx context.Context, template int64) error {
	return c.config.DB.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		row, err := q.TemplateByID(ctx, template)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		t, err := c.load(ctx, q, row)
		if err != nil {
			return err
		}
		uses, err := usesOf(ctx, q, t)
		seen := map[State]int{}
		for _, b := range t.Builds {
			named := slices.ContainsFunc(uses, func(use query.ListUsesRow) bool {
				_, number := Split(use.Template)
				return number == b.Number
			})
			if seen[b.State]++; err == nil && b.Finished() && seen[b.State] > keptBuilds && !named {
				err = q.DeleteBuild(ctx, b.row)
			}
		}
		return err
	})
}

// tidy removes the files that no template needs. With adopt, it also puts in line the builds that nobody is at.
func (c *Catalog) tidy(adopt bool) error {
	q := query.New(c.config.DB)
	rows, err := q.ListAllBuilds(c.ctx)
	if _, statErr := os.Stat(c.dir()); err != nil || len(rows) == 0 && statErr != nil {
		return err
	}
	unlock, err := c.config.Builder.Roots.Lock(c.ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := c.config.DB.Write(c.ctx, func(tx *db.Tx) error { return query.New(tx).DeleteWithoutKey(c.ctx) }); err != nil {
		return err
	}
	// Another process may have built more while this one waited for the lock.
	if rows, err = q.ListAllBuilds(c.ctx); err != nil {
		return err
	}
	var versions, uploads []string
	logs := map[string]bool{}
	for _, row := range rows {
		b, err := buildOf(row)
		if err != nil {
			return err
		}
		versions, logs[c.logPath(b.row)] = append(versions, b.root), true
		for _, step := range b.Design.Steps {
			uploads = append(uploads, step.Upload)
		}
		if !b.Finished() && adopt && c.CanBuild() == nil {
			c.enqueue(b.row, nil)
		}
	}
	entries, _ := os.ReadDir(c.logDir()) // there are none before the first build
	for _, entry := range entries {
		if name := filepath.Join(c.logDir(), entry.Name()); !logs[name] {
			err = errors.Join(err, os.Remove(name))
		}
	}
	// The files' own times go by the system's clock.
	return errors.Join(err, c.config.Builder.Roots.Sweep(time.Now(), versions, uploads))
}

func (c *Catalog) dir() string { return filepath.Join(c.config.DB.Dir(), db.TemplatesDir) }
