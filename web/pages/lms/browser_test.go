package lms_test

import (
	"testing"

	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

func TestAStudentSubmitsInAFrameWithThirdPartyCookiesBlocked(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	c := s.lms.AddCourse("a", teacher, ada, ben)
	webtest.Node(t, "browser/lms/frame.ts", map[string]string{"pages": s.lms.URL + "/courses/a/open?", "code": s.shown("/lms/code", nil)})
	s.wantGrade(s.activity(c, 0), ada, "100")
}
