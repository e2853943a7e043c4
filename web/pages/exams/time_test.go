package exams_test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"sparkler/classroom/course"
	"sparkler/web/webtest"
)

func TestExtraTimeCarriesAStudentPastTheClosingTime(t *testing.T) {
	s := newSchool(t)
	s.setExam("opens", day("14:00"), "closes", day("14:45"), "show_hidden", "after_close", "show_solutions", "after_close")
	extra, plain, tardy, absent := s.student("Extra"), s.student("Plain"), s.student("Tardy"), s.student("Absent")
	s.want(s.teacher.Post("/extra-time", formOf("student", fmt.Sprint(extra.Person.ID), "percent", "50")), 303)
	s.wantLogged(s.teacher, extra, "from 0% to 50%")
	s.want(s.teacher.Post("/extra-time", formOf("student", fmt.Sprint(extra.Person.ID), "percent", "1.5")), 400, "whole number")
	s.at("13:59")
	s.want(extra.Post(s.exam, formOf()), 404)

	s.at("14:00")
	s.want(extra.Get(s.exam), 200, "1 hour", "20 minutes of extra time")
	s.wantEnd(s.start(extra), "15:00")
	s.wantEnd(s.start(plain), "14:40")
	s.at("14:30")
	s.want(tardy.Get(s.exam), 200, "you have only 1")
	s.wantEnd(s.start(tardy), "14:45")

	s.at("14:55")
	s.want(submit(extra, "first", right), 200, `"late_days":0`)
	s.wantGrade(extra, 1, 100)
	s.want(submit(plain, "first", right), 403, "has ended")
	s.want(absent.Post(s.exam, formOf()), 409, "closed on")
	// Nobody gets a solution while another may still be at work.
	s.want(plain.Get("/exercises/first"), 200, "!"+webtest.SolutionMarker)
	s.at("15:06")
	s.want(plain.Get("/exercises/first"), 200, webtest.SolutionMarker)
	s.want(absent.Get("/api/exercises/first/given"), 404)

	// A make-up holds nobody's results back, and gains extra time that is set while it runs.
	s.want(s.teacher.Post(fmt.Sprintf("/assignments/%d/extensions", s.id), formOf("student", fmt.Sprint(absent.Person.ID), "closes", day("18:00"), "reason", "Ill")), 303)
	s.wantEnd(s.start(absent), "15:46")
	s.want(plain.Get("/exercises/first"), 200, webtest.SolutionMarker)
	s.want(absent.Get("/exercises/first"), 200, "!"+webtest.SolutionMarker)
	s.want(s.teacher.Post("/extra-time", formOf("student", fmt.Sprint(absent.Person.ID), "percent", "25")), 303)
	s.wantEnd(absent, "15:56")

	// Extra time holds in a make-up too.
	ill := s.student("Ill")
	s.want(s.teacher.Post("/extra-time", formOf("student", fmt.Sprint(ill.Person.ID), "percent", "50")), 303)
	s.want(s.teacher.Post(fmt.Sprintf("/assignments/%d/extensions", s.id), formOf("student", fmt.Sprint(ill.Person.ID), "closes", day("15:50"), "reason", "Ill")), 303)
	s.wantEnd(s.start(ill), "16:06")
}

func TestADraftThatIsSavedButNotSubmittedIsGradedAndLowersNoScore(t *testing.T) {
	s := newSchool(t)
	practised := s.student("Practised")
	s.want(submit(practised, "first", right), 200)
	s.write(practised, "first", right)
	s.setExam("counts", "latest", "max_attempts", "1")
	saved, spoiled, improved, same := s.student("Saved"), s.student("Spoiled"), s.student("Improved"), s.student("Same")
	s.write(s.start(saved), "first", right)
	s.draft(saved, "second")
	s.want(submit(s.start(spoiled), "first", right), 200)
	s.write(spoiled, "first", wrong)
	s.want(submit(s.start(improved), "first", wrong), 200)
	s.want(submit(improved, "first", right), 403, "no attempts left")
	s.write(improved, "first", right)
	s.write(s.start(same), "first", wrong)
	s.want(submit(same, "first", wrong), 200)
	s.start(practised)

	s.pass(39 * time.Minute)
	s.wantGrade(saved, 0, -1)
	s.DB.Clock().Advance(2 * time.Minute)
	var collectors sync.WaitGroup
	for range 3 {
		collectors.Go(func() { s.pass(0) })
	}
	collectors.Wait()
	s.wantGrade(saved, 1, 100)
	s.wantGrade(spoiled, 2, 100)
	s.wantGrade(improved, 2, 100)
	s.wantGrade(same, 1, 0)
	s.wantGrade(practised, 1, -1)
	if r := s.receipts(saved)[0]; !r.Collected || !r.SubmittedAt.Equal(s.terms(saved).Closes) {
		t.Errorf("got %+v, want it collected at the end of the sitting", r)
	}

	// Neither a collected draft nor practice has used the one attempt.
	for _, c := range []*webtest.Client{saved, practised} {
		s.want(s.teacher.Post(s.pageOf(c), formOf("do", "reopen", "minutes", "5")), 303)
		s.want(submit(c, "first", wrong), 200)
	}
	s.wantGrade(saved, 2, 100)
	s.wantGrade(practised, 2, 0)
}

func TestTimeThatRunsOutWhileTheServerIsDownCollectsOnce(t *testing.T) {
	s := newSchool(t)
	s.setExam("room_password", "tulip", "one_session", "on")
	ended, running := s.student("Ended"), s.student("Running")
	// A restarted server has the true time again.
	s.DB.Clock().Set(time.Now().Add(-time.Hour))
	s.write(s.start(ended), "first", right)
	s.DB.Clock().Advance(30 * time.Minute)
	s.write(s.start(running), "first", right)
	end := s.terms(running).Closes
	s.wantGrade(ended, 0, -1)

	s.Restart()
	for deadline := time.Now().Add(time.Minute); len(s.receipts(ended)) == 0 && time.Now().Before(deadline); {
		s.want(ended.Get("/api"+s.exam+"/clock"), 200, `"ending":"time_up"`)
	}
	s.Restart()
	s.pass(0)
	s.wantGrade(ended, 1, 100)
	s.wantGrade(running, 0, -1)
	s.want(running.Get("/api"+s.exam+"/clock"), 200, fmt.Sprintf(`"ends":%d,"ending":"","bar":0`, end.UnixMilli()))
	s.want(running.Get("/api/exercises/echo/draft"), 403, "in_exam")
}

func TestEditsAfterTheEndAreKeptApartUntilAnInstructorAcceptsThem(t *testing.T) {
	s := newSchool(t)
	s.setExam()
	ada, assistant := s.start(s.student("Ada")), s.Member(s.Course, "Assistant", course.Assistant)
	s.write(ada, "first", wrong)
	d := s.draft(ada, "first")
	late := func(token, code string) webtest.Response {
		return ada.Post("/api/exercises/first/late", webtest.Message{
			"draft": token, "files": []webtest.Message{{"name": "main.py", "content": code}}, "at": 0, "now": 6 * 60_000,
		})
	}
	s.want(late(d.Draft, right), 403, "in_exam")
	socket := ada.Dial("/ws/exercises/first/draft")

	// The draft refuses edits by the clock, before it has been collected.
	s.DB.Clock().Advance(45 * time.Minute)
	socket.Send(batch(d, right))
	if err := socket.ReadJSON(&webtest.Message{}); err == nil && s.draft(ada, "first").Version != d.Version {
		t.Error("a socket from the exam saved edits after its end")
	}
	s.want(ada.Post("/api/exercises/first/draft", batch(d, right)), 403, "exam_over")
	s.want(late("another", right), 400, "other_draft")
	for _, code := range []string{right, right, wrong, "<b>"} {
		s.want(late(d.Draft, code), 200)
	}
	s.pass(0)
	s.wantGrade(ada, 1, 0)
	s.want(ada.Get("/api"+s.exam+"/clock"), 200, `"late":["waiting","waiting"]`)
	s.want(assistant.Get(s.exam+"/room"), 200, "Late edits")
	s.want(assistant.Get(s.pageOf(ada)), 200, right, "5 minutes", "before the end", "!<b>", "!Accept and grade")

	decide := func(by *webtest.Client, do, id string) webtest.Response {
		return by.Post(s.pageOf(ada), formOf("do", do, "late", id))
	}
	s.want(decide(assistant, "accepted", "1"), 403)
	s.want(decide(s.teacher, "accepted", "9"), 404)
	s.want(decide(s.teacher, "declined", "2"), 303)
	s.wantLogged(s.teacher, ada, "Declined the edits to first")
	s.wantGrade(ada, 1, 0)
	s.want(decide(s.teacher, "accepted", "1"), 303)
	s.want(decide(s.teacher, "accepted", "1"), 303)
	s.want(decide(s.teacher, "declined", "1"), 409)
	s.wantLogged(s.teacher, ada, "Accepted the edits to first")
	s.wantGrade(ada, 2, 100)
	if got := s.draft(ada, "first").Files[0].Content.String(); got != right {
		t.Errorf("got the draft %q, want the accepted edits in it", got)
	}

	for i := range 8 {
		s.want(late(d.Draft, fmt.Sprint("# ", i)), 200)
	}
	s.want(late(d.Draft, "# more"), 403, "the limit")
}
