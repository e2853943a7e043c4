package draft

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
)

const maxPageSteps = 10_000

// ErrHistoryChanged is a read of a History that a merge, an erasure or pruning came in the way of.
var ErrHistoryChanged = classroom.Errorf(classroom.Conflict, "The draft's history changed while it was read. Try again.")

// History is what is kept of a draft's log, up to the moment when it was opened.
type History struct {
	// Draft is as in a Snapshot.
	Draft string
	// Oldest and Latest are the versions that can be read.
	Oldest, Latest int64
	// PrunedUntil is when the last edit that somebody typed and that is no longer kept was saved, or zero.
	PrunedUntil time.Time

	q     *query.Queries
	row   query.FindDraftRow
	owner int64
}

// Step is an edit with its author.
type Step struct {
	Edit
	// AuthorID is 0 for what Sparkler did itself, such as adding a starter file.
	AuthorID int64 `json:"-"`
}

// OpenHistory returns the history of a person's draft, or sql.ErrNoRows if they
// have none. It checks nobody's right to see it.
func OpenHistory(ctx context.Context, d *db.DB, personID, exerciseID int64) (History, error) {
	return openHistory(ctx, d, key{personID: personID, exerciseID: exerciseID})
}

func openHistory(ctx context.Context, d *db.DB, k key) (History, error) {
	q := query.New(d)
	row, err := k.row(ctx, q)
	if err != nil {
		return History{}, err
	}
	o, err := findOrigin(ctx, q, row.ID)
	h := History{Draft: row.Token, Oldest: o.version, Latest: row.Version, q: q, row: row, owner: k.personID}
	if o.LastTyped != 0 {
		h.PrunedUntil = time.UnixMilli(o.LastTyped).UTC()
	}
	return h, err
}

// Files returns the draft at a version from Oldest to Latest.
func (h History) Files(ctx context.Context, version int64) ([]File, error) {
	files, err := filesAt(ctx, h.q, h.row, version)
	return append([]File{}, files...), err
}

func filesAt(ctx context.Context, q *query.Queries, row query.FindDraftRow, version int64) (fileSet, error) {
	row.Version = version
	h, err := replay(ctx, q, row)
	return h.files, err
}

// Steps returns a page of the edits after a version, and none only after the latest.
func (h History) Steps(ctx context.Context, since int64) ([]Step, error) {
	last := min(h.Latest, since+maxPageSteps)
	sizes, err := h.q.ListEditSizes(ctx, query.ListEditSizesParams{DraftID: h.row.ID, Since: since, Until: last})
	if err != nil {
		return nil, err
	}
	until := pageEnd(since, sizes)
	rows, err := h.q.ListSteps(ctx, query.ListStepsParams{DraftID: h.row.ID, Since: since, Until: until})
	if err != nil {
		return nil, err
	}
	if int64(len(sizes)) != last-since || int64(len(rows)) != until-since {
		return nil, ErrHistoryChanged
	}
	steps := make([]Step, len(rows))
	for i, row := range rows {
		steps[i] = Step{Edit{Kind: Kind(row.Kind), File: row.File, Client: row.Client, Seq: row.Seq, At: row.TypedAt}, row.AuthorID.Int64}
		if err := steps[i].setBody(row.Body); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// Coauthors names those besides the owner who typed, as far as they still have an account.
func (h History) Coauthors(ctx context.Context) (map[int64]string, error) {
	rows, err := h.q.ListCoauthors(ctx, query.ListCoauthorsParams{Owner: h.owner, DraftID: h.row.ID})
	names := make(map[int64]string, len(rows))
	for _, row := range rows {
		names[row.ID] = row.Name
	}
	return names, err
}
