package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
	"unicode/utf16"

	"github.com/gorilla/websocket"

	"sparkler/classroom/draft"
)

// These are as in static/src/draft.
const (
	socketGap, postGap = 50 * time.Millisecond, 400 * time.Millisecond
	patience           = 8 * time.Second
	maxBatch           = 150 // edits, which is about what a page puts on its socket
)

const clientName = "simulated-page-load"

// editor saves a student's keys as the page does: on the socket, or else by
// POST, again and again until the log has them.
type editor struct {
	*browser
	path string // under /api and /ws
	// opened is the draft before the first key.
	opened  draft.Snapshot
	socket  *websocket.Conn
	redial  time.Time
	version int64
	length  int // of the file on screen
	pressed int
	pending []draft.Edit
	// resent counts the edits that went out more than once.
	resent int
}

func (e *editor) open(ctx context.Context) (err error) {
	if err := e.call(ctx, http.MethodGet, "/api"+e.path, nil, &e.opened); err != nil {
		return err
	}
	e.version, e.length = e.opened.Version, len(e.opened.Files[0].Content)
	if e.socket, err = e.dial(ctx, "/ws"+e.path); err != nil {
		return err
	}
	return e.save(ctx)
}

func (e *editor) close() {
	if e.socket != nil {
		_ = e.socket.Close()
	}
	e.socket, e.redial = nil, time.Now().Add(retryDelay())
}

// typeAll returns when every key is acknowledged, or ctx ends.
func (e *editor) typeAll(ctx context.Context, s script, start time.Time) {
	for next := start; e.pressed < len(s.keys) || len(e.pending) > 0; {
		wait := time.Until(next)
		if len(e.pending) == 0 {
			wait = max(wait, time.Until(start.Add(s.at[e.pressed])))
		}
		if !sleep(ctx, wait) {
			return
		}
		for due := s.pressedBy(time.Since(start)); e.pressed < due; {
			e.press(s.keys[e.pressed], start.Add(s.at[e.pressed]))
		}
		next = time.Now().Add(socketGap)
		if err := e.save(ctx); err != nil {
			next = time.Now().Add(retryDelay())
		} else if e.socket == nil {
			next = time.Now().Add(postGap)
		}
	}
}

func (e *editor) press(key rune, at time.Time) {
	var changes []byte
	switch key {
	case backspace: // It only ever follows a letter.
		e.length--
		changes = fmt.Appendf(nil, `[%d,[1]]`, e.length)
	case '\n':
		changes = fmt.Appendf(nil, `[%d,[0,"",""]]`, e.length)
		e.length++
	default:
		text, _ := json.Marshal(string(key)) // Every string can be written.
		changes = fmt.Appendf(nil, `[%d,[0,%s]]`, e.length, text)
		e.length += utf16.RuneLen(key)
	}
	e.pressed++
	e.pending = append(e.pending, draft.Edit{
		Kind: draft.Change, File: e.opened.Files[0].Name, Changes: changes, Client: clientName, Seq: int64(e.pressed), At: at.UnixMilli(),
	})
}

// answer is as much of a draft.Answer as a lone typist needs.
type answer struct {
	Type    string
	Entries []struct{ Seq int64 }
}

func (e *editor) save(ctx context.Context) error {
	edits := e.pending[:min(len(e.pending), maxBatch)]
	batch, err := json.Marshal(draft.Batch{Draft: e.opened.Draft, Version: e.version, Now: time.Now().UnixMilli(), Edits: edits})
	if err != nil {
		return err
	}
	if e.socket == nil && time.Now().After(e.redial) {
		if e.socket, err = e.dial(ctx, "/ws"+e.path); err != nil {
			e.close()
		}
	}
	var a answer
	if e.socket != nil {
		if a, err = e.exchange(batch); err != nil {
			e.close()
		}
		if a.Type != "answer" {
			e.resent += len(edits)
		}
	}
	if a.Type != "answer" {
		if err := e.call(ctx, http.MethodPost, "/api"+e.path, batch, &a); err != nil {
			return err
		}
	}
	for _, entry := range a.Entries {
		for e.version++; len(e.pending) > 0 && e.pending[0].Seq <= entry.Seq; {
			e.pending = e.pending[1:]
		}
	}
	return nil
}

func (e *editor) exchange(batch []byte) (answer, error) {
	deadline := time.Now().Add(patience)
	_, _ = e.socket.SetWriteDeadline(deadline), e.socket.SetReadDeadline(deadline)
	if err := e.socket.WriteMessage(websocket.TextMessage, batch); err != nil {
		return answer{}, err
	}
	for {
		var a answer
		if err := receive(e.socket, &a); err != nil || a.Type != "news" {
			return a, err
		}
	}
}
