package lms_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"sparkler/classroom/assignment"
	"sparkler/web/lti/ltitest"
)

func TestAMarkedGradeLeavesOnItsReleaseAndFollowsTheRubric(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Canvas)
	send := func(path, fields string) {
		t.Helper()
		if got := s.admin.Post(path, must(url.ParseQuery(fields))); got.Status != http.StatusSeeOther {
			t.Fatalf("%s: got %d %s, want it done", path, got.Status, got.Body)
		}
	}
	const pile = "/marking/exercises/echo"
	id := s.assign(assignment.Rules{ShowHidden: assignment.AtOnce}, "echo")
	_, week := s.connect("a", fmt.Sprint("assignment:", id), ada)
	send(pile+"/rubric", "out_of=10&share=50&title-1=Tidy&points-1=4")
	s.submit(s.launch(week, ada), "echo", right)
	s.wantGrade(week, ada, "none")
	s.wantDelivery("Held .* is not marked yet")
	send("/marking/work/1", "item=1")
	s.wantGrade(week, ada, "none")
	s.wantDelivery("7 of 10 Held The marks of .* are not released")
	send(pile+"/release", "released=yes")
	s.wantGrade(week, ada, "7")
	send(pile+"/rubric", "out_of=10&share=50&id-1=1&title-1=Tidy&points-1=8")
	s.wantGrade(week, ada, "9")
}
