package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/webtest"
)

// examinee is in no rule: every route is closed to them unless one of the two lists below names it.
const examinee caller = "a student in mid-exam"

// openInExam show nobody's work and run no code, so any browser gets through.
var openInExam = []string{
	"GET /healthz", "HEAD /healthz", "GET /static/*", "GET /signin/done", "POST /signout",
	"GET /exams/:id", "POST /exams/:id", "GET /api/exams/:id/clock",
	// A launch only signs in. The page that it leads to passes the door like any other.
	"GET /lti/login", "POST /lti/login", "GET /lti/continue", "GET /lti/launch", "POST /lti/launch",
	// Its caller is an LMS, and package exams' tests show that the student's work is refused.
	"POST /lms/submit",
}

// neededInExam has, for each route that the exam's own browser may use, a request about the exam that must get through.
var neededInExam = map[string]rule{
	"GET /exercises/:id":                  {path: "/exercises/paper"},
	"GET /exercises/:id/terms":            {path: "/exercises/paper/terms"},
	"GET /api/exercises/:id/given":        {path: "/api/exercises/paper/given"},
	"GET /api/exercises/:id/data":         {path: "/api/exercises/paper/data?name=greeting.txt"},
	"GET /api/exercises/:id/draft":        {path: "/api/exercises/paper/draft"},
	"POST /api/exercises/:id/draft":       {path: "/api/exercises/paper/draft", body: webtest.Message{"draft": "none"}, status: 409},
	"GET /ws/exercises/:id/draft":         {path: "/ws/exercises/paper/draft"},
	"POST /api/exercises/:id/check":       {path: "/api/exercises/paper/check", body: webtest.Message{}, status: 400},
	"POST /api/exercises/:id/submissions": {path: "/api/exercises/paper/submissions", body: webtest.Message{}, status: 400},
	"GET /api/submissions/:id":            {path: "/api/submissions/{exam-submission}"},
	"POST /api/trace":                     {path: "/api/trace", body: webtest.Message{"exercise": "paper"}, status: 400},
	"POST /api/notebook/text":             {path: "/api/notebook/text", body: webtest.Message{"texts": []string{"# Hi"}}},
	"GET /ws/terminal":                    {path: "/ws/terminal"},
	"GET /terminal/file":                  {path: "/terminal/file?name=x", status: 404},
	"GET /library/:slug/image":            {path: "/library/paper/image?name=none", status: 404},
	"GET /api/library/:slug/news":         {path: "/api/library/paper/news"},
	"POST /api/library/:slug/news":        {path: "/api/library/paper/news", body: webtest.Message{"seen": 1}},
	// It would end the walk's exam, and is left to package exams' tests.
	"POST /exams/:id/hand-in": {},
}

// midExam is a student who has earlier work, assists in another course, and is now sitting an exam.
type midExam struct {
	*walk
	// seated is the exam's browser, elsewhere is another, and key is the student's API key.
	seated, elsewhere, key *webtest.Client
	page                   string
	own                    *strings.Replacer
	// earlier are requests for what the student made before the exam.
	earlier []string
}

func (w *walk) startExam(t *testing.T) *midExam {
	t.Helper()
	m := &midExam{walk: w, elsewhere: w.Student(string(examinee)), seated: w.Stranger()}
	m.seated.Header.Set("Cookie", m.elsewhere.Header.Get("Cookie")+"; "+door.ExamCookieName+"=desk")
	if err := w.Courses.SetRole(t.Context(), w.clients[admin].Person, w.other.ID, m.elsewhere.Person.ID, course.Assistant); err != nil {
		t.Fatal(err)
	}
	m.key = w.Key(m.elsewhere.Person, account.ScopeFull)
	var before, during struct{ ID int64 }
	m.seated.Post("/api/exercises/echo/submissions", webtest.Message{"key": "before", "code": "print('" + workMarker + "')"}).Decode(&before)
	m.earlier = []string{fmt.Sprint("/api/submissions/", before.ID), "/api/exercises/echo/draft", fmt.Sprintf("/gradebook?course=%d", w.other.ID)}
	for _, path := range m.earlier {
		if got := m.seated.Get(path); got.Status != http.StatusOK {
			t.Fatalf("%s before the exam: got %d %s, want 200", path, got.Status, got.Body)
		}
	}

	m.page = fmt.Sprint("/exams/", w.addExam(t, "paper", "Paper"))
	if got := m.seated.Post(m.page, url.Values{"password": {roomPassword}}); got.Status != http.StatusSeeOther {
		t.Fatalf("got %d %s, want the exam started", got.Status, got.Body)
	}
	m.seated.Post("/api/exercises/paper/submissions", webtest.Message{"key": "during", "code": ""}).Decode(&during)
	m.own = strings.NewReplacer("{exam-submission}", fmt.Sprint(during.ID))
	return m
}

// closed reports whether it is the exam that refused a request, and not a lack of rights or a missing row.
func (m *midExam) closed(got webtest.Response) bool {
	if got.Status == http.StatusSeeOther {
		return strings.TrimSuffix(got.Header.Get("Location"), "?closed") == m.page
	}
	return got.Status == http.StatusForbidden && strings.Contains(got.Body, "exam")
}

// check sends all of a route's requests, none of which is about the exam.
func (m *midExam) check(t *testing.T, route door.Route) {
	t.Helper()
	if slices.Contains(openInExam, route.String()) {
		if route.InExam != door.Anywhere {
			t.Errorf("%s is listed as open during an exam, but its row does not say so", route)
		}
		for _, r := range rules[route.String()] {
			if !r.signsOut {
				m.inspect(t, fmt.Sprintf("%s %s as %s", route.Method, r.path, examinee), examinee, m.ask(route, r, m.elsewhere))
			}
		}
		return
	}
	own, needed := neededInExam[route.String()]
	if route.InExam == door.Anywhere || needed != (route.InExam == door.Seated) {
		t.Errorf("%s: its row and the lists in walk_exam_test.go differ on whether it is open during an exam", route)
	}
	client := m.seated
	if route.Protocol != nil {
		client = m.key
	}
	for _, r := range rules[route.String()] {
		asked, got := fmt.Sprintf("%s %s as %s", route.Method, r.path, examinee), m.ask(route, r, client)
		m.inspect(t, asked, examinee, got)
		// A request that names no exercise, such as for a terminal, is about the exam as much as any.
		general := needed && slices.Contains(r.admits, outsider)
		if !m.closed(got) && !general && (!refused(got) || !needed && route.Access != door.Admin && route.Method != http.MethodHead) {
			t.Errorf("%s: got %d %.200s, want it closed", asked, got.Status, got.Body)
		}
	}
	if own.path == "" {
		return
	}
	own.path = m.own.Replace(own.path)
	got := m.ask(route, own, m.seated)
	m.inspect(t, own.path, examinee, got)
	if m.closed(got) || own.status != 0 && got.Status != own.status || own.status == 0 && got.Status >= http.StatusMultipleChoices {
		t.Errorf("%s %s as %s: got %d %.200s, want it admitted", route.Method, own.path, examinee, got.Status, got.Body)
	}
	for name, client := range map[string]*webtest.Client{"another browser": m.elsewhere, "a key": m.key} {
		if got := m.ask(route, own, client); !m.closed(got) {
			t.Errorf("%s %s with %s: got %d %.200s, want it closed", route.Method, own.path, name, got.Status, got.Body)
		}
	}
}

// finish asks for the student's own earlier work, and for lists that name no route of the table.
func (m *midExam) finish(t *testing.T, table []door.Route) {
	t.Helper()
	for _, path := range append(m.earlier, fmt.Sprintf("/api/exercises/paper/draft?course=%d", m.other.ID)) {
		if got := m.seated.Get(path); !m.closed(got) {
			t.Errorf("%s as %s: got %d %.200s, want it closed", path, examinee, got.Status, got.Body)
		}
	}
	for name := range neededInExam {
		if !slices.ContainsFunc(table, func(r door.Route) bool { return r.String() == name }) {
			t.Errorf("%s is needed in an exam, but is not in the table", name)
		}
	}
}
