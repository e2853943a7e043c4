package draft

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
)

// The most that one write prunes, so that it keeps no keystroke waiting.
const (
	pruneEdits = 500
	pruneBytes = 1 << 20
)

// Prune deletes from the start of every log the edits that were saved before
// cutoff, and counts them. No draft's files or version change. A draft that
// fails does not keep the others from being pruned.
func Prune(ctx context.Context, d *db.DB, cutoff time.Time) (total int64, failure error) {
	for after := int64(0); ; {
		rows, err := query.New(d).ListAgedDrafts(ctx, query.ListAgedDraftsParams{After: after, Cutoff: cutoff.UnixMilli()})
		if err != nil || len(rows) == 0 {
			return total, errors.Join(failure, err)
		}
		for _, row := range rows {
			after = row.ID
			for pruned := int64(1); pruned > 0; total += pruned {
				if pruned, err = pruneSome(ctx, d, query.FindDraftRow(row), cutoff); err != nil && failure == nil {
					failure = fmt.Errorf("prune draft %d: %w", row.ID, err)
				}
			}
		}
	}
}

// pruneSome moves a draft's origin forward by one write, after which its log is whole again.
func pruneSome(ctx context.Context, d *db.DB, row query.FindDraftRow, cutoff time.Time) (pruned int64, err error) {
	q := query.New(d)
	o, err := findOrigin(ctx, q, row.ID)
	if err != nil {
		return 0, err
	}
	edits, err := q.ListFirstEdits(ctx, query.ListFirstEditsParams{DraftID: row.ID, Most: pruneEdits})
	if err != nil {
		return 0, err
	}
	size := int64(0)
	for _, e := range edits {
		if e.SavedAt >= cutoff.UnixMilli() || size >= pruneBytes {
			break
		}
		o.absorb(e)
		pruned, size = pruned+1, size+e.Size
	}
	if pruned == 0 {
		return 0, nil
	}
	files, err := filesAt(ctx, q, row, o.version)
	if err != nil {
		return 0, err
	}
	checkpoint, err := json.Marshal(files)
	if err != nil {
		return 0, err
	}
	o.trim(files)
	err = d.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		token, err := q.FindToken(ctx, row.ID)
		if errors.Is(err, sql.ErrNoRows) || err == nil && token != row.Token {
			return errOvertaken
		}
		// Any failure undoes the whole write, so the steps need not stop at the first.
		return errors.Join(
			err,
			o.write(ctx, q, row.ID),
			q.SetCheckpoint(ctx, query.SetCheckpointParams{DraftID: row.ID, Version: o.version, Files: string(checkpoint)}),
			q.DeleteCheckpointsBefore(ctx, query.DeleteCheckpointsBeforeParams{DraftID: row.ID, Version: o.version}),
			q.DeleteEditsUntil(ctx, query.DeleteEditsUntilParams{DraftID: row.ID, Until: o.version}),
		)
	})
	if errors.Is(err, errOvertaken) {
		return 0, nil // It was merged or erased meanwhile.
	} else if err != nil {
		return 0, err
	}
	return pruned, nil
}
