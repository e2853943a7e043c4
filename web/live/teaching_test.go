package live_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/live"
	"sparkler/web/webtest"
)

// latest returns a part as the page last heard it.
func latest[T any](p *page, name string) (state T) {
	var text json.RawMessage
	for heard := json.NewDecoder(strings.NewReader(p.heard.String())); heard.More(); {
		var m struct{ Parts map[string]json.RawMessage }
		if err := heard.Decode(&m); err != nil {
			p.t.Fatal(err)
		}
		if part, sent := m.Parts[name]; sent {
			text = part
		}
	}
	if err := json.Unmarshal(text, &state); err != nil {
		p.t.Fatalf("the part %q: %v", name, err)
	}
	return state
}

// await waits for a state of a part, and returns it.
func await[T any](p *page, name string, holds func(T) bool) T {
	p.t.Helper()
	for !holds(latest[T](p, name)) {
		p.next(fmt.Sprintf("another %q than %s", name, latest[json.RawMessage](p, name)))
	}
	return latest[T](p, name)
}

func expect[T any](p *page, name string, want T) {
	p.t.Helper()
	await(p, name, func(got T) bool { return reflect.DeepEqual(got, want) })
}

// do makes a request that must end with the code, or succeed if that is empty.
func (p *page) do(kind string, request webtest.Message, code string) {
	p.t.Helper()
	if got := p.ask(kind, request); got.Code != code {
		p.t.Fatalf("%s %.80v: got %q (%s), want %q", kind, request, got.Code, got.Message, code)
	}
}

func TestTheHelpQueueGivesEachHandToOneHelper(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, bo := s.Admin("Teacher"), s.Student("Ada"), s.Student("Bo")
	first, second := s.Member(s.Course, "First", course.Assistant), s.Member(s.Course, "Second", course.Assistant)
	adas, bos := desk(t, ada, "echo"), desk(t, bo, "echo")
	adas.do("raise", webtest.Message{}, "conflict")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))

	adas.do("raise", webtest.Message{"question": strings.Repeat("é", live.MaxQuestion+1)}, "invalid")
	adas.do("raise", webtest.Message{}, "")
	bos.do("raise", webtest.Message{"question": "Why?"}, "")
	adas.do("raise", webtest.Message{"question": " Private "}, "")
	expect(adas, "help", &live.Turn{Question: "Private", Place: 1})
	expect(bos, "help", &live.Turn{Question: "Why?", Place: 2})

	walls := map[string]*page{"First": wall(t, first, class), "Second": wall(t, second, class)}
	hand := latest[[]live.Hand](walls["First"], "help")[0].ID
	bos.do("claim", webtest.Message{"hand": hand}, "invalid")
	for _, w := range walls {
		w.socket.Send(webtest.Message{"type": "claim", "hand": hand, "id": 100})
	}
	var won []string
	for name, w := range walls {
		m := w.next("an answer")
		for m.ID != 100 {
			m = w.next("an answer")
		}
		if m.Type == "done" {
			won = append(won, name)
		}
	}
	if len(won) != 1 {
		t.Fatalf("got the hand for %q, want it for one of the two", won)
	}
	expect(bos, "help", &live.Turn{Question: "Why?", Place: 1})
	loser := walls[map[string]string{"First": "Second", "Second": "First"}[won[0]]]
	await(loser, "help", func(h []live.Hand) bool { return h[0].Helper == won[0] && !h[0].Mine && !h[0].Free })
	loser.do("release", webtest.Message{"hand": hand}, "conflict")
	loser.do("helped", webtest.Message{"hand": hand}, "conflict")
	if strings.Contains(bos.heard.String(), "Private") {
		t.Error("a student was sent another's question")
	}

	s.Restart()
	adas, bos = desk(t, ada, "echo"), desk(t, bo, "echo")
	expect(adas, "help", &live.Turn{Question: "Private", Helper: won[0]})
	w := wall(t, teacher, class)
	w.do("claim", webtest.Message{"hand": hand}, "conflict")
	w.do("release", webtest.Message{"hand": hand}, "")
	expect(bos, "help", &live.Turn{Question: "Why?", Place: 2})
	w.do("helped", webtest.Message{"hand": hand}, "")
	expect(adas, "help", (*live.Turn)(nil))
	w.do("claim", webtest.Message{"hand": hand}, "not_found")
	adas.do("raise", webtest.Message{}, "")
	expect(adas, "help", &live.Turn{Place: 2})
	bos.do("lower", webtest.Message{}, "")
	expect(adas, "help", &live.Turn{Place: 1})

	must(s.Live.End(t.Context(), teacher.Person, class))
	expect(adas, "help", (*live.Turn)(nil))
	var kept int
	if err := s.DB.QueryRowContext(t.Context(), "SELECT count(*) FROM raised_hand").Scan(&kept); err != nil || kept != 0 {
		t.Errorf("got %d hands and %v after the class, want none", kept, err)
	}
}

func TestACommentIsForOneStudentAndOutlastsTheClass(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, bo := s.Admin("Teacher"), s.Student("Ada"), s.Student("Bo")
	write(t, ada, "wrong()")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	adas, bos, w := desk(t, ada, "echo"), desk(t, bo, "echo"), wall(t, teacher, class)
	exercise := w.Class.Current.ID
	comment := func(field string, value any) webtest.Message {
		m := webtest.Message{"student": ada.Person.ID, "exercise": exercise, "file": "main.py", "line": 3, "quote": "wrong()", "body": "Look"}
		m[field] = value
		return m
	}
	w.do("comment", comment("body", " "), "invalid")
	w.do("comment", comment("line", -1), "invalid")
	w.do("comment", comment("file", "none.py"), "not_found")
	w.do("comment", comment("student", teacher.Person.ID), "not_found")
	w.do("step", comment("exercise", 0), "not_found")
	bos.do("comment", comment("body", "Mine"), "invalid")
	w.do("step", comment("", nil), "")
	w.do("comment", comment("", nil), "")
	on := func(line int) func(live.Comments) bool {
		return func(c live.Comments) bool { return len(c.List) == 1 && c.List[0].Line == line }
	}
	made := await(adas, "comments", on(3)).List[0]
	bos.do("resolve", comment("comment", made.ID), "")

	// These are enough for the stored pin to be renewed.
	const path, breaks = "/api/exercises/echo/draft", 250
	var d struct {
		Draft   string
		Version int64
		Files   []struct{ Content string }
	}
	ada.Get(path).Decode(&d)
	var edits []webtest.Message
	for i := range breaks {
		changes := []any{[]any{0, "", ""}, len([]rune(d.Files[0].Content)) + i}
		edits = append(edits, webtest.Message{"kind": "change", "file": "main.py", "changes": changes, "client": "top", "seq": i + 1, "at": 1})
	}
	for _, half := range [][]webtest.Message{edits[:breaks-10], edits[breaks-10:]} {
		ada.Post(path, webtest.Message{"draft": d.Draft, "version": d.Version, "now": 1, "edits": half}).Decode(&d)
		line := 3 + half[len(half)-1]["seq"].(int)
		await(adas, "comments", on(line))
		await(w, "comments", on(line))
	}
	for range live.MaxComments - 1 {
		w.do("comment", comment("body", "More"), "")
	}
	w.do("comment", comment("body", "Too many"), "too_large")

	must(s.Live.End(t.Context(), teacher.Person, class))
	s.Restart()
	adas = desk(t, ada, "echo")
	want := live.Comment{ID: made.ID, Author: "Teacher", Body: "Look", File: "main.py", Line: 3 + breaks, Quote: "wrong()"}
	if got := latest[live.Comments](adas, "comments").List[0]; got != want {
		t.Errorf("got %+v after a restart, want %+v", got, want)
	}
	adas.do("resolve", webtest.Message{"comment": made.ID}, "")
	await(adas, "comments", func(c live.Comments) bool { return len(c.List) == live.MaxComments-1 })
}

func TestAClassIsShownOnlyWhatIsPresentedAndFollowsTheLead(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Admin("Teacher"), s.Student("Ada")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	adas, w := desk(t, ada, "echo"), wall(t, teacher, class)
	echo := w.Class.Current.ID
	shows := func(code, output string) func(*live.Screen) bool {
		return func(s *live.Screen) bool {
			return s != nil && len(s.Files) == 1 && strings.HasSuffix(s.Files[0].Content.String(), code) && strings.Contains(s.Console.Output, output)
		}
	}
	type paused struct{ Paused bool }
	for _, kind := range []string{"present", "withdraw", "pause", "move", "destinations", "step"} {
		adas.do(kind, webtest.Message{}, "invalid")
	}
	write(t, teacher, "first")
	w.do("present", webtest.Message{"exercise": echo + 1}, "conflict")
	w.do("pause", webtest.Message{"paused": true}, "")
	expect(adas, "class", paused{true})
	write(t, ada, "typed before the pause arrived")
	if strings.Contains(adas.heard.String(), "first") {
		t.Error("the class was sent a draft that nobody presents")
	}

	w.do("present", webtest.Message{"exercise": echo}, "")
	await(adas, "front", shows("first", ""))
	run(teacher, "print('shown')")
	await(adas, "front", shows("first", "shown"))
	socket := teacher.Dial("/ws/execute")
	socket.Send(webtest.Message{"type": "execute", "exercise": "echo", "code": "print('copied')", "copy": true})
	socket.Until("complete")
	write(t, teacher, "second")
	await(adas, "front", shows("second", "shown"))
	if strings.Contains(adas.heard.String(), "copied") {
		t.Error("the class was shown the run of a copy")
	}

	s.Restart()
	adas, w = desk(t, ada, "echo"), wall(t, teacher, class)
	expect(adas, "class", paused{true})
	await(adas, "front", shows("second", ""))
	write(t, teacher, strings.Repeat("#", live.MaxPresented))
	await(adas, "front", func(s *live.Screen) bool { return len(s.Files) == 0 && len(s.Omitted) == 1 })

	w.do("move", webtest.Message{"slug": "none"}, "invalid")
	w.do("move", webtest.Message{"slug": "echo"}, "")
	expect(adas, "moves", live.Move{Class: class, Count: 1, Slug: "echo"})
	if latest[*live.Screen](adas, "front") == nil {
		t.Error("calling the class back to its exercise stopped the presenting")
	}
	w.do("move", webtest.Message{"slug": "fibonacci"}, "")
	expect(adas, "moves", live.Move{Class: class, Count: 2, Slug: "fibonacci"})
	if got := latest[*live.Screen](desk(t, ada, "fibonacci"), "front"); got != nil {
		t.Errorf("got %+v after the move, want nothing of the teacher's next draft", got)
	}
	must(s.Live.End(t.Context(), teacher.Person, class))
	w.do("pause", webtest.Message{}, "conflict")
}
