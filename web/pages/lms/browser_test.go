package lms_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"sparkler/web/lti/ltitest"
)

func TestAStudentSubmitsInAFrameWithThirdPartyCookiesBlocked(t *testing.T) {
	t.Parallel()
	const static, suite = "../../../static/", "browser/lms/frame.ts"
	if _, err := os.Stat(static + "node_modules/tsx"); err != nil {
		t.Skip("SKIPPED: the browser code's packages are not installed; run `make test`, or `npm ci` in static/")
	}
	// go test reuses a cached result until a file that the test itself opened changes.
	must(os.ReadFile(static + suite))
	s := newSchool(t, ltitest.Moodle)
	c := s.lms.AddCourse("a", teacher, ada, ben)
	node := exec.CommandContext(t.Context(), "node", "--import", "tsx", "--test", "--test-reporter=spec", suite)
	node.Dir = static
	node.Env = append(os.Environ(), "LMS="+string(must(json.Marshal(map[string]string{
		"pages": s.lms.URL + "/courses/a/open?", "code": s.shown("/lms/code", nil),
	}))))
	output, err := node.CombinedOutput()
	t.Logf("%s", output)
	s.ok(err)
	s.wantGrade(s.activity(c, 0), ada, "100")
}
