package live_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/live"
	"sparkler/web/webtest"
)

func TestTheWallFollowsAClassThroughARestart(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada, bo, cy := s.Admin("Teacher"), s.Student("Ada"), s.Student("Bo"), s.Student("Cy")
	write(t, cy, "homework")
	adas, bos := desk(t, ada, "echo"), desk(t, bo, "echo")
	s.DB.Clock().Advance(time.Minute)
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	adas.until("news of the class", func() bool { return adas.Class != nil && adas.Class.Here })

	w := wall(t, teacher, class)
	if w.row(ada).Presence != live.Idle || w.row(cy).Presence != live.Absent {
		t.Errorf("got %+v and %+v, want Ada idle and Cy absent", w.row(ada), w.row(cy))
	}
	show := webtest.Message{"students": ids(ada, bo, cy), "opened": bo.Person.ID}
	w.ask("show", show)
	adas.until("a watcher", func() bool { return slices.Equal(adas.Watchers.Wall, []string{"Teacher"}) })
	bos.until("a close watcher", func() bool { return slices.Equal(bos.Watchers.Close, []string{"Teacher"}) })

	write(t, ada, "print('🎆')")
	w.until("Ada's typing", func() bool { return w.row(ada).Presence == live.Typing && w.tile(ada).Line == 2 })
	if got := w.tile(ada); !strings.HasSuffix(got.Code, "\nprint('🎆')") || got.Column != 11 {
		t.Errorf("got %+v, want the caret after the new line", got)
	}
	submit(ada, "print(input())")
	for i := range 3 {
		run(bo, fmt.Sprintf("print('before')\nprint(total%d)", i))
	}
	w.until("Bo's console", func() bool { return w.Opened != nil && strings.Contains(w.Opened.Console.Ending, "total2") })
	if got := w.Opened.Console.Output; !strings.HasPrefix(got, "before\nTraceback") {
		t.Errorf("got the console %q, want the output and the traceback", got)
	}
	w.until("the repeat", func() bool { return w.row(bo).Trouble == "Same error ×3" })
	submit(bo, "print('hello')")

	settle := func(w *page) {
		t.Helper()
		want := live.Figures{Enrolled: 3, Participants: 2, Completed: 1, Rate: 50, Average: new(75.0)}
		w.until("the figures", func() bool { return reflect.DeepEqual(w.Figures, want) })
		w.until("the marks", func() bool { return w.row(ada).Marks == "pp" && w.row(ada).Completed && w.row(bo).Marks == "fp" })
		w.until("the tiles", func() bool {
			return w.tile(ada).Output == "All tests pass." && strings.Contains(w.tile(ada).Code, "🎆")
		})
		w.group(`Test 1 prints “hello”, not “`+webtest.HiddenMarker+`”.`, 1)
		w.until("Bo's tile to say that it quotes a hidden test", func() bool { return w.tile(bo).Hidden && !w.tile(ada).Hidden })
		if strings.Contains(w.heard.String(), "homework") {
			t.Error("the wall was sent the code of a student who is not in the class")
		}
	}
	settle(w)
	now := s.DB.Now()
	s.Restart()
	s.DB.Clock().Set(now)
	w = wall(t, teacher, class)
	w.ask("show", show)
	settle(w)
	if got := w.tile(ada); got.Line != 2 || got.Column != 11 || w.tile(bo).Line != -1 {
		t.Errorf("got %+v and %+v after the restart, want Ada's caret where it was, and none for Bo", got, w.tile(bo))
	}

	s.DB.Clock().Advance(time.Minute)
	w.until("Bo gone", func() bool { return w.row(bo).Presence == live.Gone })
	bos = desk(t, bo, "echo")
	w.until("Bo back", func() bool { return w.row(bo).Presence == live.Idle })
	s.DB.Clock().Advance(5 * time.Minute)
	w.until("Bo stuck", func() bool { return w.row(bo).Trouble == "Stuck for 6 min" && w.Figures.Struggling == 1 })

	_ = w.socket.Close()
	bos.until("no watcher", func() bool { return len(bos.Watchers.Close) == 0 })
	w = wall(t, teacher, class)
	must(s.Live.End(t.Context(), teacher.Person, class))
	w.until("the end", func() bool { return w.Class == nil && len(w.Rows) == 0 })
	bos.until("the end", func() bool { return bos.Class == nil })
}

func TestASlowWallGetsTheLatestStateAndHoldsUpNobody(t *testing.T) {
	t.Parallel()
	s := webtest.Start(t, webtest.Echo(t))
	teacher, ada := s.Admin("Teacher"), s.Student("Ada")
	class := must(s.Live.Begin(t.Context(), teacher.Person, 0, live.Plan{Slug: "echo"}))
	quick, slow := wall(t, teacher, class), wall(t, teacher, class)
	slow.stalled = true
	confirmed := slow.updates
	for _, w := range []*page{quick, slow} {
		w.ask("show", webtest.Message{"students": ids(ada)})
	}
	const edits = 3 * live.Window
	has := func(w *page, n int) func() bool {
		return func() bool { return strings.HasSuffix(w.tile(ada).Code, fmt.Sprint("\nline ", n)) }
	}
	for n := 1; n <= edits; n++ {
		write(t, ada, fmt.Sprint("line ", n))
		quick.until("each line", has(quick, n))
	}
	// The answer comes behind all that was sent.
	if slow.ask("seen", webtest.Message{}); slow.updates > confirmed+live.Window || has(slow, edits)() {
		t.Fatalf("got %d updates after the last confirmed one, want at most %d", slow.updates-confirmed, live.Window)
	}
	slow.socket.Send(webtest.Message{"type": "seen", "n": slow.updates})
	if slow.next("an update"); !has(slow, edits)() {
		t.Errorf("got %q in the next update, want the last line", slow.tile(ada).Code)
	}
}
