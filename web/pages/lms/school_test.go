package lms_test

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/web/door"
	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

const (
	// Of the exercise "echo", half passes the visible test alone.
	right, half, wrong = "print(input())", "print('hello')", "print()"
)

func learner(name string) ltitest.User {
	return ltitest.User{Subject: "sub-" + name, Name: "Example " + name, Email: strings.ToLower(name) + "@example.org", Roles: []string{ltitest.Learner}}
}

var (
	teacher       = ltitest.User{Subject: "sub-teacher", Name: "Example Teacher", Roles: []string{ltitest.Instructor}}
	ada, ben, cyd = learner("Ada"), learner("Ben"), learner("Cyd")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// school is a server with a platform that has registered itself.
type school struct {
	*webtest.Server
	t     *testing.T
	lms   *ltitest.Platform
	admin *webtest.Client
	clock atomic.Pointer[classroom.Clock]
}

func newSchool(t *testing.T, flavor ltitest.Flavor) *school {
	t.Helper()
	s := &school{Server: webtest.Start(t, webtest.Echo(t)), t: t}
	s.clock.Store(s.DB.Clock())
	s.admin = s.Admin("Example Admin")
	s.lms = ltitest.Start(t, flavor, func() time.Time { return s.clock.Load().Now() })
	s.want(ltitest.NewBrowser(t).Get(s.invitation(s.lms.URL)+s.lms.RegistrationQuery()), http.StatusOK, "Sparkler is registered")
	return s
}

func (s *school) shown(path string, form url.Values) string {
	s.t.Helper()
	body := s.admin.Post(path, form).Body
	match := regexp.MustCompile(`<code class="lms-value">([^<]+)`).FindStringSubmatch(body)
	if match == nil {
		s.t.Fatalf("%s: got %s, want a value to copy", path, body)
	}
	return match[1]
}

func (s *school) invitation(site string) string {
	s.t.Helper()
	return s.shown("/admin/lms/invitation", url.Values{"site": {site}})
}

func (s *school) want(p ltitest.Page, status int, texts ...string) ltitest.Page {
	s.t.Helper()
	_, main, _ := strings.Cut(p.Text, "<main")
	for _, text := range append(texts, "") {
		if p.Status != status || !strings.Contains(p.Text, text) {
			s.t.Fatalf("%s: got %d %.3000s, want %d with %q", p.URL, p.Status, main+p.Text, status, text)
		}
	}
	return p
}

// connect makes a course of the LMS that leads to the built-in one, and links to a target in it.
func (s *school) connect(id, target string, students ...ltitest.User) (*ltitest.Course, *ltitest.Activity) {
	s.t.Helper()
	c, b := s.lms.AddCourse(id, append(students, teacher)...), ltitest.NewBrowser(s.t)
	picker := b.Submit(b.Get(s.lms.PickerPage(c, teacher, "week1")), "code", s.shown("/lms/code", url.Values{}))
	s.want(b.Submit(picker, "target", target), http.StatusOK, "The content is added")
	return c, s.activity(c, 0)
}

func (s *school) activity(c *ltitest.Course, i int) (a *ltitest.Activity) {
	s.lms.Change(func() { a = c.Activities[i] })
	return a
}

// visitor is somebody who has come in by a launch.
type visitor struct {
	*ltitest.Browser
	account.Person
	page ltitest.Page
}

func (s *school) launch(a *ltitest.Activity, u ltitest.User) visitor {
	s.t.Helper()
	v := visitor{Browser: ltitest.NewBrowser(s.t)}
	v.page = v.Get(s.lms.Page(a, u))
	v.Person, _, _ = s.Accounts.ByLaunch(s.t.Context(), v.Cookies[door.LaunchCookieName])
	return v
}

func (s *school) role(who account.Person) course.Role {
	in, _ := s.Courses.Course(s.t.Context(), who, s.Course.ID)
	return in.Role
}

// submit hands in a program, and waits for its result.
func (s *school) submit(v visitor, slug, code string) {
	s.t.Helper()
	body := must(json.Marshal(map[string]string{"key": rand.Text(), "code": code}))
	var receipt struct{ ID int64 }
	got := v.Do(http.MethodPost, s.URL+"/api/exercises/"+slug+"/submissions", string(body))
	if err := json.Unmarshal([]byte(got.Text), &receipt); err != nil || receipt.ID == 0 {
		s.t.Fatalf("got %d %s, want a receipt", got.Status, got.Text)
	}
	for !strings.Contains(s.want(v.Get(fmt.Sprintf("%s/api/submissions/%d?wait=50", s.URL, receipt.ID)), http.StatusOK).Text, `"graded"`) {
		s.t.Log("still grading")
	}
}

// flush lets time pass, and the outbox do what is then due. It first waits out a round under way.
func (s *school) flush(after time.Duration) {
	s.t.Helper()
	for _, pause := range []time.Duration{0, after, 2 * time.Second} {
		s.DB.Clock().Advance(pause)
		s.ok(s.LMS.Flush(s.t.Context()))
	}
}

func (s *school) wantGrade(a *ltitest.Activity, u ltitest.User, want string) {
	s.t.Helper()
	s.flush(0)
	if got := s.lms.Gradebook(a, u); got != want {
		s.t.Fatalf("%s in %q: got %s, want %s; the outbox has %s", u.Name, a.Title, got, want, s.deliveries())
	}
}

// deliveries is what the built-in course's staff are told of each grade.
func (s *school) deliveries() (text string) {
	for _, tie := range must(s.LMS.Ties(s.t.Context(), s.admin.Person, s.Course.ID)) {
		for _, r := range tie.Reports {
			page := s.admin.Get(fmt.Sprint("/lms?column=", r.ID)).Body
			_, rows, _ := strings.Cut(page, "<tbody>")
			text += strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(rows, " ")), " ") + "\n"
		}
	}
	return text
}

func (s *school) wantDelivery(pattern string) {
	s.t.Helper()
	if got := s.deliveries(); !regexp.MustCompile(pattern).MatchString(got) {
		s.t.Fatalf("the page has %q, want a match of %s", got, pattern)
	}
}

// assign publishes an assignment whose exercises are worth 10 points each.
func (s *school) assign(rules assignment.Rules, slugs ...string) int64 {
	s.t.Helper()
	rules.Counts, rules.ShowSolutions = assignment.Latest, assignment.Never
	a := assignment.Assignment{CourseID: s.Course.ID, Title: "Week 1", Published: true, Rules: rules}
	for _, slug := range slugs {
		a.Exercises = append(a.Exercises, assignment.Item{Entry: course.Entry{Slug: slug}, Points: 10})
	}
	return must(assignment.New(s.DB, s.Courses).Create(s.t.Context(), s.admin.Person, a))
}

func (s *school) sync() (added, removed int) {
	s.t.Helper()
	for _, tie := range must(s.LMS.Ties(s.t.Context(), s.admin.Person, s.Course.ID)) {
		done, err := s.LMS.Sync(s.t.Context(), s.admin.Person, s.Course.ID, tie.ID)
		s.ok(err)
		added, removed = added+done.Added, removed+done.Removed
	}
	return added, removed
}

// intercept answers the requests whose path ends in a suffix, until the next call.
func (s *school) intercept(suffix string, handler http.HandlerFunc) {
	s.lms.Change(func() {
		s.lms.Intercept = func(w http.ResponseWriter, r *http.Request) bool {
			taken := handler != nil && strings.HasSuffix(r.URL.Path, suffix)
			if taken {
				handler(w, r)
			}
			return taken
		}
	})
}

func (s *school) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}
