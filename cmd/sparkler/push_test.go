package main

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"sparkler/web/webtest"
)

// push runs the command on one exercise, whose solution prints answer, and returns all that it printed.
func push(t *testing.T, c pushCmd, answer string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	c.Paths = []string{filepath.Join(dir, "one.yaml")}
	text := "language: python\nsolution: print(" + answer + ")\ntest_cases: [{expected_output: 1}]\n"
	if err := os.WriteFile(c.Paths[0], []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var printed strings.Builder
	err := c.push(t.Context(), &printed, &printed)
	return printed.String(), err
}

func TestPushSendsChecksAndPublishes(t *testing.T) {
	s := webtest.Start(t)
	key := s.Operator().Token
	for _, step := range []struct {
		answer    string
		noPublish bool
		want      string
		err       error
	}{
		{"1", true, "one: created, version 1, not published\n", nil},
		{"1", false, "one: unchanged, version 1, published\n", nil},
		{"1", false, "one: unchanged, version 1\n", nil},
		{"2", false, "one: updated, version 2, check failed, not published\none: the solution scores 0, not 100\n", exitCode(1)},
		{"2", false, "one: unchanged, version 2, check failed, not published\n", exitCode(1)},
		{"2 - 1", false, "one: updated, version 3, published\n", nil},
	} {
		got, err := push(t, pushCmd{Server: s.URL + "/", Key: key, NoPublish: step.noPublish}, step.answer)
		if !strings.HasPrefix(got, step.want) || !errors.Is(err, step.err) {
			t.Errorf("got %q, %v; want %q, %v", got, err, step.want, step.err)
		}
	}
	if _, err := push(t, pushCmd{Server: s.URL, Key: key, Course: 99}, "1"); err == nil || !strings.Contains(err.Error(), "not in such a course") {
		t.Errorf("got %v, want the server's refusal", err)
	}

	spring, err := s.Courses.Create(t.Context(), s.Operator().Person, "Spring")
	if err != nil {
		t.Fatal(err)
	}
	if _, err := push(t, pushCmd{Server: s.URL, Key: key}, "1"); err == nil || !strings.Contains(err.Error(), "2 for “Spring”") {
		t.Errorf("with two courses and none named: got %v, want a refusal that lists them", err)
	}
	if got, err := push(t, pushCmd{Server: s.URL, Key: key, Course: spring.ID}, "1"); got != "one: created, version 1, published\n"+
		"  Students get it once it is in an assignment or open for practice.\nSent to “Spring”.\n" {
		t.Errorf("got %q, %v; want it made in the course that is named", got, err)
	}
}

func TestPushFollowsNoRedirect(t *testing.T) {
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	moved := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	defer moved.Close()
	if _, err := push(t, pushCmd{Server: moved.URL, Key: "key"}, "1"); err == nil || !strings.Contains(err.Error(), "redirects") || reached.Load() {
		t.Errorf("got %v, and the other server reached = %v; want a refusal", err, reached.Load())
	}
}
