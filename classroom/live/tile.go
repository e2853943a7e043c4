package live

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sparkler/classroom/draft"
)

// How much of a file a tile gets: lines before and after the last edit's, and
// UTF-16 units of each.
const linesBefore, linesAfter, lineLength = 12, 8, 100

// Tile is what a wall shows of a student who is on screen.
type Tile struct {
	// Version is the draft's.
	Version int64  `json:"version"`
	File    string `json:"file"`
	// Code is the lines around the last edit, of which the first has the number First.
	Code  string `json:"code"`
	First int    `json:"first"`
	// Line and Column say where in Code that edit ended, from 0 and in UTF-16 units. Line is -1 if none was seen.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Status is running, error, output or passed, and Output the one line that goes with it.
	Status string `json:"status,omitempty"`
	Output string `json:"output,omitempty"`
	// Hidden says that Output may quote a hidden test.
	Hidden bool `json:"hidden,omitempty"`
}

// glance is what rendering needs of a student's work, taken so that Hub.mu can be let go.
type glance struct {
	place
	work
	console *Console
}

// glances returns the work of those among ids who have been in the class, with
// the code that no edit has brought read from their drafts.
func (v *View) glances(ctx context.Context, ids func() []int64) ([]glance, error) {
	h := v.hub
	var found []glance
	_ = v.withRoom(func(r *room) {
		for _, id := range ids() {
			if s := r.students[id]; s != nil && !s.arrivedAt.IsZero() {
				at := v.placeOf(r, s)
				found = append(found, glance{at, *s.in(at.exerciseID), h.consoles[at]})
			}
		}
	})
	for i := range found {
		g := &found[i]
		if len(g.code.files) > 0 {
			continue
		}
		snapshot, err := h.drafts.Peek(ctx, g.personID, g.exerciseID)
		if err != nil {
			return nil, err
		}
		g.code = code{files: snapshot.Files, version: snapshot.Version}
		if g.code.file, g.code.position, err = h.drafts.LastPlace(ctx, g.personID, g.exerciseID, snapshot.Version); err != nil {
			return nil, err
		}
		h.mu.Lock()
		h.seats(g.place, func(_ *room, s *student) {
			if w := s.in(g.exerciseID); len(w.code.files) == 0 {
				w.code = g.code
			}
		})
		h.mu.Unlock()
	}
	return found, nil
}

func (v *View) changedTiles(ctx context.Context) (any, error) {
	found, err := v.glances(ctx, func() (ids []int64) {
		for id := range v.shown {
			ids = append(ids, id)
		}
		return ids
	})
	tiles := make(map[int64]Tile, len(found))
	for _, g := range found {
		t := g.code.excerpt()
		t.Status, t.Output = g.status()
		t.Hidden = t.Status == "error" && g.last.Mistake.Hidden
		tiles[g.personID] = t
	}
	changed := changes(v.sentTiles, tiles)
	v.sentTiles = tiles
	return changed, err
}

// openedTile is one student's console, or nil. Their code comes by its draft's socket.
func (v *View) openedTile(ctx context.Context) (any, error) {
	found, err := v.glances(ctx, func() []int64 { return []int64{v.opened} })
	if len(found) == 0 {
		return nil, err
	}
	g := found[0]
	console := g.console.state(shownOutput)
	if g.console == nil && g.last.kind == ran {
		console = ConsoleState{Output: g.last.Output, Ending: g.last.Mistake.Text}
	}
	return struct {
		Student  int64        `json:"student"`
		Exercise int64        `json:"exercise"`
		Console  ConsoleState `json:"console"`
	}{g.personID, g.exerciseID, console}, nil
}

// current returns the file of the last edit, or else the likeliest.
func (c code) current() draft.File {
	if len(c.files) == 0 {
		return draft.File{}
	}
	i := slices.IndexFunc(c.files, func(f draft.File) bool { return f.Name == c.file })
	if i < 0 {
		i = slices.IndexFunc(c.files, func(f draft.File) bool { return strings.HasPrefix(strings.ToLower(f.Name), "main.") })
	}
	return c.files[max(i, 0)]
}

func (c code) excerpt() Tile {
	file := c.current()
	text, t := file.Content, Tile{Version: c.version, File: file.Name, First: 1, Line: -1}
	// Without an edit to go by, the end of a file is likelier than its start to be the student's own.
	caret, marked := len(text), c.file != "" && file.Name == c.file && c.position >= 0
	if marked {
		caret = min(c.position, len(text))
	}
	start := caret
	for before := 0; start > 0; start-- {
		if text[start-1] == '\n' {
			if before++; before > linesBefore {
				break
			}
		}
	}
	for _, unit := range text[:start] {
		if unit == '\n' {
			t.First++
		}
	}
	var lines []string
	for after := 0; start <= len(text) && after <= linesAfter; {
		end := len(text)
		if n := slices.Index(text[start:], '\n'); n >= 0 {
			end = start + n
		}
		from := start
		if start <= caret && caret <= end && marked {
			// A long line is cut so that what is being typed stays in it.
			from = max(start, caret-lineLength*3/4)
			t.Line, t.Column = len(lines), caret-from
		}
		lines = append(lines, text[from:min(end, from+lineLength)].String())
		if start = end + 1; start > caret {
			after++
		}
	}
	t.Code = strings.Join(lines, "\n")
	return t
}

// status sums up the student's last run or tests in a line.
func (g glance) status() (status, line string) {
	switch {
	case g.console != nil && g.console.running():
		return "running", lastLine(g.console.state(4 * lineLength).Output)
	case g.last.kind == "":
		return "", ""
	case !g.last.ok && g.last.Mistake.Key != "":
		return "error", g.last.Mistake.Text
	case g.last.kind == ran:
		return "output", cmp.Or(lastLine(g.last.Output), "(no output)")
	case strings.Contains(g.last.Marks, markNotRun):
		return "passed", "The visible tests pass."
	}
	return "passed", "All tests pass."
}

func lastLine(output string) string {
	output = strings.TrimSpace(output)
	return tail(output[strings.LastIndexByte(output, '\n')+1:], 2*lineLength)
}
