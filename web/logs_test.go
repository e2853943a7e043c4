package web_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/classroom/logs"
	"sparkler/web/lti/ltitest"
	"sparkler/web/webtest"
)

// logBook keeps a server's log, at its most talkative.
type logBook struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func keepLog(s *webtest.Server) *logBook {
	book := &logBook{}
	s.Log = logs.New(book, logs.Options{JSON: true, Level: slog.LevelDebug})
	return book
}

func (b *logBook) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBook) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}

// has reports whether a line has all the pairs of a key and a value.
func (b *logBook) has(pairs ...string) bool {
	for line := range strings.Lines(b.String()) {
		var fields map[string]any
		match := json.Unmarshal([]byte(line), &fields) == nil
		for i := 0; i < len(pairs); i += 2 {
			match = match && fmt.Sprint(fields[pairs[i]]) == pairs[i+1]
		}
		if match {
			return true
		}
	}
	return false
}

func TestTheLogFollowsARequestAndHoldsNoSecretAndNoCode(t *testing.T) {
	const marker = "marker-7731"
	s := webtest.Start(t, webtest.Echo(t), brokenChecker(t))
	book := keepLog(s)
	s.Restart()
	secrets := []string{marker, s.SetupToken, s.Course.Code, webtest.Password, webtest.HiddenMarker, webtest.SolutionMarker}
	keep := func(pattern, text string) string {
		t.Helper()
		match := regexp.MustCompile(pattern).FindStringSubmatch(text)
		if match == nil {
			t.Fatalf("got %s, want a match of %s", text, pattern)
		}
		secrets = append(secrets, match[1])
		return match[1]
	}

	// Ways in, with the right words and the wrong ones.
	stranger := s.Stranger()
	stranger.Get("/setup?token=" + s.SetupToken)
	owner, operator := s.Admin("Owner "+marker), s.Operator()
	person := url.Values{"code": {s.Course.Code}, "name": {"Sam " + marker}, "password": {"password " + marker}}
	stranger.Get("/join?code=" + s.Course.Code)
	pupil := s.Stranger()
	pupil.Header.Set("Cookie", "sparkler_session="+keep(`sparkler_session=([^;]+)`, stranger.Post("/join", person).Header.Get("Set-Cookie")))
	person.Set("password", "wrong "+marker)
	wantTexts(t, stranger.Post("/signin", person), http.StatusBadRequest)
	secrets = append(secrets, owner.Token, operator.Token)
	mistaken := s.Stranger()
	mistaken.Header = http.Header{"Authorization": {"Bearer " + marker}, "X-Request-Id": {marker}, "Referer": {marker}, "User-Agent": {marker}}
	for _, path := range []string{"/api/languages", "/account/recover?token=" + marker, "/exercises/" + marker, "/" + marker, "/api/submissions/1?key=" + marker} {
		mistaken.Get(path)
		pupil.Get(path)
	}
	mistaken.Do(marker, "/", nil)
	mistaken.Post("/lms/submit", webtest.Message{"student_id": marker, "assignment_id": "echo", "code": marker})

	// An LMS registers, and launches once whole and once with a damaged token.
	const shown = `<code class="lms-value">([^<]+)`
	teacher := ltitest.User{Subject: "t-" + marker, Name: "Teacher " + marker, Roles: []string{"http://purl.imsglobal.org/vocab/lis/v2/membership#Instructor"}}
	lms, browser := ltitest.Start(t, ltitest.Moodle, s.DB.Now), ltitest.NewBrowser(t)
	invitation := keep(shown, owner.Post("/admin/lms/invitation", url.Values{"site": {lms.URL}}).Body)
	keep(`([\w-]{20,})`, invitation)
	browser.Get(invitation + lms.RegistrationQuery())
	inLMS := lms.AddCourse("one", teacher)
	browser.StopAt = "/lti/launch"
	for _, damage := range []string{"AAAA", ""} {
		launch := browser.Get(lms.PickerPage(inLMS, teacher, "week1"))
		keep(`\.([\w-]{40})`, launch.Hidden.Get("id_token"))
		keep(`(.{20})$`, launch.Hidden.Get("state"))
		launch.Hidden.Set("id_token", launch.Hidden.Get("id_token")+damage)
		if got := browser.Submit(launch); (got.Status == http.StatusOK) != (damage == "") {
			t.Errorf("a launch with the damage %q: got %d %s", damage, got.Status, got.Text)
		}
	}
	for _, value := range browser.Cookies {
		if len(value) > 16 {
			secrets = append(secrets, value)
		}
	}

	// Programs that print and crash, and a checker that quotes one.
	code := "print('" + marker + "', input())\nraise ValueError('" + marker + "')"
	wantTexts(t, pupil.Post("/api/run", webtest.Message{"language": "python", "code": code, "stdin": marker}), http.StatusOK, marker)
	wantTexts(t, pupil.Post("/api/run", `{"code": `+marker), http.StatusBadRequest)
	socket := pupil.Dial("/ws/execute?" + marker)
	socket.Send(webtest.Message{"type": "execute", "language": "python", "code": "print('" + marker + "')"})
	socket.Until("complete")
	wantTexts(t, saveFile(pupil, marker+".py", code), http.StatusOK, `"accepted":true`)
	quoted := "print('" + marker + "')"
	failed := pupil.Post("/api/exercises/broken/check", webtest.Message{"code": quoted})
	hold(t, s, pupil, quoted)
	wantTexts(t, owner.Get("/class"), http.StatusOK, "ValueError: "+marker)
	sent := pupil.Post("/api/exercises/echo/submissions", webtest.Message{"key": marker, "code": code})
	var r receipt
	sent.Decode(&r)
	await(pupil, r.ID, 50)
	missing := pupil.Get("/exercises/" + marker)
	s.DB.Clock().Advance(time.Hour)
	s.Stop()

	id := func(r webtest.Response) string { return r.Header.Get("X-Request-Id") }
	wantTexts(t, failed, http.StatusInternalServerError, `"request_id":"`+id(failed)+`"`)
	wantTexts(t, missing, http.StatusNotFound, "<code>"+id(missing)+"</code>")
	for _, want := range [][]string{
		{"msg", "request", "request_id", id(missing), "route", "GET /exercises/:id", "status", "404"},
		{"msg", "request", "route", "GET /ws/execute", "status", "101"},
		{"msg", "request failed", "request_id", id(failed), "level", "ERROR"},
		{"msg", "submitted", "request_id", id(sent), "submission", fmt.Sprint(r.ID)},
		{"msg", "graded", "request_id", id(sent), "submission", fmt.Sprint(r.ID)},
		{"msg", "grading failed", "status", "held"},
		{"msg", "a launch was refused"},
	} {
		if !book.has(want...) {
			t.Errorf("got the log %s, want a line with %q", book, want)
		}
	}
	for line := range strings.Lines(book.String()) {
		for _, secret := range secrets {
			if strings.Contains(line, secret) {
				t.Errorf("got the line %s, want no %q", line, secret)
			}
		}
	}
}

// saveFile adds a file to the draft of the exercise "echo".
func saveFile(c *webtest.Client, name, content string) webtest.Response {
	const address = "/api/exercises/echo/draft"
	var now struct {
		Draft   string
		Version int
	}
	c.Get(address).Decode(&now)
	return c.Post(address, webtest.Message{"draft": now.Draft, "version": now.Version, "edits": []webtest.Message{
		{"kind": "add", "file": name, "content": content, "client": "test", "seq": now.Version + 1},
	}})
}
