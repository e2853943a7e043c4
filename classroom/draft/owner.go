package draft

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"sparkler/classroom/db"
	"sparkler/classroom/draft/internal/query"
	"sparkler/exercises"
)

// HandOver gives one person's draft of an exercise to another, as part of its
// caller's write, and checks nobody's right to do so. If both have one, the two
// logs become one. The draft that was typed in last stays in the editor, and what
// was typed in the other is put beside it in files that end in ".merged.txt".
func HandOver(ctx context.Context, tx *db.Tx, fromID, toID, exerciseID int64, now time.Time) error {
	q := query.New(tx)
	older, err := q.FindDraft(ctx, query.FindDraftParams{Owner: fromID, ExerciseID: exerciseID})
	if err != nil {
		return err
	}
	newer, err := q.FindDraft(ctx, query.FindDraftParams{Owner: toID, ExerciseID: exerciseID})
	if errors.Is(err, sql.ErrNoRows) {
		return q.HandOverDraft(ctx, query.HandOverDraftParams{ID: older.ID, Owner: toID, Token: older.Token, Version: older.Version, StarterID: older.StarterID})
	} else if err != nil {
		return err
	}
	olderAt, err := lastTyped(ctx, q, older.ID)
	if err != nil {
		return err
	}
	newerAt, err := lastTyped(ctx, q, newer.ID)
	if err != nil {
		return err
	}
	if olderAt > newerAt {
		older, newer = newer, older
	}
	return join(ctx, q, older, newer, toID, time.UnixMilli(min(olderAt, newerAt)), now)
}

func lastTyped(ctx context.Context, q *query.Queries, id int64) (int64, error) {
	at, err := q.FindLastTyped(ctx, id)
	if err != nil {
		return 0, err
	}
	o, err := findOrigin(ctx, q, id)
	return max(at, o.LastTyped), err
}

// join continues the older log with the removal of its files, then the newer
// log from no files on, and then the copies. What lies between the two logs counts
// as saved at seam, the older one's end, or it would hold pruning back.
func join(ctx context.Context, q *query.Queries, older, newer query.FindDraftRow, owner int64, seam, now time.Time) error {
	first, err := replay(ctx, q, older)
	if err != nil {
		return err
	}
	second, err := replay(ctx, q, newer)
	if err != nil {
		return err
	}
	typed, err := q.ListTypedFiles(ctx, older.ID)
	if err != nil {
		return err
	}
	kept, err := findOrigin(ctx, q, older.ID)
	if err != nil {
		return err
	}
	typed = append(typed, kept.Typed...)
	later, err := findOrigin(ctx, q, newer.ID)
	if err != nil {
		return err
	}
	laterFiles, err := filesAt(ctx, q, newer, later.version)
	if err != nil {
		return err
	}
	var removals, copies []Edit
	files := second.files
	for _, f := range first.files {
		removals = append(removals, Edit{Kind: Remove, File: f.Name, Content: f.Content, At: now.UnixMilli()})
		if slices.Contains(typed, f.Name) && !slices.ContainsFunc(files, func(kept File) bool { return slices.Equal(kept.Content, f.Content) }) {
			if more, ok := files.withCopy(f, "merged"); ok {
				files, copies = more, append(copies, Edit{Kind: Add, File: more[len(more)-1].Name, Content: f.Content, At: now.UnixMilli()})
			}
		}
	}
	appendEdits := func(author int64, saved time.Time, edits ...Edit) error {
		x, err := first.extend(edits, nil, sql.NullInt64{Int64: author, Valid: author != 0}, saved)
		for i := 0; i < len(x.rows) && err == nil; i++ {
			err = q.CreateEdit(ctx, x.rows[i])
		}
		first.Version += int64(len(edits))
		return err
	}
	if err := appendEdits(0, seam, removals...); err != nil {
		return err
	}
	// Typed text is the owner's, here and in the copies, so that a later merge keeps it too.
	for _, f := range laterFiles {
		var author int64
		if slices.Contains(later.Typed, f.Name) {
			author = owner
		}
		if err := appendEdits(author, seam, Edit{Kind: Add, File: f.Name, Content: f.Content, At: now.UnixMilli()}); err != nil {
			return err
		}
	}
	if later.version > 0 {
		kept.Added, kept.LastTyped = including(kept.Added, later.Added...), max(kept.LastTyped, later.LastTyped)
		if err := kept.write(ctx, q, older.ID); err != nil {
			return err
		}
	}
	if err := q.AppendLog(ctx, query.AppendLogParams{Target: older.ID, Source: newer.ID, Shift: first.Version - later.version}); err != nil {
		return err
	}
	first.Version += newer.Version - later.version
	if err := appendEdits(owner, now, copies...); err != nil {
		return err
	}
	checkpoint, err := json.Marshal(files)
	if err != nil {
		return err
	}
	if err := q.SetCheckpoint(ctx, query.SetCheckpointParams{DraftID: older.ID, Version: first.Version, Files: string(checkpoint)}); err != nil {
		return err
	}
	if err := joinRestarts(ctx, q, older, newer, first.Version); err != nil {
		return err
	}
	if err := q.DeleteDraft(ctx, newer.ID); err != nil {
		return err
	}
	// A new token keeps an open tab from adding edits by the old versions.
	return q.HandOverDraft(ctx, query.HandOverDraftParams{ID: older.ID, Owner: owner, Token: rand.Text(), Version: first.Version, StarterID: newer.StarterID})
}

// withCopy adds a file under a name that no compiler picks up, if a program has room for it.
func (fs fileSet) withCopy(f File, why string) (fileSet, bool) {
	name := f.Name + "." + why + ".txt"
	for n := 2; fs.index(name) >= 0; n++ {
		name = fmt.Sprintf("%s.%s-%d.txt", f.Name, why, n)
	}
	more := append(slices.Clone(fs), File{name, f.Content})
	return more, exercises.CheckFiles(more.program()) == nil
}
