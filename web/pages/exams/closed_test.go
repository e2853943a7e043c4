package exams_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/embedding"
	"sparkler/classroom/playground"
	"sparkler/web/webtest"
)

// notes are in all that a student made before the exam.
const notes = "notes-6402"

func wantClosed(t *testing.T, socket *webtest.Socket) {
	t.Helper()
	_ = socket.SetReadDeadline(time.Now().Add(time.Minute))
	for {
		if _, _, err := socket.ReadMessage(); websocket.IsCloseError(err, websocket.ClosePolicyViolation) {
			return
		} else if err != nil {
			t.Fatalf("got %v, want the server to close the socket", err)
		}
	}
}

// The walk over every route is in package web. This is what no single request shows.
func TestNothingFromBeforeAnExamReachesIntoIt(t *testing.T) {
	s := newSchool(t)
	ctx, ada := t.Context(), s.student("Ada")
	s.write(ada, "first", "# "+notes)
	old := s.draft(ada, "first")
	var practice struct{ ID int64 }
	submit(ada, "first", "print('"+notes+"')").Decode(&practice)

	projects := playground.New(s.DB, s.Drafts, s.Grader.Languages)
	made := ada.Post("/playground", url.Values{"name": {"Notes"}, "language": {"python"}})
	var project int64
	must(fmt.Sscanf(made.Header.Get("Location"), "/playground/%d", &project))
	if err := projects.Share(ctx, ada.Person, project); err != nil {
		t.Fatal(err)
	}
	link := "/api/shared/" + must(projects.List(ctx, ada.Person))[0].Link
	s.want(s.Stranger().Get(link), 200)

	embeds := embedding.New(s.DB, s.Courses, s.Grader)
	if err := embeds.Set(ctx, s.teacher.Person, s.Course.ID, "first", "https://course.example.test"); err != nil {
		t.Fatal(err)
	}
	frame := "/embed/"
	for _, setting := range must(embeds.Settings(ctx, s.teacher.Person, s.Course.ID)) {
		frame += setting.Token
	}
	s.want(s.Stranger().Get(frame), 200, taskMarker)

	const terminal = "/ws/terminal?project=p&terminal=run"
	run := func(socket *webtest.Socket, code string) string {
		t.Helper()
		socket.Send(webtest.Message{"type": "start", "mode": "run", "code": code})
		var output strings.Builder
		for m := socket.Next(); m.Text("type") != "complete"; m = socket.Next() {
			if m.Text("type") == "error" {
				t.Fatal(m)
			}
			output.WriteString(m.Text("content"))
		}
		return output.String()
	}
	sockets := []*webtest.Socket{ada.Dial(terminal), ada.Dial("/ws/execute"), ada.Dial("/ws/exercises/echo/live"), ada.Dial("/ws/exercises/first/draft")}
	const look = "import os; print('kept', os.path.exists('kept.bin'))"
	run(sockets[0], "open('kept.bin', 'wb').write(bytes(9))")
	if got := run(sockets[0], look); !strings.Contains(got, "kept True") {
		t.Fatalf("got %q, want a file to last between runs", got)
	}
	// Keys are for staff, which a student may be in another course.
	if err := s.Courses.SetRole(ctx, s.teacher.Person, must(s.Courses.Create(ctx, s.teacher.Person, "Other")).ID, ada.Person.ID, course.Assistant); err != nil {
		t.Fatal(err)
	}
	key := s.Key(ada.Person, account.ScopeFull)
	jobe := s.Stranger()
	jobe.Header.Set("X-API-KEY", key.Token)
	const languages = "/jobe/index.php/restapi/languages"
	s.want(jobe.Get(languages), 200)
	sockets = append(sockets, key.Dial("/ws/execute"))

	s.setExam()
	s.want(s.Stranger().Get(frame), 404, "!"+taskMarker)
	s.start(ada)
	for _, socket := range sockets {
		wantClosed(t, socket)
	}
	s.want(ada.Get("/terminal/file?project=p&name=kept.bin"), 404)
	if got := run(ada.Dial(terminal), look); !strings.Contains(got, "kept False") {
		t.Errorf("got %q, want a sandbox without the earlier file", got)
	}
	s.want(jobe.Get(languages), 403, "until your exam has ended")
	s.want(s.Stranger().Get(link), 403)
	s.want(ada.Get(fmt.Sprint("/api/submissions/", practice.ID)), 403, "!"+notes)
	s.want(ada.Get("/exercises/first"), 200, `data-latest="0"`, "!/replay", "!desk.js", "!/playground")

	const address = "/api/exercises/first/draft"
	s.want(ada.Post(address, batch(old, notes)), 409, "other_draft")
	s.want(ada.Get(address), 200, "!"+notes)
	fresh := s.draft(ada, "first")
	for version := range fresh.Version {
		s.want(ada.Post(address, webtest.Message{"draft": fresh.Draft, "version": version}), 409, "!"+notes)
	}
	s.write(ada, "first", wrong)
	s.want(ada.Post(address, webtest.Message{"draft": fresh.Draft, "version": fresh.Version}), 200, "print('no')")
	s.want(ada.Post("/api/exercises/first/check", webtest.Message{"code": wrong}), 200, "!hint-3310")

	// An LMS's signed submission comes with no sitting, as these do.
	code := right
	for _, slug := range []string{"first", "echo"} {
		if _, err := s.Submissions.Submit(ctx, ada.Person, 0, slug, "signed", course.Source{Code: &code}); classroom.CodeOf(err) != classroom.InExam {
			t.Errorf("%s from outside the sitting: got %v, want it refused", slug, err)
		}
	}

	s.want(ada.Post(s.exam+"/hand-in", formOf()), 303)
	s.want(s.Stranger().Get(link), 200)
	s.want(jobe.Get(languages), 200)
	s.want(ada.Get("/api/exercises/first/replay/edits?draft="+fresh.Draft+"&after=0"), 200, notes)
}

func TestAnExamCannotBeALiveClass(t *testing.T) {
	s := newSchool(t)
	s.setExam()
	s.start(s.student("Ada"))
	s.want(s.teacher.Get("/live"), 200, "Echo", "!"+taskMarker)
}
