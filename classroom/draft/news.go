package draft

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"sparkler/classroom/draft/internal/query"
)

// Cursor is a selection in a file, in UTF-16 units. The zero Cursor is none.
type Cursor struct {
	File   string `json:"file"`
	Anchor int    `json:"anchor"`
	Head   int    `json:"head"`
}

func (c Cursor) follow(edit Edit) Cursor {
	switch {
	case c.File == "" || c.File != edit.File:
		return c
	case edit.Kind == Change:
		return Cursor{c.File, edit.parsed.follow(c.Anchor), edit.parsed.follow(c.Head)}
	}
	return Cursor{}
}

// Peer is another Editor of the same draft.
type Peer struct {
	// ID tells a person's pages apart.
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Owner says that it is this person's draft, and Self that it is another page of whoever is told.
	Owner  bool   `json:"owner"`
	Self   bool   `json:"self"`
	Cursor Cursor `json:"cursor,omitzero"`
}

// News is what an Editor has not heard yet, however much has happened.
type News struct {
	// Entries are the log after the version Since.
	Since   int64  `json:"since"`
	Entries []Edit `json:"entries"`
	// Peers are all of them, with their cursors as of Version.
	Version int64  `json:"version"`
	Peers   []Peer `json:"peers"`
}

// Next waits for news. There is none before the editor's first batch, and an
// editor that is slow to ask holds nobody up. After an error, close the editor.
func (e *Editor) Next(ctx context.Context) (News, error) {
	var tick <-chan time.Time
	if !e.owns() {
		// Somebody who has left the staff should not go on being shown as watching.
		ticker := time.NewTicker(rightsLast)
		defer ticker.Stop()
		tick = ticker.C
	}
	for {
		woken := false
		select {
		case <-ctx.Done():
			return News{}, ctx.Err()
		case <-tick:
		case <-e.recheck:
		case <-e.wakeUp:
			woken = true
		}
		if _, err := e.allowed(ctx, rightsLast); err != nil {
			return News{}, err
		}
		if news, token := e.look(); woken && token != "" {
			err := e.read(ctx, &news, token)
			return news, err
		}
	}
}

// look returns the news without its entries, and the name of the log that they must come from.
func (e *Editor) look() (News, string) {
	d := e.desk
	// Waiting for a save to end keeps its edits and its cursor together.
	d.writing.Lock()
	defer d.writing.Unlock()
	d.mu.Lock()
	defer d.mu.Unlock()
	news := News{Since: e.sent, Entries: []Edit{}, Version: d.version, Peers: []Peer{}}
	for _, other := range d.editors {
		if other != e {
			news.Peers = append(news.Peers, Peer{ID: other.id, Name: other.who.Name, Owner: other.owns(), Self: other.who.ID == e.who.ID, Cursor: other.cursor})
		}
	}
	return news, e.token
}

func (e *Editor) read(ctx context.Context, news *News, token string) error {
	if news.Since >= news.Version {
		return nil
	}
	d := e.desk
	row, err := d.row(ctx)
	if errors.Is(err, sql.ErrNoRows) || err == nil && row.Token != token {
		return errOtherDraft
	} else if err != nil {
		return err
	}
	row.Version = news.Version
	if err := d.store.reads.Check(e.who.Owner()); err != nil {
		return err
	}
	if news.Entries, err = readPage(ctx, query.New(d.store.db), row, news.Since); err != nil {
		return err
	}
	d.store.reads.Charge(e.who.Owner(), nil, news.Entries)
	d.mu.Lock()
	defer d.mu.Unlock()
	if e.sent = max(e.sent, news.Since+int64(len(news.Entries))); e.sent < news.Version {
		e.wake()
	}
	return nil
}
