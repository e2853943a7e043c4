package exams_test

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/exam"
	"sparkler/classroom/term"
	"sparkler/web/webtest"
)

func TestTheRoomsPasswordAddressesAndSingleSession(t *testing.T) {
	s := newSchool(t)
	s.setExam("room_password", "Tulip", "networks", "10.1.2.0/24", "one_session", "on")
	ada, guesser := s.student("Ada"), s.student("Guesser")
	const task = "/api/exercises/first/given"
	from := func(c *webtest.Client, address string) *webtest.Client {
		c.Header.Set("X-Forwarded-For", address)
		return c
	}
	s.want(from(ada, "10.1.2.7").Post(s.exam, formOf("password", "tulip")), 403, "127.0.0.1, is outside")
	s.Proxies = []netip.Prefix{netip.MustParsePrefix("127.0.0.1/32")}
	s.Restart()

	for range 10 {
		s.want(from(guesser, "10.1.2.8").Post(s.exam, formOf("password", "rose")), 400, "not the room password")
	}
	s.want(guesser.Post(s.exam, formOf("password", "tulip")), 429)
	for _, address := range []string{"/", "/progress", s.exam} {
		s.want(guesser.Get(address), 200, "!"+taskMarker, "!Tulip")
	}
	s.want(guesser.Get(task), 404)
	if got := guesser.Get("/exercises/first").Header.Get("Location"); got != s.exam {
		t.Errorf("a link to an exercise before the start leads to %q, want %q", got, s.exam)
	}

	s.want(ada.Post(s.exam, formOf("password", " TULIP ")), 303)
	end := s.terms(ada).Closes
	s.start(ada) // as a double click does
	s.write(ada, "first", right)
	s.want(from(ada, "10.1.3.7").Get(task), 403, "outside")
	socket := from(ada, "10.1.2.7").Dial("/ws/exercises/first/draft")

	second := from(s.browser(ada), "10.1.2.9")
	s.want(s.teacher.Post(s.exam+"/room", formOf("do", "announce", "body", "news-5120")), 303)
	s.want(second.Get(task), 403, "another browser")
	s.want(second.Post(s.exam, formOf("password", "tulip")), 403, "another browser", "!"+taskMarker, "!news-5120")
	s.want(second.Post(s.exam+"/hand-in", formOf()), 403)
	s.want(s.teacher.Get(s.exam+"/room"), 200, "10.1.2.9 is being kept out", "Tulip")

	s.want(s.teacher.Post(s.pageOf(ada), formOf("do", "move")), 303)
	s.wantLogged(s.teacher, ada, "another computer in \"Quiz\", from the one at 10.1.2.7")
	wantClosed(t, socket)
	s.want(second.Post(s.exam, formOf("password", "rose")), 400)
	s.want(s.start(second).Get("/api/exercises/first/draft"), 200, right)
	s.want(ada.Get(task), 403, "another browser")
	if got := s.terms(ada).Closes; !got.Equal(end) {
		t.Errorf("got the end %v, want %v as before the move", got, end)
	}
	if got := second.Post("/signout", nil).Header.Values("Set-Cookie"); !strings.Contains(strings.Join(got, " "), "sparkler_exam=;") {
		t.Errorf("got the cookies %q, want signing out to give up the seat", got)
	}
}

func TestInvigilatorsSeeWhoIsWorkingAndTheirActionsAreLogged(t *testing.T) {
	s := newSchool(t)
	s.setExam("closes", day("14:45"))
	s.at("14:00")
	assistant, room, clock := s.Member(s.Course, "Assistant", course.Assistant), s.exam+"/room", "/api"+s.exam+"/clock"
	absent, done, dropped, working := s.student("Absent"), s.start(s.student("Done")), s.start(s.student("Dropped")), s.start(s.student("Working"))
	wantStates := func(want ...exam.State) {
		t.Helper()
		var got []exam.State
		for _, c := range must(s.Exams.Room(t.Context(), assistant.Person, s.id)).Candidates {
			got = append(got, c.State)
		}
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
	s.write(done, "first", right)
	s.want(done.Post(s.exam+"/hand-in", formOf()), 303)
	s.wantGrade(done, 1, 100)
	s.want(done.Post(s.exam, formOf()), 409, "has ended")
	s.want(done.Get("/playground"), 200)
	s.pass(time.Minute)
	s.want(working.Get(clock), 200)
	wantStates(exam.NotStarted, exam.Finished, exam.Dropped, exam.Working)
	s.want(assistant.Get(room+"?state=dropped"), 200, s.pageOf(dropped), "!"+s.pageOf(working))
	s.want(assistant.Get(room+"?q=WORK"), 200, "!"+s.pageOf(dropped), s.pageOf(working))

	s.want(assistant.Post(s.pageOf(working), formOf("do", "time", "minutes", "10")), 303)
	s.wantLogged(assistant, working, "Added 10 minutes")
	s.want(assistant.Post(room, formOf("do", "time", "minutes", "5")), 303)
	s.wantLogged(assistant, nil, "for all: 2 in mid-exam")
	s.wantLogged(assistant, dropped, "Added 5 minutes for all")
	s.wantEnd(working, "14:55")
	s.wantEnd(dropped, "14:45")
	s.wantEnd(done, "14:00")

	for range 2 {
		s.want(assistant.Post(room, formOf("do", "announce", "body", "Read <n> as m.")), 303)
	}
	s.wantLogged(assistant, nil, "Read <n> as m.")
	var state struct{ Announcements []exam.Announcement }
	if working.Get(clock).Decode(&state); len(state.Announcements) != 1 || state.Announcements[0].Body != "Read <n> as m." {
		t.Errorf("got %+v, want the announcement once", state)
	}
	s.want(working.Get(s.exam), 200, "Read &lt;n&gt; as m.")
	s.want(absent.Get(s.exam), 200, "!as m.")

	assigned := fmt.Sprint("/assignments/", s.id)
	plain := fields()
	plain.Del("exam")
	s.want(s.teacher.Post(assigned, plain), 409, "stay one")
	s.want(s.teacher.Post(assigned+"/unpublish", nil), 409, "sitting this exam")
	s.want(s.teacher.Post(assigned+"/delete", nil), 409, "sitting this exam")
	for _, bad := range []struct {
		address     string
		form        []string
		status      int
		explanation string
	}{
		{room, []string{"do", "time", "minutes", "0"}, 400, "from 1 to 1440"},
		{room, []string{"do", "announce", "body", strings.Repeat("x", 1001)}, 400, "at most 1000"},
		{s.pageOf(working), []string{"do", "time", "minutes", "ten"}, 400, "whole number"},
		{s.pageOf(working), []string{"do", "reopen", "minutes", "5"}, 409, "still running"},
		{s.pageOf(done), []string{"do", "time", "minutes", "5"}, 409, "Reopen it first"},
		{s.pageOf(absent), []string{"do", "move"}, 409, "has not started"},
	} {
		s.want(assistant.Post(bad.address, formOf(bad.form...)), bad.status, bad.explanation)
	}

	s.at("14:50")
	s.want(assistant.Post(s.pageOf(working), formOf("do", "stop")), 303)
	s.wantLogged(assistant, working, "Ended \"Quiz\" with 5 minutes")
	s.want(assistant.Post(room, formOf("do", "time", "minutes", "5")), 409, "Nobody is in mid-exam")
	s.want(assistant.Post(room, formOf("do", "time", "minutes", "5", "reopen", "on")), 303)
	s.wantEnd(dropped, "14:55")
	s.want(dropped.Get(clock), 200)
	wantStates(exam.NotStarted, exam.Finished, exam.Working, exam.Finished)
	s.want(assistant.Post(s.pageOf(done), formOf("do", "reopen", "minutes", "20")), 303)
	s.wantLogged(assistant, done, "Reopened \"Quiz\" for 20 minutes")
	s.wantEnd(done, "15:10")
	s.write(done, "second", right)
	s.want(done.Get("/playground"), 303)
	s.pass(time.Hour)
	s.wantGrade(done, 2, 100)
}

func TestTheFormRefusesAnExamThatCannotWorkAndACopyKeepsOneThatCan(t *testing.T) {
	s := newSchool(t)
	for _, c := range [][3]string{
		{"minutes", "", "time limit from 1"},
		{"minutes", "1.5", "whole number"},
		{"due", day("14:00"), "no due time"},
		{"networks", "10.1.2.0/24, room 4", "&#34;room&#34; is not an address"},
	} {
		s.want(s.teacher.Post("/assignments", fields(c[0], c[1])), 400, c[2])
	}
	s.want(s.teacher.Post("/assignments", fields("show_solutions", "at_once", "solutions_understood", "on")), 400, "cannot show its solutions")
	s.setExam("room_password", "tulip", "networks", "10.0.0.1 - 10.0.0.9;10.1.0.0/16")
	assigned := fmt.Sprint("/assignments/", s.id)
	s.want(s.teacher.Get(assigned+"/edit"), 200, `value="tulip"`, `value="10.0.0.1-10.0.0.9, 10.1.0.0/16"`)
	s.want(s.teacher.Post(assigned, fields("room_password", "daisy")), 303)
	s.wantLogged(s.teacher, nil, "a new room password")
	for _, address := range []string{assigned, "/audit"} {
		s.want(s.teacher.Get(address), 200, "!tulip", "!daisy")
	}
	must(term.New(s.DB, s.Accounts, s.Courses).Copy(t.Context(), s.teacher.Person, s.Course.ID, term.Next{Settings: term.Settings{Title: "Next", TimeZone: "UTC"}}))
	s.want(s.teacher.Get(fmt.Sprintf("/exams/%d/room", s.id+1)), 200, "40 minutes", "daisy")
}
