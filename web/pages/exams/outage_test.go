package exams_test

import (
	"fmt"
	"testing"
	"time"

	"sparkler/classroom/course"
	"sparkler/classroom/exam"
	"sparkler/web/webtest"
)

func TestAfterAnOutageAllLateEditsAreAcceptedAndTheRoomGoesOnFromThem(t *testing.T) {
	s := newSchool(t)
	s.setExam()
	room, accept := s.exam+"/room", formOf("do", "accept")
	ada, bo, assistant := s.start(s.student("Ada")), s.start(s.student("Bo")), s.Member(s.Course, "Assistant", course.Assistant)
	late := func(c *webtest.Client, code string, minutesAgo int) {
		s.want(c.Post("/api/exercises/first/late", webtest.Message{
			"draft": s.draft(c, "first").Draft, "files": []webtest.Message{{"name": "main.py", "content": code}}, "at": 0, "now": minutesAgo * 60_000,
		}), 200)
	}
	s.draft(ada, "first")
	s.draft(bo, "first")
	s.pass(45 * time.Minute)
	s.want(s.teacher.Get(room), 200, "!Accept and grade all")
	s.want(s.teacher.Post(room, accept), 409, "No late edits")
	late(ada, right, 6)
	late(bo, right, 6)
	late(bo, wrong, 30) // from a computer that he had left

	s.want(assistant.Get(room), 200, "!Accept and grade all")
	s.want(assistant.Post(room, accept), 403)
	s.want(s.teacher.Get(room), 200, "Late edits from 2 students", "Accept and grade all")
	s.want(s.teacher.Post(room, accept), 303)
	s.want(bo.Get("/api"+s.exam+"/clock"), 200, `"late":["accepted","waiting"]`)
	s.wantLogged(s.teacher, ada, "Accepted the edits to first")
	s.want(s.teacher.Post(room, formOf("do", "time", "minutes", "10", "reopen", "on")), 303)
	for _, c := range []*webtest.Client{ada, bo} {
		s.want(c.Get("/api/exercises/first/draft"), 200, right)
		s.wantGrade(c, 1, 100)
	}
}

func TestCollectedDraftsKeepNobodyFromSubmitting(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	s.setExam()
	ada := s.start(s.student("Ada"))
	s.Submissions.Close()
	// As many wait as one person may send.
	for i := range 5 {
		s.write(ada, "first", fmt.Sprint("# ", i))
		s.want(ada.Post(s.exam+"/hand-in", formOf()), 303)
		s.want(s.teacher.Post(s.pageOf(ada), formOf("do", "reopen", "minutes", "30")), 303)
	}
	who := ada.Person
	var err error
	if who.Sitting, _, err = s.Exams.Sitting(ctx, who.ID, exam.Computer{}); err != nil {
		t.Fatal(err)
	}
	sent := must(s.Submissions.Submit(ctx, who, 0, "first", "own", course.Source{Code: new(right)}))

	s.Restart()
	must(s.Submissions.Wait(ctx, s.teacher.Person, sent.ID, time.Minute))
	var first int64
	if err := s.DB.QueryRowContext(ctx, "SELECT submission_id FROM result ORDER BY graded_at LIMIT 1").Scan(&first); err != nil || first != sent.ID {
		t.Errorf("got submission %d graded first, and %v; want %d, which she sent", first, err, sent.ID)
	}
}
