package marking_test

import (
	"crypto/rand"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/microcosm-cc/bluemonday"

	"sparkler/classroom/audit"
	"sparkler/exercises"
	"sparkler/vmm"
	"sparkler/web/webtest"
)

// Version 1 of the exercise wrongly wants "x" from its hidden test, and version 2 "b".
const (
	gains = "print(input())"
	loses = "print({'b': 'x'}.get(input(), 'a'))"
	stays = "print('a')"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func echo(second string) *exercises.Exercise {
	text := `{id: echo, title: Echo, language: python, description: Echo., starter_code: "", test_cases: [
  {name: First, input: a, expected_output: a}, {name: Second, input: b, expected_output: ` + second + `, hidden: true}]}`
	return must(exercises.LoadFS(fstest.MapFS{"e.yaml": {Data: []byte(text)}}, "e.yaml"))
}

type class struct {
	*webtest.Server
	t       *testing.T
	teacher *webtest.Client
	// own is what the server installs when it restarts.
	own []*exercises.Exercise
}

func newClass(t *testing.T) *class {
	t.Parallel()
	c := &class{t: t, own: []*exercises.Exercise{echo("x")}}
	c.Server = webtest.Start(t, c.own...)
	c.teacher = c.Admin("Teacher")
	return c
}

func (c *class) publish(second string) {
	c.own[0] = echo(second)
	must(c.Courses.Install(c.t.Context(), c.own))
}

func (c *class) send(who *webtest.Client, code string) int64 {
	var receipt struct{ ID int64 }
	who.Post("/api/exercises/echo/submissions", webtest.Message{"key": rand.Text(), "code": code}).Decode(&receipt)
	return receipt.ID
}

func (c *class) submit(who *webtest.Client, code string) int64 {
	id := c.send(who, code)
	c.score(id)
	return id
}

// score waits for a submission to leave the queue.
func (c *class) score(id int64) float64 {
	return must(c.Submissions.Wait(c.t.Context(), c.teacher.Person, id, vmm.Scale(time.Minute))).Score
}

func (c *class) wantScores(want map[int64]float64) {
	c.t.Helper()
	for id, score := range want {
		if got := c.score(id); got != score {
			c.t.Errorf("submission %d: got the score %v, want %v", id, got, score)
		}
	}
}

// begin starts a regrade and returns its address.
func (c *class) begin() string {
	c.t.Helper()
	started := c.teacher.Post("/regrades", url.Values{"exercise": {"echo"}})
	wantPage(c.t, started, http.StatusSeeOther)
	return started.Header.Get("Location")
}

// preview waits until a regrade has one. Moving the clock cuts short the waits after a failure.
func (c *class) preview(address string) webtest.Response {
	c.t.Helper()
	for deadline := time.Now().Add(vmm.Scale(time.Minute)); time.Now().Before(deadline); time.Sleep(30 * time.Millisecond) {
		if c.teacher.Get(address+"/progress").Header.Get("HX-Redirect") == address {
			return c.teacher.Get(address)
		}
		c.DB.Clock().Advance(time.Second)
	}
	c.t.Fatalf("gave up waiting on %s", words(c.teacher.Get(address)))
	return webtest.Response{}
}

var tokenField = regexp.MustCompile(`name="preview" value="(\w+)"`)

func (c *class) apply(address string, seen webtest.Response, scope string) webtest.Response {
	return c.teacher.Post(address+"/apply", url.Values{"preview": {tokenField.FindStringSubmatch(seen.Body)[1]}, "scope": {scope}})
}

// logged returns the details of the audit log's entries whose action starts so, oldest first.
func (c *class) logged(action string) (details []string) {
	for _, e := range must(audit.List(c.t.Context(), c.DB, c.teacher.Person, audit.Filter{CourseID: c.Course.ID})) {
		if strings.HasPrefix(e.Action, action) {
			details = append([]string{e.SubjectName + ": " + e.Detail}, details...)
		}
	}
	return details
}

func work(id int64) string { return fmt.Sprintf("/submissions/%d", id) }

func words(r webtest.Response) string {
	text := bluemonday.StrictPolicy().AddSpaceWhenStrippingTag(true).Sanitize(r.Body)
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

// wantPage checks a status and phrases. A phrase that starts with ! must be missing.
func wantPage(t *testing.T, r webtest.Response, status int, phrases ...string) {
	t.Helper()
	got := words(r)
	if r.Status != status {
		t.Fatalf("got status %d with %q, want %d", r.Status, got, status)
	}
	for _, phrase := range phrases {
		if phrase, missing := strings.CutPrefix(phrase, "!"); strings.Contains(got, phrase) == missing {
			t.Errorf("got the page %q, want %q in it = %v", got, phrase, !missing)
		}
	}
}
