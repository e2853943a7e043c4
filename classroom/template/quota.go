package template

import (
	"context"

	"sparkler/classroom"
	"sparkler/classroom/sandbox"
	"sparkler/classroom/template/internal/query"
	"sparkler/vmm"
)

const (
	operatorQuota = 200
	// maxUnfinished bounds the builds that one owner has waiting or running.
	maxUnfinished = 8
	// diskShares is how many keys or courses it takes to fill the store.
	diskShares = 4
)

var errOperatorOnly = classroom.Errorf(sandbox.OverQuota, "On this server, only the operator may build templates.")

// holdings is what an owner has.
type holdings struct {
	templates, unfinished int
	// othersTake is the disk of all the templates but one. The operator's is not counted.
	othersTake int64
}

func (c *Catalog) holdingsOf(ctx context.Context, q *query.Queries, owner Owner, but int64) (h holdings, err error) {
	rows, err := q.ListHoldings(ctx, query.ListHoldingsParams{KeyID: owner.key, CourseID: owner.course})
	if err != nil {
		return h, err
	}
	for _, row := range rows {
		h.templates, h.unfinished = h.templates+1, h.unfinished+int(row.Unfinished)
		if row.ID == but || owner == Operator {
			continue
		}
		t, err := c.load(ctx, q, query.Template{ID: row.ID})
		if err != nil {
			return h, err
		}
		for _, b := range t.Builds {
			h.othersTake += c.weigh(b)
		}
	}
	return h, nil
}

func (c *Catalog) weigh(b Build) int64 { return c.config.Builder.Roots.Weigh(b.root, b.uploads()...) }

// share is the disk of a key or a course.
func (c *Catalog) share() int64 { return c.config.Builder.Roots.Limit / diskShares }

// checkRoom refuses one more build of a template, which is 0 for a new one. Its own older versions make way, in prune.
func (c *Catalog) checkRoom(ctx context.Context, q *query.Queries, owner Owner, template int64) error {
	held, err := c.holdingsOf(ctx, q, owner, template)
	quota := max(c.config.Quota, 0)
	if owner == Operator {
		quota = operatorQuota
	}
	switch {
	case err != nil:
		return err
	case quota == 0:
		return errOperatorOnly
	case template == 0 && held.templates >= quota:
		return classroom.Errorf(sandbox.OverQuota, "A %s may have %d templates. Delete one first.", owner, quota)
	case held.othersTake >= c.share():
		return classroom.Errorf(sandbox.OverQuota, "A %s's templates may take %d MB, with their older versions. Delete one first.", owner, c.share()/vmm.MB)
	case held.unfinished >= maxUnfinished:
		return classroom.Errorf(sandbox.OverQuota, "%d of your builds have yet to finish. Wait for one.", maxUnfinished)
	}
	return nil
}
