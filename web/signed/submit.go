package signed

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"sparkler/classroom"
	"sparkler/classroom/course"
	"sparkler/classroom/signed"
	"sparkler/classroom/submission"
	"sparkler/web/door"
)

// maxBody is smaller than other programs' bodies, since a stranger's is read and hashed before it is refused.
const maxBody = 2 << 20

// request has its ids as they were sent, for the answer: one system's ids are numbers, and another's text.
type request struct {
	course.Source
	Student    json.RawMessage `json:"student_id"`
	Assignment json.RawMessage `json:"assignment_id"`
	Exercise   json.RawMessage `json:"exercise_id"`
	Course     json.RawMessage `json:"course_id"`
	Key        json.RawMessage `json:"idempotency_key"`
	Timestamp  json.RawMessage `json:"timestamp"`
}

// answer has a null score where there is none to tell, so that nobody records a zero.
type answer struct {
	Student      json.RawMessage `json:"student_id"`
	Assignment   json.RawMessage `json:"assignment_id"`
	Score        *float64        `json:"score"`
	Passed       *bool           `json:"passed"`
	Feedback     []string        `json:"feedback"`
	Hints        []string        `json:"hints,omitempty"`
	Status       string          `json:"status"`
	Submission   int64           `json:"submission_id"`
	Exercise     string          `json:"exercise_id"`
	Attempt      int             `json:"attempt"`
	LateDays     int             `json:"late_days"`
	CountedScore *float64        `json:"counted_score"`

	status int
}

func (a answer) HTTPStatus() int { return a.status }

func (s site) submit(c echo.Context, read door.Body[request]) (none answer, err error) {
	r := c.Request()
	body, err := door.ReadBody(c)
	if err != nil {
		return none, err
	}
	signature := strings.TrimPrefix(r.Header.Get("X-LMS-Signature"), "sha256=")
	sender, err := s.inbox.Verify(r.Context(), door.Address(c), body, signature)
	if err != nil {
		return none, err
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	sent, err := read()
	if err != nil {
		return none, err
	}
	message, err := sent.message()
	if err != nil {
		return none, err
	}
	message.Key = cmp.Or(message.Key, r.Header.Get("Idempotency-Key"))
	made, err := s.inbox.Submit(r.Context(), sender, message)
	if err != nil {
		return none, err
	}
	return sent.answer(made), nil
}

func (r request) message() (m signed.Message, err error) {
	m.Source = r.Source
	var courseID, timestamp string
	for _, field := range []struct {
		name string
		raw  json.RawMessage
		text *string
	}{
		{"student_id", r.Student, &m.Student}, {"assignment_id", r.Assignment, &m.Assignment}, {"exercise_id", r.Exercise, &m.Exercise},
		{"course_id", r.Course, &courseID}, {"idempotency_key", r.Key, &m.Key}, {"timestamp", r.Timestamp, &timestamp},
	} {
		if field.raw == nil || json.Unmarshal(field.raw, field.text) == nil {
			continue
		}
		var number json.Number
		if json.Unmarshal(field.raw, &number) != nil {
			return m, classroom.Errorf(classroom.Invalid, "Malformed JSON: %q must be a string or a number.", field.name)
		}
		*field.text = number.String()
	}
	if courseID != "" {
		if m.CourseID, err = strconv.ParseInt(courseID, 10, 64); err != nil || m.CourseID <= 0 {
			return m, classroom.Errorf(classroom.Invalid, `"course_id" must be a course's number.`)
		}
	}
	if timestamp != "" {
		m.Sent, err = parseTime(timestamp)
	}
	return m, err
}

func parseTime(text string) (time.Time, error) {
	const latest = 1e11
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds >= latest {
		return time.Time{}, classroom.Errorf(classroom.Invalid, `"timestamp" must be seconds since 1970, not milliseconds.`)
	} else if err == nil && seconds >= 0 {
		return time.Unix(int64(seconds), 0), nil
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil && !at.IsZero() {
		return at, nil
	}
	return time.Time{}, classroom.Errorf(classroom.Invalid, `"timestamp" must be seconds since 1970, or a time such as 2030-01-31T12:00:00Z.`)
}

func (r request) answer(s submission.Submission) answer {
	a := answer{
		status: http.StatusOK, Student: r.Student, Assignment: r.Assignment, Status: string(s.Status),
		Submission: s.ID, Exercise: s.Exercise.Slug, Attempt: s.Attempt, LateDays: s.LateDays,
	}
	switch {
	case s.Result != nil:
		if a.Score, a.Passed = &s.Score, &s.Passed; !s.Unmarked {
			a.CountedScore = &s.Counted
		}
		a.Feedback, a.Hints = append([]string{}, s.Result.Feedback...), s.Result.Hints
	case s.Untested:
		a.Status, a.Feedback = "withheld", []string{"Handed in. This exercise has no tests: staff mark it by hand."}
	case s.Withheld && s.Preview.Until.IsZero():
		a.Status, a.Feedback = "withheld", []string{"Handed in. This assignment does not show scores."}
	case s.Withheld:
		a.Status, a.Feedback = "withheld", []string{"Handed in. The score is shown after " + s.Preview.Until.Format(time.RFC3339) + "."}
	case s.Status == submission.Held:
		a.Feedback = []string{"Handed in. Grading failed through the server's fault, and the course's staff can start it again."}
		a.status = http.StatusAccepted
	default:
		a.Feedback = []string{"Handed in, and not graded yet."}
		a.status = http.StatusAccepted
	}
	return a
}
