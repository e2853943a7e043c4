package gradebook

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/submission"
)

// MaxAttemptsListed is the most attempts in a Standing, besides the one that counts.
const MaxAttemptsListed = 200

// Record is all of one student's grades in a course.
type Record struct {
	Student
	// Parts holds every assignment that has exercises, and then practice.
	Parts []Part
	// Total is over the published assignments, which are worth Possible.
	Total    Tally
	Possible float64
}

// Part is a student's work in one group.
type Part struct {
	Group
	// Terms are the student's own.
	Terms     assignment.Terms
	Total     Tally
	Standings []Standing
}

// Standing is a student's work in one exercise.
type Standing struct {
	Exercise assignment.Item
	Cell
	// Attempts are oldest first. Older counts those that MaxAttemptsListed left out.
	Attempts []Attempt
	Older    int
	// Override is nil if there is none.
	Override *Override
}

// Attempt is a submission, and what it earns if it is the one that counts.
type Attempt struct {
	// Grade has no scores unless Status is Graded.
	assignment.Grade
	// Number counts from 1. A held submission uses none up.
	Number int
	At     time.Time
	Status submission.Status
	// Tests is their score alone, and Mark is from 0 to 100, or nil.
	Tests float64
	Mark  *float64
	// Unmarked says that it earns nothing without a mark. Grade then goes by the tests.
	Unmarked bool
	// Untested says that the exercise has no tests.
	Untested bool
	// BeforeExam and Collected are as the methods of assignment.Terms say.
	BeforeExam, Collected bool
}

var errNoStudent = classroom.Errorf(classroom.NotFound, "There is no such student in this course. Staff and removed students have no grades.")

// Student returns a student's record to the staff of their course.
func (b *Book) Student(ctx context.Context, who account.Person, courseID, studentID int64) (Record, error) {
	if studentID == 0 {
		return Record{}, errNoStudent
	}
	s, err := b.pick(ctx, who, Filter{CourseID: courseID, Everything: true}, studentID)
	if err != nil {
		return Record{}, err
	}
	var r Record
	err = s.eachStudent(ctx, s.students, func(student Student, line []work) error {
		r.Student = student
		for _, g := range s.Groups {
			r.add(s.part(student.ID, g, line[:len(g.Exercises)]))
			line = line[len(g.Exercises):]
		}
		return nil
	})
	return r, err
}

func (r *Record) add(p Part) {
	r.Parts = append(r.Parts, p)
	if p.counted() {
		r.Total.add(p.Total)
		r.Possible += p.Points()
	}
}

func (s *selection) part(studentID int64, g Group, line []work) Part {
	p := Part{Group: g, Terms: s.plan.Terms(studentID, g.Exercises[0].ID)}
	for i, e := range g.Exercises {
		standing := s.standing(studentID, e, line[i])
		p.Standings = append(p.Standings, standing)
		p.Total.add(standing.Tally)
	}
	return p
}

func (s *selection) standing(studentID int64, e assignment.Item, w work) Standing {
	standing := Standing{Exercise: e, Cell: s.cell(studentID, e, w), Override: w.override}
	for i, a := range s.attempts(studentID, e, w) {
		if len(w.handIns)-i <= MaxAttemptsListed || a.SubmissionID == standing.Shown() {
			standing.Attempts = append(standing.Attempts, a)
		} else {
			standing.Older++
		}
	}
	return standing
}

func (s *selection) attempts(studentID int64, e assignment.Item, w work) []Attempt {
	terms := s.plan.Terms(studentID, e.ID)
	attempts, number := make([]Attempt, len(w.handIns)), 1
	for i, h := range w.handIns {
		grade, _ := terms.Worth(h.attempt())
		attempts[i] = Attempt{
			Grade: grade, Number: number, At: time.UnixMilli(h.at), Status: h.status,
			Tests: h.score, Unmarked: terms.Marking.Counts(), Untested: terms.Marking != nil && terms.Marking.Untested,
			BeforeExam: terms.BeforeExam(time.UnixMilli(h.at)), Collected: terms.Collected(h.id),
		}
		if mark, marked := terms.Marking.Mark(h.id); marked {
			attempts[i].Mark, attempts[i].Unmarked = &mark, false
		}
		if h.status != submission.Held {
			number++
		}
	}
	return attempts
}
