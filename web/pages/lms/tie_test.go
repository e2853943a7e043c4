package lms_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"sparkler/classroom/course"
	"sparkler/classroom/term"
	"sparkler/web/lti/ltitest"
)

func TestARegistrationNamesNoSiteButTheInvitedOne(t *testing.T) {
	t.Parallel()
	s := newSchool(t, ltitest.Moodle)
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a site that nobody invited was called") }))
	defer other.Close()
	address := s.invitation(s.lms.URL) + s.lms.RegistrationQuery()
	fields := []string{"authorization_endpoint", "token_endpoint", "jwks_uri", "registration_endpoint"}
	for _, stray := range fields {
		config := map[string]string{"issuer": other.URL}
		for _, field := range fields {
			config[field] = s.lms.URL + "/register"
		}
		config[stray] = other.URL
		s.intercept("/configuration", func(w http.ResponseWriter, _ *http.Request) { _ = json.NewEncoder(w).Encode(config) })
		s.want(ltitest.NewBrowser(t).Get(address), http.StatusForbidden, "which is elsewhere")
	}
}
