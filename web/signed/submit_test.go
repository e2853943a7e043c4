package signed_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/roster"
	"sparkler/grader"
	"sparkler/web/webtest"
)

const (
	serverSecret = "the server's secret"
	right, half  = "print(input())", "print('hello')"
)

type message = webtest.Message

type school struct {
	*webtest.Server
	t       *testing.T
	teacher *webtest.Client
}

func newSchool(t *testing.T, secret string) school {
	second := webtest.Echo(t)
	second.ID = "second"
	s := webtest.Start(t, webtest.Echo(t), second)
	s.LMSSecret = secret
	s.Restart()
	return school{s, t, s.Admin("Teacher")}
}

func sign(secret, body string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(body))
	return hex.EncodeToString(mac.Sum(nil))
}

func (s school) post(body, signature, key string) webtest.Response {
	c := s.Stranger()
	c.Header.Set("X-LMS-Signature", signature)
	c.Header.Set("Idempotency-Key", key)
	return c.Post("/lms/submit", body)
}

func (s school) send(secret, key string, m message) webtest.Response {
	body, err := json.Marshal(m)
	s.must(err)
	return s.post(string(body), sign(secret, string(body)), key)
}

func (s school) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s school) expect(got webtest.Response, status int, parts ...string) {
	s.t.Helper()
	for _, part := range append(parts, "") {
		if got.Status != status || !strings.Contains(got.Body, part) {
			s.t.Errorf("got %d %.600s, want %d with %q", got.Status, got.Body, status, part)
			return
		}
	}
}

// attempts returns what progress says of everybody with a name.
func (s school) attempts(name string) (people, attempts int) {
	s.t.Helper()
	s.must(s.DB.QueryRowContext(s.t.Context(), `SELECT count(DISTINCT person.id), coalesce(sum(attempts), 0)
		FROM person LEFT JOIN progress ON person.id = person_id WHERE name = ?`, name).Scan(&people, &attempts))
	return people, attempts
}

func (s school) assign(rules assignment.Rules, slugs ...string) int64 {
	s.t.Helper()
	rules.Counts, rules.ShowSolutions = assignment.Best, assignment.Never
	a := assignment.Assignment{CourseID: s.Course.ID, Title: "Week 1", Published: true, Rules: rules}
	for _, slug := range slugs {
		a.Exercises = append(a.Exercises, assignment.Item{Entry: course.Entry{Slug: slug}, Points: 10})
	}
	id, err := assignment.New(s.DB, s.Courses).Create(s.t.Context(), s.teacher.Person, a)
	s.must(err)
	return id
}

func (s school) newSecret(courseID int64) string {
	return regexp.MustCompile(`sps_\w+`).FindString(s.teacher.Post(fmt.Sprintf("/courses/%d/secret", courseID), nil).Body)
}

func TestTheServersSecretSubmitsToAnExercise(t *testing.T) {
	t.Parallel()
	s := newSchool(t, serverSecret)
	work := func(student any, code string) message {
		return message{"student_id": student, "assignment_id": "echo", "code": code}
	}

	// The signature is over the bytes, and is checked before they are read.
	body := `{ "student_id": "s-1",  "assignment_id": "echo", "code": "` + right + `" }`
	for _, signature := range []string{"", "zz", sign("another", body), sign(serverSecret, body+" "), sign(serverSecret, body)[:32]} {
		s.expect(s.post(body, signature, ""), http.StatusUnauthorized, `"code":"unauthenticated"`)
	}
	s.expect(s.post("{", sign("another", "{"), ""), http.StatusUnauthorized)
	s.expect(s.post("{", sign(serverSecret, "{"), ""), http.StatusBadRequest, "Malformed JSON")
	s.expect(s.post(strings.Repeat(" ", 3<<20), "", ""), http.StatusRequestEntityTooLarge, `"code":"too_large"`)
	for want, m := range map[string]message{
		`needs a \"student_id\"`: {"assignment_id": "echo", "code": ""},
		"a string or a number":   work([]int{1}, ""),
		"a line of 1 to 100":     work(strings.Repeat("s", 101), ""),
		"no program":             {"student_id": "s-1", "assignment_id": "echo"},
		"seconds since 1970":     {"student_id": "s-1", "assignment_id": "echo", "code": "", "timestamp": "noon"},
		"not milliseconds":       {"student_id": "s-1", "assignment_id": "echo", "code": "", "timestamp": s.DB.Now().UnixMilli()},
	} {
		s.expect(s.send(serverSecret, "", m), http.StatusBadRequest, want)
	}
	s.expect(s.send(serverSecret, "", message{"student_id": "s-1", "assignment_id": "nothing", "code": ""}), http.StatusNotFound, "nothing")
	// Neither a byte-order mark nor an Origin keeps a signed body from being read.
	marked, client := "\ufeff"+`{"student_id": "s-1", "assignment_id": "echo", "code": "", "course_id": 99}`, s.Stranger()
	client.Header.Set("X-LMS-Signature", sign(serverSecret, marked))
	client.Header.Set("Origin", "https://lms.example.test")
	s.expect(client.Post("/lms/submit", marked), http.StatusNotFound, "in the course 99")
	if people, _ := s.attempts("s-1"); people != 0 {
		t.Errorf("refused requests added %d students, want none", people)
	}

	s.expect(s.post(body, strings.ToUpper(sign(serverSecret, body)), ""), http.StatusOK,
		`{"student_id":"s-1","assignment_id":"echo","score":100,"passed":true,"feedback":["`)
	failed := s.send(serverSecret, "", work("S-1", "raise ValueError(input())"))
	if s.expect(failed, http.StatusOK, `"score":0,"passed":false`, `"attempt":2`); strings.Contains(failed.Body, webtest.HiddenMarker) {
		t.Errorf("got %s, which gives away a hidden test", failed.Body)
	}
	if people, attempts := s.attempts("s-1"); people != 1 || attempts != 2 {
		t.Errorf("got %d students with %d attempts, want 1 with 2", people, attempts)
	}

	var repeats sync.WaitGroup
	for range 4 {
		repeats.Go(func() {
			s.expect(s.send(serverSecret, "once", work(77, half)), http.StatusOK, `"student_id":77,`, `"score":50,`)
		})
	}
	repeats.Wait()
	s.expect(s.send(serverSecret, "once", work(77, right)), http.StatusConflict)
	if people, attempts := s.attempts("77"); people != 1 || attempts != 1 {
		t.Errorf("a repeated key: got %d students with %d attempts, want 1 with 1", people, attempts)
	}

	timed := work("s-2", right)
	timed["timestamp"] = s.DB.Now().Unix()
	s.expect(s.send(serverSecret, "", timed), http.StatusOK, `"attempt":1`)
	s.expect(s.send(serverSecret, "", timed), http.StatusOK, `"attempt":1`)
	s.DB.Clock().Advance(6 * time.Minute)
	s.expect(s.send(serverSecret, "", timed), http.StatusUnauthorized, "more than 5 minutes")
	timed["timestamp"] = s.DB.Now().Add(time.Hour).Format(time.RFC3339)
	s.expect(s.send(serverSecret, "", timed), http.StatusUnauthorized, "more than 5 minutes")
	// A signed key outranks the header, which anybody on the way could change.
	timed["timestamp"], timed["idempotency_key"] = s.DB.Now().Format(time.RFC3339), "signed"
	s.expect(s.send(serverSecret, "a", timed), http.StatusOK, `"attempt":2`)
	s.expect(s.send(serverSecret, "b", timed), http.StatusOK, `"attempt":2`)
}

func TestWorkWithNoGradeYetIsAcceptedAndCanBeAskedForAgain(t *testing.T) {
	t.Parallel()
	s := newSchool(t, serverSecret)
	work, working := message{"student_id": "s-1", "assignment_id": "echo", "code": right}, s.Grader
	const noScore = `"score":null,"passed":null`

	// A queue that has stopped ends the wait at once.
	s.Submissions.Close()
	s.expect(s.send(serverSecret, "k", work), http.StatusAccepted, noScore, `"status":"queued","submission_id":1,`, "not graded yet")

	// Python goes missing while the submission waits.
	s.Grader = grader.New(grader.Config{Pool: s.Pool, Sessions: s.Sessions})
	s.Restart()
	s.expect(s.send(serverSecret, "k", work), http.StatusAccepted, noScore, `"status":"held","submission_id":1,`, "the server's fault")

	s.Grader = working
	s.Restart()
	s.must(s.Submissions.Requeue(t.Context(), s.teacher.Person, 1))
	s.expect(s.send(serverSecret, "k", work), http.StatusOK, `"score":100,`, `"submission_id":1,`, `"attempt":1,`)
}

func TestACoursesSecretSubmitsToItsAssignmentsOnTheirTerms(t *testing.T) {
	t.Parallel()
	s := newSchool(t, "")
	closes := s.DB.Now().Add(time.Hour)
	id := s.assign(assignment.Rules{Dates: assignment.Dates{Closes: closes}, MaxAttempts: 1, ShowHidden: assignment.AfterClose}, "echo", "second")
	work := message{"student_id": "ADA@example.test", "assignment_id": id, "exercise_id": "second", "code": half}
	with := func(name string, value any) message {
		changed := message{}
		for k, v := range work {
			changed[k] = v
		}
		changed[name] = value
		return changed
	}
	s.expect(s.send("", "", work), http.StatusForbidden, "closed")

	ada, people := s.Student("Ada Example").Person, roster.New(s.DB, s.Accounts, s.Courses)
	s.must(people.SetDetails(t.Context(), s.teacher.Person, s.Course.ID, ada.ID, roster.Details{Email: "ada@example.test"}))
	other, err := s.Courses.Create(t.Context(), s.teacher.Person, "Another course")
	s.must(err)
	old, foreign, secret := s.newSecret(s.Course.ID), s.newSecret(other.ID), s.newSecret(s.Course.ID)
	address := fmt.Sprintf("/courses/%d/secret", s.Course.ID)
	shown := s.teacher.Get(address)
	if s.expect(shown, http.StatusOK, "Change the secret", "<code>second</code>"); strings.Contains(shown.Body, secret) {
		t.Error("the page shows the secret a second time")
	}
	s.expect(s.send("", "", work), http.StatusUnauthorized)
	s.expect(s.send(old, "", work), http.StatusUnauthorized)
	s.expect(s.send(foreign, "", work), http.StatusNotFound)
	s.expect(s.send(foreign, "", with("course_id", s.Course.ID)), http.StatusForbidden)
	s.expect(s.send(secret, "", with("assignment_id", "echo")), http.StatusNotFound)
	s.expect(s.send(secret, "", with("exercise_id", nil)), http.StatusBadRequest, "echo, second")

	s.expect(s.send(secret, "first", work), http.StatusOK, `"score":null,"passed":null`, `"status":"withheld"`, `"counted_score":null`)
	s.expect(s.send(secret, "second", work), http.StatusForbidden, "no attempts left")
	s.DB.Clock().Set(closes.Add(time.Minute))
	s.expect(s.send(secret, "first", work), http.StatusOK, `"score":50,"passed":false`, `"counted_score":50`)
	s.expect(s.send(secret, "", with("exercise_id", "echo")), http.StatusForbidden, "closed on")
	if people, attempts := s.attempts("Ada Example"); people != 1 || attempts != 1 {
		t.Errorf("got %d students with %d attempts, want 1 with 1", people, attempts)
	}
	// Staff may submit after the close, and see withheld scores.
	for email, staff := range map[string]*webtest.Client{"admin@example.test": s.teacher, "assistant@example.test": s.Member(s.Course, "Assistant", course.Assistant)} {
		s.must(s.DB.Write(t.Context(), func(tx *db.Tx) error {
			_, err := tx.ExecContext(t.Context(), "UPDATE member SET email = ? WHERE person_id = ?", email, staff.Person.ID)
			return err
		}))
		s.expect(s.send(secret, "", with("student_id", email)), http.StatusForbidden, "for students only")
	}
	s.must(people.Remove(t.Context(), s.teacher.Person, s.Course.ID, ada.ID))
	s.expect(s.send(secret, "first", work), http.StatusForbidden, "removed")

	s.expect(s.teacher.Post(address+"/remove", nil), http.StatusSeeOther)
	s.expect(s.send(secret, "first", work), http.StatusUnauthorized)
	// With the clock held still, no turn comes back.
	var last webtest.Response
	for now, i := s.DB.Now(), 0; i <= 100; i++ {
		s.DB.Clock().Set(now)
		last = s.send(secret, "", work)
	}
	s.expect(last, http.StatusTooManyRequests, "wrong signatures")
}
