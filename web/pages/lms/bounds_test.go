package lms_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"sparkler/web/lti/ltitest"
)

func TestARosterAndItsSyncsAreBounded(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	s.connect("a", "exercise:echo", ada)
	sync := func() string {
		_, err := s.LMS.Sync(t.Context(), s.admin.Person, s.Course.ID, must(s.LMS.Ties(t.Context(), s.admin.Person, s.Course.ID))[0].ID)
		return fmt.Sprint(err)
	}
	for want, members := range map[string]string{"20000 entries": strings.Repeat(`{"user_id":1},`, 20_000) + `{"user_id":1}`, "500 pages": ""} {
		s.intercept("/members", func(w http.ResponseWriter, r *http.Request) {
			if members == "" {
				w.Header().Set("Link", "<"+s.lms.URL+r.URL.Path+`>; rel="next"`)
			}
			_, _ = fmt.Fprintf(w, `{"members":[%s]}`, members)
		})
		if got := sync(); !strings.Contains(got, want) {
			t.Errorf("got %s, want %q", got, want)
		}
	}
	s.intercept("", nil)
	syncs := 2
	for syncs < 20 && !strings.Contains(sync(), "Too many syncs") {
		syncs++
	}
	if syncs < 10 || syncs == 20 {
		t.Errorf("got %d syncs, want a burst of 10", syncs)
	}
}
