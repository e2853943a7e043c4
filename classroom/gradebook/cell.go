package gradebook

import (
	"cmp"
	"math"
	"time"

	"sparkler/classroom/assignment"
	"sparkler/classroom/submission"
)

// Tally is a student's points in one exercise or in several. A flag holds for
// several if it holds for any.
type Tally struct {
	// Points has two decimals in each exercise, so that totals add up as shown.
	Points float64
	// SoFar is what the exercises that are Graded or Missing are worth.
	SoFar float64
	// Graded says that there is a grade, which may be 0.
	Graded bool
	// Late says that the attempt that counts came after the student's due time.
	Late bool
	// Missing says that the due time has passed with no submission and no override.
	Missing bool
	// Waiting and Held say that a submission has no result yet, so the grade may change.
	Waiting, Held bool
	Overridden    bool
	// Unmarked says that an attempt waits for its mark, and Unreleased that the grade has a mark which the student cannot see.
	Unmarked, Unreleased bool
}

// Percent is the share of SoFar that was earned, or false while there is none.
func (t Tally) Percent() (float64, bool) {
	if t.SoFar == 0 {
		return 0, false
	}
	return percent(t.Points, t.SoFar), true
}

func (t *Tally) add(other Tally) {
	*t = Tally{
		Points: hundredths(t.Points + other.Points), SoFar: t.SoFar + other.SoFar,
		Graded: t.Graded || other.Graded, Late: t.Late || other.Late, Missing: t.Missing || other.Missing,
		Waiting: t.Waiting || other.Waiting, Held: t.Held || other.Held, Overridden: t.Overridden || other.Overridden,
		Unmarked: t.Unmarked || other.Unmarked, Unreleased: t.Unreleased || other.Unreleased,
	}
}

func hundredths(x float64) float64 { return math.Round(x*100) / 100 }

// percent rounds away the error of dividing, which would make 2.9 of 10 read as 28%.
func percent(part, whole float64) float64 { return math.Round(part/whole*1e8) / 1e6 }

// Cell is a student's standing in one exercise.
type Cell struct {
	Tally
	// Score is from 0 to 100: the override's, or else Earned's.
	Score float64
	// Earned is the attempt that counts. Its SubmissionID is 0 if none is graded.
	Earned assignment.Grade
	// ToMark is the attempt that staff mark, or 0 where they mark none.
	ToMark int64
}

// Shown is the attempt that stands for the student: the one that counts, or else the one that is to be marked, or 0.
func (c Cell) Shown() int64 { return cmp.Or(c.Earned.SubmissionID, c.ToMark) }

func (h handIn) attempt() assignment.Attempt {
	return assignment.Attempt{SubmissionID: h.id, At: time.UnixMilli(h.at), Score: h.score}
}

func (s *selection) cell(studentID int64, e assignment.Item, w work) Cell {
	var c Cell
	graded, handedIn := make([]assignment.Attempt, 0, 8), false
	terms := s.plan.Terms(studentID, e.ID)
	for _, h := range w.handIns {
		if terms.BeforeExam(time.UnixMilli(h.at)) {
			continue
		}
		handedIn = true
		switch h.status {
		case submission.Graded:
			graded = append(graded, h.attempt())
		case submission.Queued:
			c.Waiting = true
		case submission.Held:
			c.Held = true
		}
	}
	c.Earned, c.Graded = terms.Grade(graded)
	c.Score, c.Late = c.Earned.Score, c.Earned.LateDays > 0
	if terms.Marking.Counts() {
		c.ToMark, c.Unmarked = terms.ToMark(graded)
		c.Unreleased = c.Graded && terms.Marking.Held()
	}
	if w.override != nil {
		c.Unmarked, c.Unreleased = false, false
		c.Score, c.Graded, c.Overridden, c.Late = w.override.Score, true, true, false
	}
	if end := cmp.Or(terms.Due, terms.Closes); !c.Graded && !handedIn && s.open[e.ID] {
		c.Missing = !end.IsZero() && s.now.After(end)
	}
	if c.Graded || c.Missing {
		c.Points, c.SoFar = assignment.Earned(c.Score, e.Points), e.Points
	}
	return c
}

// Row is one student's line in the gradebook.
type Row struct {
	Student
	// Groups matches the View's.
	Groups []Subtotal
	Total  Tally
}

// Subtotal is a student's points in a group, and in each of its exercises.
type Subtotal struct {
	Tally
	Exercises []Tally
}

func (s *selection) row(student Student, line []work) Row {
	r := Row{Student: student, Groups: make([]Subtotal, len(s.Groups))}
	cells := make([]Tally, 0, len(line))
	for i, g := range s.Groups {
		first := len(cells)
		for _, e := range g.Exercises {
			c := s.cell(student.ID, e, line[len(cells)])
			cells = append(cells, c.Tally)
			r.Groups[i].add(c.Tally)
		}
		r.Groups[i].Exercises = cells[first:]
		r.Total.add(r.Groups[i].Tally)
	}
	return r
}
