package pages_test

import (
	"fmt"
	"html"
	"net/http"
	"strings"
	"testing"

	"github.com/microcosm-cc/bluemonday"

	"sparkler/web/webtest"
)

// words returns what a reader sees of a page, with single spaces between its elements.
func words(r webtest.Response) string {
	text := bluemonday.StrictPolicy().AddSpaceWhenStrippingTag(true).Sanitize(r.Body)
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

func wantPage(t *testing.T, r webtest.Response, status int, phrases ...string) {
	t.Helper()
	got := words(r)
	if r.Status != status {
		t.Fatalf("got status %d with %q, want %d", r.Status, got, status)
	}
	for _, phrase := range phrases {
		if !strings.Contains(got, phrase) {
			t.Errorf("got the page %q, want %q in it", got, phrase)
		}
	}
}

func wantRedirect(t *testing.T, r webtest.Response, to string) {
	t.Helper()
	if got := r.Header.Get("Location"); r.Status != http.StatusSeeOther || got != to {
		t.Errorf("got %d to %q, want 303 to %q", r.Status, got, to)
	}
}

type receipt struct {
	ID     int64
	Status string
}

// submit hands in code for the exercise "echo", and waits until it leaves the queue.
func submit(student *webtest.Client, key, code string) (r receipt) {
	student.Post("/api/exercises/echo/submissions", webtest.Message{"key": key, "code": code}).Decode(&r)
	return settled(student, r.ID)
}

func settled(student *webtest.Client, id int64) (r receipt) {
	student.Get(fmt.Sprintf("/api/submissions/%d?wait=50", id)).Decode(&r)
	return r
}
