package draft

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math/bits"
	"time"

	"sparkler/classroom/draft/internal/query"
)

// A checkpoint is due when reading the log since the last one takes this much.
const (
	checkpointEdits = 200
	checkpointCost  = 16 << 20
)

// The limits on one page of the log. A page has at least one edit.
const (
	maxPageEdits = maxBatchEdits
	maxPageBytes = MaxBatchBytes
)

// editOverhead is about how many bytes an edit takes besides its file's name and its text.
const editOverhead = 64

// errOvertaken is a write that another one to the same draft came before.
var errOvertaken = errors.New("the draft has moved on")

// head is a draft at the end of its log.
type head struct {
	query.FindDraftRow
	files fileSet
	// What it took to get here from the last checkpoint.
	edits, cost int
}

// replay needs no transaction: the log up to the row's version never changes.
func replay(ctx context.Context, q *query.Queries, row query.FindDraftRow) (head, error) {
	h := head{FindDraftRow: row}
	checkpoint, err := q.FindCheckpoint(ctx, query.FindCheckpointParams{DraftID: row.ID, Until: row.Version})
	if err == nil {
		err = json.Unmarshal([]byte(checkpoint.Files), &h.files)
	}
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return head{}, fmt.Errorf("read a checkpoint of draft %d: %w", row.ID, err)
	}
	edits, err := readEdits(ctx, q, row.ID, checkpoint.Version, row.Version)
	if err != nil {
		return head{}, err
	}
	for _, edit := range edits {
		h.edits++
		h.cost += h.files.cost(edit)
		if h.files, _, err = h.files.apply(edit); err != nil {
			return head{}, fmt.Errorf("replay draft %d to version %d: %w", row.ID, checkpoint.Version+int64(h.edits), err)
		}
	}
	return h, nil
}

// readPage returns the first edits after the version since.
func readPage(ctx context.Context, q *query.Queries, row query.FindDraftRow, since int64) ([]Edit, error) {
	if since == row.Version {
		return []Edit{}, nil
	}
	sizes, err := q.ListEditSizes(ctx, query.ListEditSizesParams{DraftID: row.ID, Since: since, Until: min(row.Version, since+maxPageEdits)})
	if err != nil {
		return nil, err
	}
	return readEdits(ctx, q, row.ID, since, pageEnd(since, sizes))
}

// pageEnd returns the last version of a page that starts after since, given its edits' sizes.
func pageEnd(since int64, sizes []int64) int64 {
	until, total := since, int64(0)
	for _, size := range sizes {
		if total += size; total > maxPageBytes && until > since {
			break
		}
		until++
	}
	return until
}

func readEdits(ctx context.Context, q *query.Queries, id, since, until int64) ([]Edit, error) {
	rows, err := q.ListEdits(ctx, query.ListEditsParams{DraftID: id, Since: since, Until: until})
	if err != nil {
		return nil, err
	}
	if int64(len(rows)) != until-since {
		return nil, fmt.Errorf("the log of draft %d has a gap between versions %d and %d", id, since, until)
	}
	edits := make([]Edit, len(rows))
	for i, row := range rows {
		edits[i] = Edit{Kind: Kind(row.Kind), File: row.File, Client: row.Client, Seq: row.Seq, At: row.TypedAt}
		if err := edits[i].setBody(row.Body); err != nil {
			return nil, fmt.Errorf("read version %d of draft %d: %w", since+int64(i)+1, id, err)
		}
	}
	return edits, nil
}

// setBody reads what the log stores of an edit of e's kind.
func (e *Edit) setBody(body string) error {
	switch e.Kind {
	case Change:
		e.Changes = json.RawMessage(body)
	case Add, Remove:
		return e.Content.UnmarshalJSON([]byte(body))
	case Skip:
	}
	return nil
}

// extension is what one write adds to a log. It is encoded beforehand, to keep
// the database's one writer free.
type extension struct {
	advance    query.AdvanceDraftParams
	rows       []query.CreateEditParams
	checkpoint string
	// after is the draft once this is written.
	after head
}

// extend prepares to append edits, which lead from h to files.
func (h head) extend(edits []Edit, files fileSet, author sql.NullInt64, now time.Time) (extension, error) {
	x := extension{advance: query.AdvanceDraftParams{
		ID: h.ID, Token: h.Token, Previous: h.Version, Next: h.Version + int64(len(edits)), StarterID: h.StarterID,
	}}
	cost := h.cost
	for i, edit := range edits {
		body := []byte(edit.Changes)
		if edit.Kind != Change {
			body, _ = edit.Content.MarshalJSON() // Every text can be written.
		}
		x.rows = append(x.rows, query.CreateEditParams{
			DraftID: h.ID, Version: h.Version + int64(i) + 1, AuthorID: author, Client: edit.Client, Seq: edit.Seq,
			TypedAt: edit.At, SavedAt: now.UnixMilli(), Kind: string(edit.Kind), File: edit.File, Body: string(body),
		})
		cost += files.cost(edit)
	}
	x.after = head{FindDraftRow: h.FindDraftRow, files: files, edits: h.edits + len(edits), cost: cost}
	x.after.Version = x.advance.Next
	if len(edits) > 0 && (x.after.edits >= checkpointEdits || cost >= checkpointCost) {
		checkpoint, err := json.Marshal(files)
		if err != nil {
			return extension{}, err
		}
		x.checkpoint, x.after.edits, x.after.cost = string(checkpoint), 0, 0
	}
	return x, nil
}

// size is about how many bytes the edits take up.
func (x extension) size() int {
	size := 0
	for _, row := range x.rows {
		size += editOverhead + len(row.File) + len(row.Body)
	}
	return size
}

func (x extension) write(ctx context.Context, q *query.Queries) error {
	if advanced, err := q.AdvanceDraft(ctx, x.advance); err != nil {
		return err
	} else if advanced == 0 {
		return errOvertaken
	}
	for _, row := range x.rows {
		if err := q.CreateEdit(ctx, row); err != nil {
			return err
		}
	}
	if x.checkpoint == "" {
		return nil
	}
	// Each stretch of the log keeps only its last checkpoint, and the larger the draft, the
	// longer the stretch. Otherwise every few keystrokes would store all the files again.
	if stretch := int64(1) << bits.Len(uint(len(x.checkpoint)/freeBytes)); stretch > checkpointEdits {
		err := q.DeleteCheckpointsFrom(ctx, query.DeleteCheckpointsFromParams{DraftID: x.advance.ID, Version: x.advance.Next - x.advance.Next%stretch})
		if err != nil {
			return err
		}
	}
	return q.CreateCheckpoint(ctx, query.CreateCheckpointParams{DraftID: x.advance.ID, Version: x.advance.Next, Files: x.checkpoint})
}
