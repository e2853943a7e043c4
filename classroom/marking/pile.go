package marking

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment"
	"sparkler/classroom/marking/internal/query"
)

// Pile is all the work that there is to mark in an exercise.
type Pile struct {
	Exercise
	// Scripts are in order of their labels.
	Scripts []Script
	// Markers are the course's staff.
	Markers []Marker
	// Requests are the second looks that wait for an answer, oldest first.
	Requests []Request
	// Ungraded counts the students whose submissions all still lack their tests' result.
	Ungraded int
	// Uses counts the marks that have each item, by its id.
	Uses  map[int64]int
	Saved []Saved
	// absent are the students with no script.
	absent []int64
}

// Script is one student's work to mark.
type Script struct {
	// SubmissionID is the attempt that is to be marked.
	SubmissionID int64
	// Label is the student's name, or their alias while marking is anonymous.
	Label string
	// Marked says that this attempt has its mark, and Again that only another one has.
	Marked, Again bool
	Points        float64
	MarkedBy      string
	// MarkerID and Marker are whom it was given to: 0 and empty for anybody.
	MarkerID   int64
	Marker     string
	Overridden bool

	personID, authorID int64
}

// Marker is one of the staff, with how they stand.
type Marker struct {
	ID   int64
	Name string
	// Left counts the unmarked scripts that were given to them, and Marked those that they marked.
	Left, Marked int
	// Mean is of the points that they gave.
	Mean float64
}

// Marked counts the scripts that have their mark.
func (p Pile) Marked() (n int) {
	for _, s := range p.Scripts {
		if s.Marked {
			n++
		}
	}
	return n
}

// LeftFor counts the unmarked scripts that are a marker's own or anybody's.
func (p Pile) LeftFor(markerID int64) (n int) {
	for _, s := range p.Scripts {
		if !s.Marked && (s.MarkerID == markerID || s.MarkerID == 0) {
			n++
		}
	}
	return n
}

// alias tells students apart and says nothing of who they are.
func (r *Rubric) alias(personID int64) string {
	sum := sha256.Sum256(fmt.Append(nil, r.salt, personID))
	return fmt.Sprintf("Student %X", sum[:3])
}

func (e Exercise) label(personID int64, name string) string {
	if e.Rubric != nil && e.Rubric.Anonymous {
		return e.Rubric.alias(personID)
	}
	return name
}

// Piles returns to staff the course's exercises that are marked, and the others that could be.
func (s *Store) Piles(ctx context.Context, who account.Person, courseID int64) (piles []Pile, others []Exercise, err error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, nil, err
	}
	all, err := listExercises(ctx, query.New(s.db), in, query.ListExercisesParams{Every: 1})
	if err != nil {
		return nil, nil, err
	}
	plan, err := s.assignments.Plan(ctx, who, in.ID)
	if err != nil {
		return nil, nil, err
	}
	for _, e := range all {
		if e.Rubric != nil || e.Untested && e.listed {
			pile, err := s.gather(ctx, who, e, plan)
			if err != nil {
				return nil, nil, err
			}
			piles = append(piles, pile)
		} else if e.listed {
			others = append(others, e)
		}
	}
	return piles, others, nil
}

// Pile returns an exercise's pile to staff. With no rubric, only an exercise with no tests has scripts.
func (s *Store) Pile(ctx context.Context, who account.Person, p Place) (Pile, error) {
	in, err := s.courses.AsStaff(ctx, who, p.CourseID)
	if err != nil {
		return Pile{}, err
	}
	q := query.New(s.db)
	e, err := findExercise(ctx, q, in, p.Slug)
	if err != nil {
		return Pile{}, err
	}
	plan, err := s.assignments.Plan(ctx, who, in.ID)
	if err != nil {
		return Pile{}, err
	}
	pile, err := s.gather(ctx, who, e, plan)
	if err != nil {
		return Pile{}, err
	}
	uses, err := q.CountUses(ctx, e.ID)
	if err != nil {
		return Pile{}, err
	}
	pile.Uses = map[int64]int{}
	for _, row := range uses {
		pile.Uses[row.ItemID] = int(row.Uses)
	}
	pile.Saved, err = listSaved(ctx, q, e.ID)
	return pile, err
}

func (s *Store) gather(ctx context.Context, who account.Person, e Exercise, plan *assignment.Plan) (Pile, error) {
	q, p := query.New(s.db), Pile{Exercise: e}
	students, err := q.ListStudents(ctx, query.ListStudentsParams{ExerciseID: e.ID, CourseID: e.CourseID})
	if err != nil {
		return p, err
	}
	attempts, marks, err := readWork(ctx, q, e.ID)
	if err != nil {
		return p, err
	}
	labels := map[int64]string{}
	for _, student := range students {
		labels[student.ID] = e.label(student.ID, student.Name)
		theirs, submitted := attempts[student.ID]
		id, _ := plan.Terms(student.ID, e.ID).ToMark(theirs)
		if id == 0 {
			if p.absent = append(p.absent, student.ID); submitted && len(theirs) == 0 {
				p.Ungraded++
			}
			continue
		}
		mark, marked := marks[id]
		p.Scripts = append(p.Scripts, Script{
			SubmissionID: id, Label: labels[student.ID], Marked: marked, Points: mark.Points, MarkedBy: mark.AuthorName.String,
			Again:    !marked && slices.ContainsFunc(theirs, func(a assignment.Attempt) bool { return marks[a.SubmissionID].SubmissionID != 0 }),
			MarkerID: student.MarkerID.Int64, Overridden: student.Override.Valid, personID: student.ID, authorID: mark.AuthorID.Int64,
		})
	}
	if e.Rubric != nil && e.Rubric.Anonymous {
		slices.SortFunc(p.Scripts, func(a, b Script) int { return cmp.Compare(a.Label, b.Label) })
	}
	requests, err := listRequests(ctx, q, e.ID, 0)
	if err != nil {
		return p, err
	}
	for _, r := range requests {
		if r.Label = labels[r.personID]; r.Open() && r.Label != "" {
			p.Requests = append(p.Requests, r)
		}
	}
	staff, err := q.ListStaff(ctx, query.ListStaffParams{CourseID: e.CourseID, Viewer: who.ID, ExerciseID: e.ID})
	p.tally(staff)
	return p, err
}

// readWork returns the graded attempts of all who have submitted, by person, and the marks by submission.
func readWork(ctx context.Context, q *query.Queries, exerciseID int64) (map[int64][]assignment.Attempt, map[int64]query.ListMarksRow, error) {
	rows, err := q.ListAttempts(ctx, exerciseID)
	if err != nil {
		return nil, nil, err
	}
	attempts := map[int64][]assignment.Attempt{}
	for _, row := range rows {
		theirs := attempts[row.PersonID]
		if row.Score.Valid {
			theirs = append(theirs, assignment.Attempt{SubmissionID: row.ID, At: time.UnixMilli(row.SubmittedAt), Score: row.Score.Float64})
		}
		attempts[row.PersonID] = theirs
	}
	listed, err := q.ListMarks(ctx, exerciseID)
	marks := make(map[int64]query.ListMarksRow, len(listed))
	for _, row := range listed {
		marks[row.SubmissionID] = row
	}
	return attempts, marks, err
}

// tally fills in the markers. What was given to somebody who has left the staff is anybody's.
func (p *Pile) tally(staff []query.ListStaffRow) {
	p.Markers = make([]Marker, len(staff))
	byID := map[int64]*Marker{}
	for i, row := range staff {
		p.Markers[i] = Marker{ID: row.ID, Name: row.Name}
		byID[row.ID] = &p.Markers[i]
	}
	for i := range p.Scripts {
		s := &p.Scripts[i]
		if m := byID[s.MarkerID]; m == nil {
			s.MarkerID = 0
		} else if s.Marker = m.Name; !s.Marked {
			m.Left++
		}
		if m := byID[s.authorID]; m != nil {
			m.Marked++
			m.Mean += (s.Points - m.Mean) / float64(m.Marked)
		}
	}
}
