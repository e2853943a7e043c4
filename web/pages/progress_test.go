package pages_test

import (
	"fmt"
	"net/http"
	"testing"

	"sparkler/grader"
	"sparkler/web/webtest"
)

func TestStudentAndTeacherSeeTheSameFigures(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	student, admin := s.Student("Student"), s.Admin("Teacher")
	wantPage(t, student.Get("/progress"), http.StatusOK, "Success rate –", "Nothing has been submitted yet")

	submit(student, "first", "print()")
	submit(student, "second", "print(1)")
	last := submit(student, "third", "print(input())")
	const figures = "Submissions 3 Successful submissions 1 Success rate 33.3% Completed exercises 1 Attempts per completed exercise 3"
	wantPage(t, student.Get("/progress"), http.StatusOK, figures, "Completed 3 100%", "Passed, 100%", "Not passed, 0%")
	wantPage(t, admin.Get(fmt.Sprintf("/progress?student=%d", student.Person.ID)), http.StatusOK, "Progress of Student", figures)
	wantPage(t, admin.Get("/class"), http.StatusOK, "Student 1 3 33.3% 3")
	wantPage(t, student.Get(fmt.Sprintf("/progress?before=%d", last.ID-2)), http.StatusOK, "no older submissions")
	wantPage(t, student.Get("/progress?before=soon"), http.StatusBadRequest, "must be numbers")
}

func TestStaffCanHaveAHeldSubmissionGradedAgain(t *testing.T) {
	s := webtest.Start(t, webtest.Echo(t))
	student, admin := s.Student("Student"), s.Admin("Teacher")
	working := s.Grader
	// Python goes missing while the submission waits in the queue.
	var held receipt
	s.Submissions.Close()
	student.Post("/api/exercises/echo/submissions", webtest.Message{"key": "only", "code": "print(input())"}).Decode(&held)
	s.Grader = grader.New(grader.Config{Pool: s.Pool, Sessions: s.Sessions})
	s.Restart()

	settled(student, held.ID)
	wantPage(t, student.Get("/progress"), http.StatusOK, "Submissions 0", "Held: our fault")
	wantPage(t, admin.Get("/class"), http.StatusOK, "Held submissions", "Grade again")

	s.Grader = working
	s.Restart()
	page := fmt.Sprintf("/submissions/%d", held.ID)
	wantRedirect(t, admin.Post(page+"/retry", nil), page)
	settled(student, held.ID)
	wantPage(t, student.Get(page), http.StatusOK, "attempt 1", "Passed, 100%", "print(input())")
}
