package web_test

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/draft"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

func (w *walk) plantDraft(t *testing.T) {
	t.Helper()
	const address = "/api/exercises/echo/draft"
	var snapshot draft.Snapshot
	var answer draft.Answer
	w.clients[student].Get(address).Decode(&snapshot)
	w.clients[student].Post(address, webtest.Message{"draft": snapshot.Draft, "version": snapshot.Version, "edits": []webtest.Message{
		{"kind": "add", "file": "notes.py", "content": "# " + workMarker + markup, "client": "planted", "seq": 1},
	}}).Decode(&answer)
	if !answer.Accepted {
		t.Fatalf("got %+v, want the draft saved", answer)
	}
}

// secretsFrom lists the planted texts that a caller may never be sent.
func (w *walk) secretsFrom(who caller) (secrets []string) {
	if !slices.Contains(theStaff, who) {
		secrets = append([]string{webtest.HiddenMarker, webtest.SolutionMarker, w.Course.Code}, staffSecrets...)
	}
	if !slices.Contains(theirWork, who) {
		secrets = append(secrets, workMarker)
	}
	return secrets
}

// inspect looks for the planted texts in an answer's headers and body.
func (w *walk) inspect(t *testing.T, asked string, who caller, got webtest.Response) {
	t.Helper()
	text, forbidden := fmt.Sprint(got.Header, got.Body), w.secretsFrom(who)
	for _, secret := range w.secretsFrom(stranger) {
		switch {
		case !strings.Contains(text, secret):
		case slices.Contains(forbidden, secret):
			t.Errorf("%s: the answer gives away %q: %s", asked, secret, text)
		default:
			w.shown[secret] = true
		}
	}
	if strings.HasPrefix(got.Header.Get("Content-Type"), "text/html") {
		if before, _, found := strings.Cut(got.Body, markup); found {
			t.Errorf("%s: the page takes the student's text for HTML, after %q", asked, before[max(len(before)-200, 0):])
		}
		w.shown[markup] = w.shown[markup] || strings.Contains(got.Body, html.EscapeString(markup))
	}
}

// pry has the classmate name the student in an address, as staff do. The route may refuse that or ignore it.
func (w *walk) pry(t *testing.T, route door.Route, r rule) {
	t.Helper()
	if route.Method != http.MethodGet || !slices.Contains(r.admits, classmate) {
		return
	}
	path, query, _ := strings.Cut(r.path, "?")
	r.path = path + "?student={student}&" + query
	w.inspect(t, "GET "+r.path+" as "+string(classmate), classmate, w.ask(route, r, w.clients[classmate]))
}

// trespass has another course's instructor name their own course beside a student or a submission of this one.
func (w *walk) trespass(t *testing.T, route door.Route, r rule) {
	t.Helper()
	address, _, _ := strings.Cut(r.path, "?")
	namesOne := strings.Contains(strings.ReplaceAll(address, "{course}", ""), "{")
	if slices.Contains(r.admits, outsider) || !strings.Contains(r.path, "{course}") || !namesOne && !strings.Contains(r.path, "{student}") {
		return
	}
	r.path = strings.ReplaceAll(r.path, "{course}", fmt.Sprint(w.other.ID))
	asked, got := route.Method+" "+r.path+" as "+string(outsider), w.ask(route, r, w.clients[outsider])
	if namesOne && !refused(got) {
		t.Errorf("%s: got %d %.200s, want a refusal", asked, got.Status, got.Body)
	}
	w.inspect(t, asked, outsider, got)
}

// pryBySocket asks for an unopened exercise's data files, which no handshake names.
func (w *walk) pryBySocket(t *testing.T) {
	t.Helper()
	for who, want := range map[caller]string{student: "error", outsider: "error", assistant: "complete"} {
		socket := w.clients[who].Dial("/ws/execute")
		socket.Send(webtest.Message{"type": "execute", "exercise": "scheduled", "code": "print(open('/data/greeting.txt').read())"})
		if output, _ := socket.Until(want); strings.Contains(output, "hello") != (who == assistant) {
			t.Errorf("a run of an unopened exercise as %s: got the output %q, want its data for the staff alone", who, output)
		}
	}
}
