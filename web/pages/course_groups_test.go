package pages_test

import (
	"fmt"
	"net/http"
	"testing"
)

func TestAStudentsTotalIsTheGradebooks(t *testing.T) {
	s, setClock := inNewYork(t)
	student, teacher, form := s.Student("Student"), s.Operator(), week()
	form["exercise"] = []string{"echo", "sum-of-two", "fibonacci"}
	form.Del("points.echo")
	wantRedirect(t, teacher.Post("/assignments", form), "/assignments/1")
	setClock("2026-10-31 12:00")
	execute(t, s, "INSERT INTO score_override SELECT exercise_id, ?, 66.67, 'Two tests of three', NULL, 0 FROM assignment_exercise", student.Person.ID)

	wantPage(t, student.Get("/"), http.StatusOK, "6.67 of 10", "20.01 of 30")
	wantPage(t, teacher.Get(fmt.Sprintf("/gradebook/students/%d", student.Person.ID)), http.StatusOK, "20.01 of 30")
	wantPage(t, teacher.Get("/gradebook/export/grades?format=csv"), http.StatusOK, ",20.01")
}
