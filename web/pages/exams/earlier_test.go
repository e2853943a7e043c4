package exams_test

import (
	"fmt"
	"testing"
	"time"

	"sparkler/classroom/gradebook"
	"sparkler/classroom/regrade"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

func TestWorkFromBeforeAnExamCountsNowhere(t *testing.T) {
	s, ctx := newSchool(t), t.Context()
	absent, sitter := s.student("Absent"), s.student("Sitter")
	for _, c := range []*webtest.Client{absent, sitter} {
		s.want(submit(c, "first", right), 200)
		s.wantGrade(c, 1, -1)
	}
	s.setExam("closes", day("14:45"))
	s.at("14:00")
	s.write(s.start(sitter), "first", wrong)
	s.pass(time.Hour)
	s.wantGrade(sitter, 2, 0)

	grades := func(c *webtest.Client) webtest.Response {
		return s.teacher.Get(fmt.Sprint("/gradebook/students/", c.Person.ID))
	}
	s.want(sitter.Get("/"), 200, "!Completed")
	s.want(grades(sitter), 200, "Before exam", "Collected")
	s.want(grades(absent), 200, "Before exam", "!Collected")
	record := must(gradebook.New(s.DB, s.Courses).Student(ctx, s.teacher.Person, s.Course.ID, absent.Person.ID))
	if got := record.Parts[0].Standings[0]; !got.Missing || record.Total.SoFar != record.Possible {
		t.Errorf("got %+v in a total of %+v, want the exam missing for one who did not sit it", got, record.Total)
	}

	// The new tests fail the earlier work, and pass the exam's.
	first, second := webtest.Echo(t), webtest.Echo(t)
	first.ID, second.ID = "first", "second"
	first.Tests = []exercises.Test{{Name: "No", Input: "yes", ExpectedOutput: "no", Points: 1}}
	must(s.Courses.Install(ctx, []*exercises.Exercise{first, second}))
	id := must(s.Regrades.Begin(ctx, s.teacher.Person, s.Course.ID, "first"))
	var p regrade.Preview
	for deadline := time.Now().Add(time.Minute); !p.Ready() && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		p = must(s.Regrades.Preview(ctx, s.teacher.Person, id))
	}
	if len(p.Changes) != 2 || p.Changes[0].Effect() != regrade.Stays || p.Changes[1].Effect() != regrade.Gains {
		t.Fatalf("got %+v, want Absent to stay and Sitter to gain", p.Changes)
	}
	if err := s.Regrades.Apply(ctx, s.teacher.Person, id, p.Token, regrade.NobodyLoses); err != nil {
		t.Fatal(err)
	}
	s.wantGrade(sitter, 2, 100)
}
