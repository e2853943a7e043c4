package term

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/term/internal/query"
)

// The years in which a new term may start.
const firstYear, lastYear = 2000, 2100

// Original is what a copy of a course would take.
type Original struct {
	course.Course
	Exercises, Assignments, Sections int
	// First is the earliest of its dates, in its zone, or zero if it has none.
	First time.Time
	// Staff are the others who teach it.
	Staff []account.Person

	plan *assignment.Plan
}

// Next is what an instructor chooses for the new term.
type Next struct {
	Settings
	// FirstDate is the day, as 2027-01-31, to which Original.First moves. A course with no dates needs none.
	FirstDate string
	// Staff brings the other instructors and assistants along.
	Staff bool
}

// Preview is a copy that has not been made.
type Preview struct {
	Original Original
	Next
	// Days is how far every date moves.
	Days  int
	Moves []Move

	shift shift
}

// Move is the dates of an assignment, or of one section in it, each in its own course's zone.
type Move struct {
	Assignment string
	// Section is empty for the assignment's own dates.
	Section  string
	Old, New assignment.Dates
	// Skipped says that a clock change skips one of the times on its new day, which is therefore later.
	Skipped bool
}

// Original describes a course to an instructor who may copy it.
func (s *Store) Original(ctx context.Context, who account.Person, courseID int64) (o Original, err error) {
	if o.Course, err = s.courses.AsInstructor(ctx, who, courseID); err != nil {
		return Original{}, err
	}
	if o.plan, err = s.assignments.Plan(ctx, who, o.ID); err != nil {
		return Original{}, err
	}
	read := query.New(s.db)
	exercises, err := read.ListExercises(ctx, o.ID)
	if err != nil {
		return Original{}, err
	}
	sections, err := read.ListSections(ctx, o.ID)
	if err != nil {
		return Original{}, err
	}
	o.Exercises, o.Assignments, o.Sections = len(exercises), len(o.plan.Assignments), len(sections)
	for _, m := range o.moves() {
		for _, t := range []time.Time{m.Old.Opens, m.Old.Due, m.Old.Closes} {
			if !t.IsZero() && (o.First.IsZero() || t.Before(o.First)) {
				o.First = t
			}
		}
	}
	staff, err := read.ListStaff(ctx, query.ListStaffParams{CourseID: o.ID, ButID: who.ID})
	for _, row := range staff {
		o.Staff = append(o.Staff, account.Person{ID: row.ID, Name: row.Name})
	}
	return o, err
}

// moves lists the course's dates as they are.
func (o Original) moves() (moves []Move) {
	zone := o.Zone()
	local := func(d assignment.Dates) assignment.Dates {
		return assignment.Dates{Opens: d.Opens.In(zone), Due: d.Due.In(zone), Closes: d.Closes.In(zone)}
	}
	for _, a := range o.plan.Assignments {
		moves = append(moves, Move{Assignment: a.Title, Old: local(a.Dates)})
		for _, section := range a.Sections {
			moves = append(moves, Move{Assignment: a.Title, Section: section.Name, Old: local(section.Dates)})
		}
	}
	return moves
}

// Preview checks an instructor's choices for a copy, and works out its dates.
func (s *Store) Preview(ctx context.Context, who account.Person, courseID int64, next Next) (Preview, error) {
	original, err := s.Original(ctx, who, courseID)
	if err != nil {
		return Preview{}, err
	}
	if next.Settings, err = next.clean(); err != nil {
		return Preview{}, err
	}
	instructed, err := query.New(s.db).ListInstructed(ctx, who.ID)
	if err != nil {
		return Preview{}, err
	}
	if err := checkTitleFree(instructed, next.Title, 0); err != nil {
		return Preview{}, err
	}
	p := Preview{Original: original, Next: next, Moves: original.moves()}
	if !original.First.IsZero() {
		first, err := time.Parse(time.DateOnly, next.FirstDate)
		if err != nil || first.Year() < firstYear || first.Year() > lastYear {
			return Preview{}, classroom.Errorf(classroom.Invalid, "Choose the new first date: a day in the years %d to %d, written as 2027-01-31.", firstYear, lastYear)
		}
		p.Days = daysBetween(original.First, first)
	}
	zone, _ := findZone(next.TimeZone)
	p.shift = shift{from: original.Zone(), to: zone, days: p.Days}
	for i := range p.Moves {
		p.Moves[i].New, p.Moves[i].Skipped = p.shift.dates(p.Moves[i].Old)
	}
	return p, nil
}
