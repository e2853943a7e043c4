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

// prune forgets a template's older builds.
func (c *Catalog) prune(ctx context.Context, q *query.Queries, template int64) error {
	row, err := q.TemplateByID(ctx, template)
	if err != nil {
		return err
	}
	t, err := c.load(ctx, q, row)
	if err != nil {
		return err
	}
	old, err := c.outgrown(ctx, q, t)
	for _, b := range old {
		err = errors.Join(err, q.DeleteBuild(ctx, b.row))
	}
	return err
}

// outgrown lists the builds past keptBuilds, or past the owner's share of the disk. It spares the newest version, and those that exercises name.
func (c *Catalog) outgrown(ctx context.Context, q *query.Queries, t Template) (old []Build, err error) {
	named, err := q.ListNamed(ctx)
	if err != nil {
		return nil, err
	}
	held, err := c.holdingsOf(ctx, q, t.Owner, t.row)
	if err != nil {
		return nil, err
	}
	seen, taken := map[State]int{}, held.othersTake
	for _, b := range t.Builds {
		isNamed := t.Owner.Shared() && slices.ContainsFunc(named, func(reference string) bool {
			name, number := Split(reference)
			return name == t.Name && number == b.Number
		})
		seen[b.State]++
		taken += c.weigh(b)
		tooLarge := t.Owner != Operator && b.State == Built && seen[Built] > 1 && taken > c.share()
		if b.Finished() && (seen[b.State] > keptBuilds || tooLarge) && !isNamed {
			old = append(old, b)
		}
	}
	return old, nil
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
		uploads = append(uploads, b.uploads()...)
		if !b.Finished() && adopt && c.CanBuild() == nil {
			of, err := q.TemplateByID(c.ctx, row.TemplateID)
			if err == nil {
				c.enqueue(ownerOf(of), b.row, nil)
			} else if !errors.Is(err, sql.ErrNoRows) {
				return err
			}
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
