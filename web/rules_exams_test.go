package web_test

import (
	"fmt"
	"maps"
	"net/url"
	"testing"

	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/exam"
	"sparkler/exercises"
	"sparkler/web/webtest"
)

// roomPassword is for the staff alone.
const roomPassword = "room-8826"

// addExam makes an exam of a new exercise, which is open with a password and a single session.
func (w *walk) addExam(t *testing.T, slug, title string) int64 {
	t.Helper()
	e := webtest.Echo(t)
	e.ID, e.Title = slug, title
	w.addExercise(t, e)
	id, err := assignment.New(w.DB, w.Courses).Create(t.Context(), w.clients[admin].Person, assignment.Assignment{
		CourseID: w.Course.ID, Title: "Exam", Published: true,
		Rules:     assignment.Rules{Counts: assignment.Best, ShowHidden: assignment.AtOnce, ShowSolutions: assignment.Never},
		Exercises: []assignment.Item{{Entry: course.Entry{Slug: slug}, Points: 10}},
		Exam:      &assignment.Exam{Minutes: 600, Password: roomPassword, OneSession: true},
	})
	if err != nil {
		t.Fatal(err)
	}
	return id
}

// addExercise is for where Install would withdraw the exercises of other set-ups.
func (w *walk) addExercise(t *testing.T, e *exercises.Exercise) {
	t.Helper()
	err := w.DB.Write(t.Context(), func(tx *db.Tx) error {
		var id int64
		err := tx.QueryRowContext(t.Context(), `INSERT INTO exercise (course_id, slug, source, position, listed, published)
			VALUES (?, ?, 'library', 1000, 1, 1) RETURNING id`, w.Course.ID, e.ID).Scan(&id)
		if err == nil {
			_, _, err = course.AddVersion(t.Context(), tx, id, e, w.DB.Now())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

// setUpExams makes an exam that nobody has started, and one that the student has sat and sent late edits for.
func setUpExams(t *testing.T, w *walk) []string {
	t.Helper()
	unstarted, sat := w.addExam(t, "unstarted", unopenedMarker), w.addExam(t, "sat", "Sat")
	who := w.clients[student].Person
	if err := w.Exams.Enter(t.Context(), who, sat, exam.Computer{Token: "desk"}, roomPassword); err != nil {
		t.Fatal(err)
	}
	if err := w.Exams.Stop(t.Context(), w.clients[admin].Person, sat, who.ID); err != nil {
		t.Fatal(err)
	}
	script, err := w.Drafts.Open(t.Context(), who, w.Course.ID, "sat")
	if err == nil {
		late := exam.Unsent{Draft: script.Draft, Files: []exercises.File{{Name: "main.py", Content: "# " + workMarker}}}
		_, err = w.Exams.KeepApart(t.Context(), who, w.Course.ID, "sat", exam.Computer{}, late)
	}
	if err != nil {
		t.Fatal(err)
	}
	return []string{"{exam-unstarted}", fmt.Sprint(unstarted), "{exam-sat}", fmt.Sprint(sat)}
}

func init() {
	setUps = append(setUps, setUpExams)
	staffSecrets = append(staffSecrets, roomPassword)
	const unstarted, sat = "/exams/{exam-unstarted}", "/exams/{exam-sat}"
	empty, sitter := url.Values{}, []caller{student}
	late := webtest.Message{"draft": "none", "files": []webtest.Message{{"name": "main.py", "content": ""}}}
	maps.Copy(rules, map[string][]rule{
		// Staff are sent on to the invigilator's page.
		"GET /exams/:id": {{path: unstarted, admits: theCourse}, {path: sat, admits: theCourse}},
		// Whoever could start is told that the password is wrong.
		"POST /exams/:id":          {{path: unstarted, body: empty, admits: []caller{student, classmate}, status: 400}},
		"GET /api/exams/:id/clock": {{path: "/api" + sat + "/clock", admits: sitter}},
		"POST /exams/:id/hand-in":  {{path: sat + "/hand-in", admits: sitter}},
		"POST /api/exercises/:id/late": {
			{path: "/api/exercises/unstarted/late", body: late, admits: theStaff, status: 409},
			{path: "/api/exercises/sat/late", body: webtest.Message{}, admits: theirWork, status: 400},
		},
		"GET /exams/:id/room":               {{path: sat + "/room", admits: theStaff}},
		"POST /exams/:id/room":              {{path: sat + "/room", body: empty, admits: theStaff, status: 400}},
		"GET /exams/:id/students/:student":  {{path: sat + "/students/{student}", admits: theStaff}},
		"POST /exams/:id/students/:student": {{path: sat + "/students/{student}", body: empty, admits: theStaff, status: 400}},
		"GET /extra-time":                   {{path: "/extra-time?course={course}", admits: theStaff}},
		"POST /extra-time":                  {{path: "/extra-time?course={course}", body: url.Values{"percent": {"50"}}, admits: []caller{admin}, status: 400}},
	})
	for route, r := range map[string]rule{
		// A student is sent on to the exam's page.
		"GET /exercises/:id":           {path: "/exercises/unstarted", admits: theCourse},
		"GET /exercises/:id/terms":     {path: "/exercises/unstarted/terms", admits: theStaff},
		"GET /api/exercises/:id/draft": {path: "/api/exercises/unstarted/draft", admits: theStaff},
	} {
		rules[route] = append(rules[route], r)
	}
}
