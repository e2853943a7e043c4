package draft

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"slices"

	"sparkler/classroom/draft/internal/query"
)

// maxTraces bounds the clients, and the names of a person's own files, that an origin remembers.
const maxTraces = 1000

// origin is where a pruned log starts, with what must still be known of the
// edits before it. The zero value is that of a whole log.
type origin struct {
	version int64
	// Added are the names that the draft has had, so that a removed starter file stays away.
	Added []string `json:"added,omitempty"`
	// Typed are the files that somebody typed in, and LastTyped is when: a merge goes by both.
	Typed     []string `json:"typed,omitempty"`
	LastTyped int64    `json:"last_typed,omitempty"`
	// Clients are in the order in which they last typed.
	Clients []Confirmation `json:"clients,omitempty"`
}

// Confirmation says that a client's edits up to Seq are in the draft.
type Confirmation struct {
	Client string `json:"client"`
	Seq    int64  `json:"seq"`
}

// Origin stands in for the pruned edits, for a client whose version is among them.
type Origin struct {
	Version   int64          `json:"version"`
	Files     []File         `json:"files"`
	Confirmed []Confirmation `json:"confirmed"`
}

func findOrigin(ctx context.Context, q *query.Queries, id int64) (origin, error) {
	row, err := q.FindOrigin(ctx, id)
	if errors.Is(err, sql.ErrNoRows) {
		return origin{}, nil
	} else if err != nil {
		return origin{}, err
	}
	o := origin{version: row.Version}
	err = json.Unmarshal([]byte(row.Traces), &o)
	return o, err
}

func (o *origin) write(ctx context.Context, q *query.Queries, id int64) error {
	traces, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return q.SetOrigin(ctx, query.SetOriginParams{DraftID: id, Version: o.version, Traces: string(traces)})
}

// absorb moves the origin past an edit.
func (o *origin) absorb(e query.ListFirstEditsRow) {
	o.version = e.Version
	if Kind(e.Kind) == Add && (!e.AuthorID.Valid || len(o.Added) < maxTraces) {
		o.Added = including(o.Added, e.File)
	}
	if e.AuthorID.Valid {
		o.Typed, o.LastTyped = including(o.Typed, e.File), max(o.LastTyped, e.SavedAt)
	}
	if e.Client != "" {
		o.Clients = slices.DeleteFunc(o.Clients, func(c Confirmation) bool { return c.Client == e.Client })
		o.Clients = append(o.Clients, Confirmation{e.Client, e.Seq})
	}
}

// trim forgets what no longer matters to a draft that has these files.
func (o *origin) trim(files fileSet) {
	o.Typed = slices.DeleteFunc(o.Typed, func(name string) bool { return files.index(name) < 0 })
	o.Clients = o.Clients[max(0, len(o.Clients)-maxTraces):]
}

func including(names []string, more ...string) []string {
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// namesEverHad reads the origin last, so that pruning cannot move a name past it.
func namesEverHad(ctx context.Context, q *query.Queries, id int64) ([]string, error) {
	names, err := q.ListAddedFiles(ctx, id)
	if err != nil {
		return nil, err
	}
	o, err := findOrigin(ctx, q, id)
	return append(names, o.Added...), err
}

// catchUp returns the first edits after the version since. If some of them are
// pruned, it returns the origin and the first edits after that.
func catchUp(ctx context.Context, q *query.Queries, row query.FindDraftRow, since int64) (*Origin, []Edit, error) {
	if since == row.Version {
		return nil, []Edit{}, nil
	}
	if err := checkRestart(ctx, q, row, since); err != nil {
		return nil, nil, err
	}
	o, err := findOrigin(ctx, q, row.ID)
	if err != nil {
		return nil, nil, err
	}
	var start *Origin
	if since < o.version {
		files, err := filesAt(ctx, q, row, o.version)
		if err != nil {
			return nil, nil, err
		}
		start, since = &Origin{o.version, append([]File{}, files...), append([]Confirmation{}, o.Clients...)}, o.version
	}
	entries, err := readPage(ctx, q, row, since)
	return start, entries, err
}
