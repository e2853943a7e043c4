package live_test

import (
	"fmt"
	"testing"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/live"
	"sparkler/web/webtest"
)

func TestSomebodyWhoLeavesTheStaffLeadsTheClassNoLonger(t *testing.T) {
	t.Parallel()
	s, ctx := webtest.Start(t, webtest.Echo(t)), t.Context()
	teacher, helper, ada := s.Admin("Teacher"), s.Member(s.Course, "Assistant", course.Assistant), s.Student("Ada")
	class := must(s.Live.Begin(ctx, teacher.Person, 0, live.Plan{Slug: "echo"}))
	adas := desk(t, ada, "echo")
	// Nothing runs this view, as when a page has stopped reading its socket.
	deaf := must(s.Live.Wall(ctx, helper.Person, class))
	defer deaf.Close()
	must(deaf.Do(ctx, "present", fmt.Appendf(nil, `{"exercise": %d}`, adas.Class.Current.ID)))
	await(adas, "front", func(s *live.Screen) bool { return s != nil })

	setRole := func(role course.Role) {
		t.Helper()
		if err := s.Courses.SetRole(ctx, teacher.Person, s.Course.ID, helper.Person.ID, role); err != nil {
			t.Fatal(err)
		}
	}
	setRole(course.Student)
	for _, action := range []string{"message", "comment", "forget", "claim", "pause", "present"} {
		_, err := deaf.Do(ctx, action, fmt.Appendf(nil, `{"student": %d, "body": "Hello"}`, ada.Person.ID))
		if classroom.CodeOf(err) != classroom.Forbidden {
			t.Errorf("%s: got %v, want %s", action, err, classroom.Forbidden)
		}
	}
	// A newcomer has the class read again at once.
	desk(t, helper, "echo")
	expect(adas, "front", (*live.Screen)(nil))

	setRole(course.Assistant)
	s.Restart()
	if got := latest[*live.Screen](desk(t, ada, "echo"), "front"); got != nil {
		t.Errorf("got %+v, want their return to the staff to show nothing", got)
	}
}
