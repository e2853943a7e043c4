package live

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"time"
)

const (
	// updateGap is how long changes gather after an update. One that follows a quiet moment leaves at once.
	updateGap = 40 * time.Millisecond
	// Window is the most updates that a page has not yet confirmed. Without it, a
	// slow page's backlog would pile up in the network's buffers.
	Window = 8
)

// Update is the latest state of the parts that have changed. A view's first has them all.
type Update struct {
	// N counts a view's updates from 1. The page confirms it with {"type": "seen", "n": N}.
	N     int64                      `json:"n"`
	Parts map[string]json.RawMessage `json:"parts"`
}

// Run passes updates to send until that fails, ctx ends or the viewer loses
// their right. While send or the page is slow, changes only mark their parts.
func (v *View) Run(ctx context.Context, send func(Update) error) error {
	update := Update{N: 1}
	digests, due := map[string][sha256.Size]byte{}, map[string]time.Time{}
	for {
		parts, later, err := v.take(update.N, due)
		if err != nil {
			return err
		}
		update.Parts = map[string]json.RawMessage{}
		for _, p := range parts {
			text, err := v.encode(ctx, p)
			if err != nil {
				return err
			}
			digest := sha256.Sum256(text)
			if update.N == 1 || p.changes && string(text) != "{}" || !p.changes && digest != digests[p.name] {
				update.Parts[p.name], digests[p.name] = text, digest
			}
		}
		var again <-chan time.Time
		wake := v.wake
		if len(update.Parts) > 0 {
			if err := send(update); err != nil {
				return err
			}
			update.N++
			again, wake = time.After(updateGap), nil
		} else if later {
			again = time.After(updateGap)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-wake:
		case <-again:
		}
	}
}

// take returns the marked parts that may go into update n, and whether others wait for their time.
func (v *View) take(n int64, due map[string]time.Time) (parts []part, later bool, err error) {
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	if v.refusal != nil || n > v.seen+Window {
		return nil, false, v.refusal
	}
	now := time.Now()
	for _, p := range v.parts {
		switch {
		case !v.dirty[p.name]:
		case now.Before(due[p.name]):
			later = true
		default:
			delete(v.dirty, p.name)
			parts, due[p.name] = append(parts, p), now.Add(p.gap)
		}
	}
	return parts, later, nil
}

func (v *View) encode(ctx context.Context, p part) ([]byte, error) {
	state, err := p.render(v, ctx)
	if err != nil {
		return nil, fmt.Errorf("render the part %q: %w", p.name, err)
	}
	return json.Marshal(state)
}

func (v *View) confirm(request json.RawMessage) error {
	var seen struct{ N int64 }
	if err := decode(request, &seen); err != nil {
		return err
	}
	v.hub.mu.Lock()
	defer v.hub.mu.Unlock()
	// The cap keeps the window's end from overflowing.
	v.seen = max(v.seen, min(seen.N, 1<<53))
	signal(v.wake)
	return nil
}

// changes returns the entries of now that differ from before, and nil for those that have gone.
func changes[T comparable](before, now map[int64]T) map[int64]*T {
	changed := map[int64]*T{}
	for id, entry := range now {
		if old, had := before[id]; !had || old != entry {
			changed[id] = new(entry)
		}
	}
	for id := range before {
		if _, stays := now[id]; !stays {
			changed[id] = nil
		}
	}
	return changed
}
