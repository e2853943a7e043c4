package live_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/live"
	"sparkler/vmm"
	"sparkler/web/webtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// page follows a socket as a browser does. Its fields hold the parts of both kinds of socket.
type page struct {
	t      *testing.T
	socket *webtest.Socket
	// stalled keeps it from confirming updates.
	stalled        bool
	updates, asked int64
	// heard is all that the server sent.
	heard strings.Builder
	state
}

type state struct {
	Class *struct {
		Title   string
		Current live.Exercise
		Here    bool
	}
	Figures  live.Figures
	Rows     map[int64]*live.Row
	Tiles    map[int64]*live.Tile
	Opened   *struct{ Console live.ConsoleState }
	Groups   []live.Group
	Hints    []live.Hint
	Messages []live.Message
	Watchers struct{ Wall, Close []string }
}

type incoming struct {
	Type, Message, Code string
	N, ID               int64
	Result              any
	Parts               json.RawMessage
}

func open(t *testing.T, who *webtest.Client, path string) *page {
	t.Helper()
	p := &page{t: t, socket: who.Dial(path)}
	p.next("the first update")
	return p
}

func wall(t *testing.T, who *webtest.Client, classID int64) *page {
	t.Helper()
	return open(t, who, fmt.Sprint("/ws/live/", classID))
}

func desk(t *testing.T, who *webtest.Client, slug string) *page {
	t.Helper()
	return open(t, who, "/ws/exercises/"+slug+"/live")
}

func (p *page) next(want string) (m incoming) {
	p.t.Helper()
	_ = p.socket.SetReadDeadline(time.Now().Add(vmm.Scale(time.Minute)))
	_, text, err := p.socket.ReadMessage()
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		p.t.Fatalf("got %v in the state %s, want %s", err, must(json.Marshal(p.state)), want)
	}
	if p.heard.Write(text); m.Type != "state" {
		return m
	}
	// The decoder would fill the old elements of a list, and keep what the new ones leave out.
	if strings.Contains(string(m.Parts), `"groups":`) {
		p.Groups = nil
	}
	if err := json.Unmarshal(m.Parts, &p.state); err != nil {
		p.t.Fatal(err)
	}
	maps.DeleteFunc(p.Rows, func(_ int64, row *live.Row) bool { return row == nil })
	maps.DeleteFunc(p.Tiles, func(_ int64, tile *live.Tile) bool { return tile == nil })
	if p.updates = m.N; !p.stalled {
		// If the server has closed the socket, the next read says so.
		_ = p.socket.WriteJSON(webtest.Message{"type": "seen", "n": m.N})
	}
	return m
}

func (p *page) until(want string, holds func() bool) {
	p.t.Helper()
	for !holds() {
		p.next(want)
	}
}

// ask makes a request and returns its answer.
func (p *page) ask(kind string, request webtest.Message) incoming {
	p.t.Helper()
	p.asked++
	request["type"], request["id"] = kind, p.asked
	p.socket.Send(request)
	for {
		if m := p.next("an answer to " + kind); m.ID == p.asked {
			return m
		}
	}
}

func (p *page) row(who *webtest.Client) live.Row {
	if row := p.Rows[who.Person.ID]; row != nil {
		return *row
	}
	return live.Row{}
}

func (p *page) tile(who *webtest.Client) live.Tile {
	if tile := p.Tiles[who.Person.ID]; tile != nil {
		return *tile
	}
	return live.Tile{}
}

// group waits until there is a group with that heading and size.
func (p *page) group(heading string, size int) live.Group {
	p.t.Helper()
	fits := func(g live.Group) bool { return g.Heading == heading && len(g.Students) == size }
	p.until(fmt.Sprintf("%d in the group %q", size, heading), func() bool { return slices.ContainsFunc(p.Groups, fits) })
	return p.Groups[slices.IndexFunc(p.Groups, fits)]
}

func ids(clients ...*webtest.Client) (all []int64) {
	for _, c := range clients {
		all = append(all, c.Person.ID)
	}
	return all
}

// write adds a line to the end of a student's main.py in the exercise "echo".
func write(t *testing.T, who *webtest.Client, line string) {
	t.Helper()
	const path = "/api/exercises/echo/draft"
	var d struct {
		Draft    string
		Version  int64
		Files    []struct{ Content json.RawMessage }
		Accepted bool
	}
	who.Get(path).Decode(&d)
	var text string
	_ = json.Unmarshal(d.Files[0].Content, &text)
	units := 0
	for _, r := range text {
		if units++; r > 0xffff {
			units++
		}
	}
	who.Post(path, webtest.Message{"draft": d.Draft, "version": d.Version, "now": 1, "edits": []webtest.Message{{
		"kind": "change", "file": "main.py", "changes": []any{units, []any{0, "", line}}, "client": "test", "seq": d.Version + 1, "at": 1,
	}}}).Decode(&d)
	if !d.Accepted {
		t.Fatal("the edit was not accepted")
	}
}

func run(who *webtest.Client, code string) {
	socket := who.Dial("/ws/execute")
	defer socket.Close()
	socket.Send(webtest.Message{"type": "execute", "exercise": "echo", "code": code})
	socket.Until("complete")
	// This is answered once the run is on record.
	socket.Send(webtest.Message{"type": "cancel"})
	socket.Until("cancelled")
}

func try(who *webtest.Client, code string) {
	who.Post("/api/exercises/echo/check", webtest.Message{"code": code}).Decode(new(any))
}

func submit(who *webtest.Client, code string) {
	var receipt struct{ ID int64 }
	who.Post("/api/exercises/echo/submissions", webtest.Message{"code": code, "key": time.Now().String()}).Decode(&receipt)
	who.Get(fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID)).Decode(&receipt)
}
