package assignment

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/course"
)

// Limits on an exam.
const (
	// MaxMinutes is a week.
	MaxMinutes  = 7 * 24 * 60
	MaxPassword = 100
)

// Exam is what makes an assignment an exam. Sitting one is left to package exam.
type Exam struct {
	// Minutes is the time allowed from a student's start, without extra time.
	Minutes int
	// Password, unless empty, is asked of every browser that joins. Students' plans leave it out.
	Password string
	// Networks, unless empty, are the only addresses that can take part. ParseNetworks reads them.
	Networks string
	// OneSession admits one browser for each student, until an invigilator moves them.
	OneSession bool
}

// Extra returns what so many percent of extra time add to the exam.
func (e Exam) Extra(percent int) time.Duration {
	return time.Duration(e.Minutes*percent) * time.Minute / 100
}

func (a *Assignment) checkExam() error {
	e := a.Exam
	switch {
	case e == nil:
		return nil
	case e.Minutes < 1 || e.Minutes > MaxMinutes:
		return invalid("Give the exam a time limit from 1 to %d minutes.", MaxMinutes)
	case !a.Due.IsZero() || slices.ContainsFunc(a.Sections, func(s SectionDates) bool { return !s.Due.IsZero() }):
		return invalid("An exam has no due time, since each student's own clock ends it. Leave it empty, and set a closing time.")
	case a.ShowSolutions == AtOnce:
		return invalid("An exam cannot show its solutions at once. Choose another time to show them.")
	case e.Password != "" && !checkLine(e.Password, MaxPassword):
		return invalid("The room password may have %d characters at most, on one line.", MaxPassword)
	}
	_, err := ParseNetworks(e.Networks)
	return err
}

func storeExam(ctx context.Context, write *query.Queries, a Assignment) error {
	if a.Exam == nil {
		return write.DeleteExam(ctx, a.ID)
	}
	row := query.SetExamParams{
		AssignmentID: a.ID, Minutes: int64(a.Exam.Minutes),
		Password: strings.TrimSpace(a.Exam.Password), Networks: strings.Join(splitNetworks(a.Exam.Networks), ", "),
	}
	if a.Exam.OneSession {
		row.OneSession = 1
	}
	return write.SetExam(ctx, row)
}

// spareSittings refuses a change that would take an exam from those who are
// sitting it, or lose the record of those who have. revised is nil for deleting it.
func spareSittings(ctx context.Context, read *query.Queries, old Assignment, revised *Assignment) error {
	if old.Exam == nil {
		return nil
	}
	count, err := read.CountSittings(ctx, old.ID)
	switch {
	case err != nil:
		return err
	case count.Running > 0 && (revised == nil || !revised.Published):
		return classroom.Errorf(classroom.Conflict, "Students are sitting this exam now. Wait until they have finished, or end their time on the invigilator's page.")
	case count.Started > 0 && revised != nil && revised.Exam == nil:
		return classroom.Errorf(classroom.Conflict, "Students have started this exam, so it has to stay one.")
	}
	return nil
}

// examFacts leave the password itself out of the log.
func examFacts(e *Exam) []fact {
	limit, password, networks, session := "none", "none", "none", "none"
	if e != nil {
		limit = fmt.Sprintf("%d minutes", e.Minutes)
		if e.Password != "" {
			password = "required"
		}
		if e.Networks != "" {
			networks = e.Networks
		}
		if e.OneSession {
			session = "required"
		}
	}
	return []fact{{"exam's time limit", limit}, {"room password", password}, {"allowed addresses", networks}, {"single session", session}}
}

func passwordReplaced(old, revised *Exam) bool {
	return old != nil && revised != nil && old.Password != "" && revised.Password != "" && old.Password != revised.Password
}

// Whole returns an assignment of a course with one person's terms in it. It asks for no rights.
func (s *Store) Whole(ctx context.Context, in course.Course, id, personID int64) (Assignment, Terms, error) {
	a, p, err := loadOne(ctx, query.New(s.db), scope{in, id, personID})
	if err != nil {
		return Assignment{}, Terms{}, err
	}
	return a, p.TermsIn(personID, &a), nil
}

// hideExam takes out of an assignment what a student may not know of it as an exam.
func (a *Assignment) hideExam(t Terms) {
	if a.Exam == nil {
		return
	}
	a.Exam = &Exam{Minutes: a.Exam.Minutes, OneSession: a.Exam.OneSession}
	if t.Exam.Started.IsZero() {
		a.Exercises = nil
	}
}
