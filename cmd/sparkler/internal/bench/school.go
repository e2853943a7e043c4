package bench

import (
	"context"
	"crypto/rand"
	"fmt"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
)

const teacherName = "Teacher"

// school is the people of a simulation, all signed in.
type school struct {
	teacher  account.Session
	password string // the teacher's
	students []account.Session
	exercise course.Exercise
}

// enrol writes into the data folder, because hashing a password for each
// student would take longer than the class.
func (s *Server) enrol(ctx context.Context, students int, exerciseID string) (school, error) {
	d, err := db.OpenBeside(ctx, s.data())
	if err != nil {
		return school{}, err
	}
	defer d.Close()
	accounts, people := account.New(d), school{password: rand.Text()}
	token, err := accounts.NewSetupToken(ctx)
	if err != nil {
		return school{}, err
	}
	if people.teacher, err = accounts.SetUp(ctx, token, teacherName, people.password); err != nil {
		return school{}, err
	}
	if people.exercise, err = course.New(d).Exercise(ctx, people.teacher.Person, 0, exerciseID); err != nil {
		return school{}, err
	}
	err = d.Write(ctx, func(tx *db.Tx) error {
		enrolment := accounts.Enrolment(tx, people.exercise.CourseID)
		if err := enrolment.CheckRoom(ctx, students); err != nil {
			return err
		}
		for i := range students {
			who, _, err := enrolment.Add(ctx, fmt.Sprint("Student ", i+1), string(course.Student), account.Secret{})
			if err != nil {
				return err
			}
			session, err := enrolment.SignIn(ctx, who)
			if err != nil {
				return err
			}
			people.students = append(people.students, session)
		}
		return nil
	})
	return people, err
}
