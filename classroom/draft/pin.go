package draft

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"sparkler/classroom"
)

// maxQuote is how many UTF-16 units of its line a Pin keeps.
const maxQuote = 200

// Pin marks a line of a draft at one version.
type Pin struct {
	Draft   string `json:"draft"`
	Version int64  `json:"version"`
	File    string `json:"file"`
	// Position is behind the line's first visible character, so that a break
	// typed at either end of the line leaves it with the text.
	Position int `json:"position"`
	// Line counts from 1, and is 0 while there is no such file. Quote is the line's start.
	Line  int    `json:"line"`
	Quote string `json:"quote"`
}

// Pin marks the line that somebody saw as quote. Their screen may have been a
// few edits behind, so it takes the nearest that reads so. It checks no rights.
func (s *Store) Pin(ctx context.Context, personID, exerciseID int64, file string, line int, quote string) (Pin, error) {
	now, err := s.Peek(ctx, personID, exerciseID)
	if err != nil {
		return Pin{}, err
	}
	p := Pin{File: file, Line: line, Quote: quote}.settle(now, false, true)
	if p.Line == 0 {
		return Pin{}, classroom.Errorf(classroom.NotFound, "The draft has no file named %.100q.", file)
	}
	return p, nil
}

// Follow returns where a pin is in now, which is that person's draft. Where the
// edits between are not kept, it goes by the line's text. It checks no rights.
func (s *Store) Follow(ctx context.Context, personID, exerciseID int64, p Pin, now Snapshot) (Pin, error) {
	if p.Draft != now.Draft || p.Version > now.Version || fileSet(now.Files).index(p.File) < 0 {
		return p.settle(now, false, true), nil
	}
	history, err := OpenHistory(ctx, s.db, personID, exerciseID)
	if err != nil {
		return p, err
	}
	// A line that was cut, or pasted over with its neighbours, may well be back elsewhere.
	rewritten := false
	for p.Version < now.Version {
		steps, err := history.Steps(ctx, p.Version)
		if errors.Is(err, ErrHistoryChanged) || err == nil && len(steps) == 0 {
			return p.settle(now, false, true), nil
		} else if err != nil {
			return p, err
		}
		for _, step := range steps[:min(int64(len(steps)), now.Version-p.Version)] {
			if p.Version++; step.File != p.File {
				continue
			}
			gone := true
			if step.Kind == Change {
				changes, err := parseChanges(step.Changes)
				if err != nil {
					return p, err
				}
				var replaced int
				p.Position, replaced = changes.carry(p.Position)
				gone = replaced > len(textOf(p.Quote))
			}
			rewritten = rewritten || gone
		}
	}
	return p.settle(now, true, rewritten), nil
}

// carry returns where a position is after the changes, and how much
// they replaced together with the character before it.
func (c changeSet) carry(position int) (moved, replaced int) {
	var before, after int
	for _, s := range c {
		length, lost := s.length, 0
		if s.replaced {
			length, lost = len(s.insert), s.length
		}
		if before < position && position <= before+s.length {
			return after + min(position-before, length), lost
		}
		before, after = before+s.length, after+length
	}
	return 0, 0
}

// settle puts a pin on a line of now: that of its Position if byPosition, or
// else its Line. With seek, the nearest line that reads as its Quote comes first.
func (p Pin) settle(now Snapshot, byPosition, seek bool) Pin {
	i := fileSet(now.Files).index(p.File)
	if i < 0 {
		p.Line = 0
		return p
	}
	text, starts := now.Files[i].Content, []int{0}
	for at, unit := range text {
		if unit == '\n' {
			starts = append(starts, at+1)
		}
	}
	starts = append(starts, len(text)+1)
	line := func(n int) Text { return text[starts[n-1] : starts[n]-1] }
	quote := func(n int) string { return line(n)[:min(len(line(n)), maxQuote)].String() }
	if byPosition {
		p.Line, _ = slices.BinarySearch(starts, p.Position+1)
	}
	last := len(starts) - 1
	p.Line = min(max(p.Line, 1), last)
	if sought := strings.TrimSpace(p.Quote); seek && sought != "" {
		reads := func(n int) bool { return n >= 1 && n <= last && strings.TrimSpace(quote(n)) == sought }
		for away := range last {
			if near := []int{p.Line - away, p.Line + away}; slices.ContainsFunc(near, reads) {
				p.Line = near[slices.IndexFunc(near, reads)]
				break
			}
		}
	}
	visible := slices.IndexFunc(line(p.Line), func(unit uint16) bool { return !unicode.IsSpace(rune(unit)) })
	p.Draft, p.Version, p.Position, p.Quote = now.Draft, now.Version, starts[p.Line-1]+visible+1, quote(p.Line)
	return p
}
