package web_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/course"
	"sparkler/web"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

type caller string

const (
	stranger  caller = "a stranger"
	student   caller = "the student"
	classmate caller = "a classmate"
	outsider  caller = "another course's instructor"
	assistant caller = "an assistant"
	admin     caller = "the administrator"
)

// rule is one request to a route, and who must get through. Everybody else must be refused.
type rule struct {
	path   string
	body   any
	admits []caller
	// status is the answer to those admitted, where that is not a success or a redirect.
	status int
	// signsOut says that the request ends the caller's session.
	signsOut bool
}

// setUps make what a feature's rules need. Each returns pairs of a placeholder and what it stands for.
var setUps []func(*testing.T, *walk) []string

// staffSecrets are texts that set-ups have planted, and that only the course's staff may be sent.
var staffSecrets []string

// workMarker is in the student's submission and draft, and so in no answer to an outsider or a classmate.
const workMarker = "work-9034"

// markup is in the student's code, draft and output, and must be text on every page.
const markup = "<x-planted>"

type walk struct {
	*webtest.Server
	other   course.Course
	clients map[caller]*webtest.Client
	ids     *strings.Replacer
	// shown has the secrets that were sent to somebody who may see them.
	shown map[string]bool
	// document is the OpenAPI document as the server sends it, once it has been fetched.
	document *document
}

// newWalk starts a server where the student has submitted programs that try to
// get a hidden test's input out: in an error, and by leaving it for a later test.
func newWalk(t *testing.T) *walk {
	t.Helper()
	s := webtest.Start(t, webtest.Echo(t))
	other, err := s.Courses.Create(t.Context(), s.Operator().Person, "Another course")
	if err != nil {
		t.Fatal(err)
	}
	w := &walk{Server: s, other: other, clients: map[caller]*webtest.Client{stranger: s.Stranger(), admin: s.Admin(string(admin))}}
	for _, who := range []caller{student, classmate, outsider, assistant} {
		w.signIn(t, who)
	}
	var receipt struct {
		ID     int64
		Status string
	}
	w.clients[student].Post("/api/exercises/echo/submissions", webtest.Message{"key": "first", "code": `# ` + workMarker + markup + `
import sys
line = input()
for path in ("kept", "/tmp/kept", "/dev/shm/kept", "/build/kept"):
    try:
        with open(path, "a+") as kept:
            kept.write(line)
            kept.seek(0)
            print(kept.read())
    except OSError:
        pass
print("` + markup + `")
raise ValueError(line + "` + markup + `")
`}).Decode(&receipt)
	graded := w.clients[assistant].Get(fmt.Sprintf("/api/submissions/%d?wait=50", receipt.ID))
	if graded.Decode(&receipt); receipt.Status != "graded" || !strings.Contains(graded.Body, "ValueError: "+webtest.HiddenMarker) {
		t.Fatalf("the assistant got %s, want a result that shows the hidden test", graded.Body)
	}
	ids := []string{
		"{submission}", fmt.Sprint(receipt.ID), "{student}", fmt.Sprint(w.clients[student].Person.ID),
		"{course}", fmt.Sprint(s.Course.ID), "{token}", s.SetupToken,
	}
	for _, setUp := range setUps {
		w.ids = strings.NewReplacer(ids...)
		ids = append(ids, setUp(t, w)...)
	}
	w.ids, w.shown = strings.NewReplacer(ids...), map[string]bool{}
	w.plantDraft(t)
	return w
}

func (w *walk) signIn(t *testing.T, who caller) {
	t.Helper()
	switch who {
	case student, classmate:
		w.clients[who] = w.Student(string(who))
	case outsider:
		w.clients[who] = w.Member(w.other, string(who), course.Instructor)
	case assistant:
		w.clients[who] = w.Member(w.Course, string(who), course.Assistant)
	case admin:
		w.clients[who] = w.SignIn(string(who))
	case stranger:
	}
}

func (w *walk) ask(route door.Route, r rule, client *webtest.Client) webtest.Response {
	path := w.ids.Replace(r.path)
	if !strings.HasPrefix(path, "/ws/") {
		return client.Do(route.Method, path, r.body)
	}
	_, answer := client.Handshake(path)
	return answer
}

func refused(r webtest.Response) bool {
	return slices.Contains([]int{http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound}, r.Status) ||
		r.Status == http.StatusSeeOther && strings.HasPrefix(r.Header.Get("Location"), "/signin")
}

func TestEveryRouteAdmitsOnlyWhomItsRuleNames(t *testing.T) {
	w := newWalk(t)
	unused, sitting := maps.Clone(rules), w.startExam(t)
	for _, route := range web.Table(w.Config) {
		if len(rules[route.String()]) == 0 {
			t.Errorf("%s has no rule: state in rules_test.go whom it admits", route)
		}
		delete(unused, route.String())
		for _, r := range rules[route.String()] {
			for _, who := range everybody {
				w.check(t, route, r, who)
			}
			w.pry(t, route, r)
			w.trespass(t, route, r)
		}
		sitting.check(t, route)
	}
	sitting.finish(t, web.Table(w.Config))
	for name := range unused {
		t.Errorf("%s has a rule but is not in the table", name)
	}
	w.pryBySocket(t)
	if !w.shown[markup] {
		t.Error("no page shows the student's markup as text, so its absence proves nothing")
	}
	for _, secret := range w.secretsFrom(stranger) {
		if !w.shown[secret] {
			t.Errorf("%q is in no answer to the staff either, so its absence proves nothing", secret)
		}
	}
}

func (w *walk) check(t *testing.T, route door.Route, r rule, who caller) {
	t.Helper()
	got := w.ask(route, r, w.clients[who])
	if r.signsOut {
		w.signIn(t, who)
	}
	asked := fmt.Sprintf("%s %s as %s", route.Method, r.path, who)
	admitted := got.Status < http.StatusBadRequest && !refused(got)
	if r.status != 0 {
		admitted = got.Status == r.status
	}
	if want := slices.Contains(r.admits, who); want && !admitted || !want && !refused(got) {
		t.Errorf("%s: got %d %.200s, want admitted = %v", asked, got.Status, got.Body, want)
	}
	w.inspect(t, asked, who, got)
	w.conform(t, route, asked, got)
}

func TestNoOtherSiteCanUseTheCookie(t *testing.T) {
	w := newWalk(t)
	lured := w.clients[admin]
	lured.Header.Set("Origin", "http://elsewhere.test")
	for _, route := range web.Table(w.Config) {
		if (route.Method == http.MethodGet || route.Method == http.MethodHead) && !strings.HasPrefix(route.Path, "/ws/") {
			continue
		}
		want := http.StatusForbidden
		if route.Protocol != nil {
			want = http.StatusUnauthorized // It does not look at the cookie.
		}
		for _, r := range rules[route.String()] {
			if got := w.ask(route, r, lured); got.Status != want {
				t.Errorf("%s: got %d, want %d", route, got.Status, want)
			}
		}
	}
}
