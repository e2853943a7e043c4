package record_test

import (
	"slices"
	"testing"

	"sparkler/classroom/trace"
)

func TestEraseTakesTheTracesThatMayNameTheStudent(t *testing.T) {
	t.Parallel()
	s := newSchool(t)
	gone := s.student("Gone", 40)
	for title, ofClass := range map[string]bool{"who never passed?": true, "draft an exercise": false} {
		must(trace.New(s.db).Save(t.Context(), trace.Trace{PersonID: s.admin.ID, CourseID: s.here, OfClass: ofClass, Title: title}))
	}
	must(s.Erase(t.Context(), s.admin, s.here, gone.ID))
	if got := s.column("SELECT title FROM trace"); !slices.Equal(got, []string{"draft an exercise"}) {
		t.Errorf("got %q, want the draft's trace alone", got)
	}
}
