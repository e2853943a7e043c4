package web_test

import (
	"maps"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sparkler/web/webtest"
)

func init() {
	maps.Copy(rules, map[string][]rule{
		"GET /admin/backups":  {{path: "/admin/backups", admits: []caller{admin}}},
		"POST /admin/backups": {{path: "/admin/backups", body: url.Values{}, admits: []caller{admin}}},
		// A backup's name holds its time, so the test below has the administrator's side.
		"GET /admin/backups/:name": {{path: "/admin/backups/..%2Fsparkler.db"}},
	})
}

func TestOnlyAnAdministratorDownloadsABackup(t *testing.T) {
	s := webtest.Start(t)
	owner := s.Admin("Owner")
	owner.Post("/admin/backups", url.Values{})
	link := regexp.MustCompile(`/admin/backups/[\w-]+\.zip`).FindString(owner.Get("/admin/backups").Body)
	if got := owner.Get(link); got.Status != http.StatusOK || !strings.HasPrefix(got.Body, "PK") {
		t.Errorf("%q: got %d %.40q, want a zip", link, got.Status, got.Body)
	}
	if got := s.Student("Pupil").Get(link); got.Status != http.StatusForbidden {
		t.Errorf("a student got %d, want 403", got.Status)
	}
}
