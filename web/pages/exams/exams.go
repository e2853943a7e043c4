// Package exams has the page from which a student sits an exam, the clock on
// their workspace, and the invigilators' pages. The rules are package exam's.
package exams

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/exam"
	"sparkler/classroom/submission"
	"sparkler/web/door"
	"sparkler/web/internal/page"
)

type site struct {
	hall        *exam.Hall
	submissions *submission.Queue
	framer      page.Framer
}

// Routes returns the pages, and what their scripts ask for.
func Routes(hall *exam.Hall, submissions *submission.Queue, framer page.Framer) []door.Route {
	s := site{hall, submissions, framer}
	const get, post, in = http.MethodGet, http.MethodPost, door.SignedIn
	return []door.Route{
		{Method: get, Path: "/exams/:id", Access: in, Handler: s.showPaper, InExam: door.Anywhere, Keys: door.NoKeys},
		{Method: post, Path: "/exams/:id", Access: in, Handler: s.enter, InExam: door.Anywhere, Keys: door.NoKeys},
		{Method: get, Path: "/api/exams/:id/clock", Access: in, JSON: door.Gives(s.clock), InExam: door.Anywhere, Keys: door.NoKeys},
		{Method: post, Path: "/exams/:id/hand-in", Access: in, Handler: s.handIn, InExam: door.Seated},
		{Method: post, Path: "/api/exercises/:id/late", Access: in, JSON: door.Takes(s.keepApart), MaxBody: door.ProgramBody},

		{Method: get, Path: "/exams/:id/room", Access: in, Handler: s.inRoom(s.showRoom)},
		{Method: post, Path: "/exams/:id/room", Access: in, Handler: s.inRoom(s.actOnRoom)},
		{Method: get, Path: "/exams/:id/students/:student", Access: in, Handler: s.withCandidate(s.showCandidate)},
		{Method: post, Path: "/exams/:id/students/:student", Access: in, Handler: s.withCandidate(s.actOnCandidate)},
		{Method: get, Path: extraPath, Access: in, Handler: s.showExtra},
		{Method: post, Path: extraPath, Access: in, Handler: s.setExtra},
	}
}

// Address is that of an exam's page. It leads staff to the invigilator's.
func Address(id int64) string { return "/exams/" + page.Number(id) }

func roomAddress(id int64) string { return Address(id) + "/room" }

func candidateAddress(id, personID int64) string {
	return Address(id) + "/students/" + page.Number(personID)
}

// whole reads a form's field as a whole number.
func whole(form url.Values, field, name string) (int, error) {
	n, err := strconv.Atoi(strings.TrimSpace(form.Get(field)))
	if err != nil {
		return 0, classroom.Errorf(classroom.Invalid, "%s must be a whole number, not %.40q.", name, form.Get(field))
	}
	return n, nil
}

var errNoAction = classroom.Errorf(classroom.Invalid, "The form does not say what to do. Press one of its buttons.")

// clockTime writes a time as the course's clocks show it, with its date unless that is today's.
func clockTime(t, now time.Time, zone *time.Location) string {
	if t = t.In(zone); t.Format(time.DateOnly) == now.In(zone).Format(time.DateOnly) {
		return t.Format("15:04:05")
	}
	return t.Format("2 Jan 2006, 15:04:05")
}

func points(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

// withLogin tells namesakes apart where the roster can.
func withLogin(name, login string) string {
	if login == "" || login == name {
		return name
	}
	return name + " (" + login + ")"
}
