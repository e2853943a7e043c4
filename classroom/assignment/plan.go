package assignment

import (
	"context"
	"time"

	"sparkler/classroom/account"
	"sparkler/classroom/assignment/internal/query"
	"sparkler/classroom/course"
)

// Plan is a course's assignments with all that makes one student's terms differ from another's.
type Plan struct {
	// Assignments are in order of their due times, those with none last.
	Assignments []Assignment

	zone       *time.Location
	byExercise map[int64]*Assignment
	// dates holds those that a student has from their sections.
	dates      map[place]Dates
	extensions map[place]Extension
	exams      examPlan
	// marking is by exercise id.
	marking map[int64]*Marking
}

// place is one person in one assignment.
type place struct{ assignmentID, personID int64 }

// Extension gives one student more time or attempts in an assignment. It never takes any away.
type Extension struct {
	PersonID int64
	// Due and Closes are zero where they stay as they are. A due time past the
	// closing time moves that along.
	Due, Closes   time.Time
	ExtraAttempts int
	Reason        string
}

// Plan returns every assignment of a course, published or not, to its staff.
func (s *Store) Plan(ctx context.Context, who account.Person, courseID int64) (*Plan, error) {
	in, err := s.courses.AsStaff(ctx, who, courseID)
	if err != nil {
		return nil, err
	}
	return load(ctx, query.New(s.db), scope{course: in})
}

// Terms returns a student's terms in an exercise: those of practice if it is in no assignment.
func (p *Plan) Terms(personID, exerciseID int64) Terms {
	var t Terms
	if a, assigned := p.byExercise[exerciseID]; assigned {
		t = p.TermsIn(personID, a)
	}
	t.Marking = p.marking[exerciseID]
	return t
}

// TermsIn returns a student's terms in one of the plan's assignments.
func (p *Plan) TermsIn(personID int64, a *Assignment) Terms {
	dates, own := p.dates[place{a.ID, personID}]
	if !own {
		dates = a.Dates
	}
	t := a.terms(dates, p.zone)
	if extension, ok := p.extensions[place{a.ID, personID}]; ok {
		t = t.extend(extension)
	}
	if a.Exam != nil {
		t = p.exams.apply(t, a, personID)
	}
	return t
}

func (a *Assignment) terms(d Dates, zone *time.Location) Terms {
	return Terms{
		AssignmentID: a.ID, Opens: d.Opens, Due: d.Due, Closes: d.Closes, Zone: zone,
		LatePenalty: a.LatePenalty, MaxAttempts: a.MaxAttempts, Counts: a.Counts,
		ShowHidden: a.ShowHidden, ShowSolutions: a.ShowSolutions,
	}
}

func (t Terms) extend(e Extension) Terms {
	t.Extended = true
	t.Due = postpone(t.Due, e.Due)
	t.Closes = postpone(postpone(t.Closes, e.Closes), e.Due)
	if t.MaxAttempts > 0 {
		t.MaxAttempts += e.ExtraAttempts
	}
	return t
}

// scope narrows a plan to one assignment or one person. Zero is all of them.
type scope struct {
	course                 course.Course
	assignmentID, personID int64
}

func load(ctx context.Context, read *query.Queries, in scope) (*Plan, error) {
	rows, err := read.ListAssignments(ctx, query.ListAssignmentsParams{CourseID: in.course.ID, Only: in.assignmentID})
	if err != nil {
		return nil, err
	}
	p := &Plan{
		Assignments: make([]Assignment, len(rows)),
		byExercise:  map[int64]*Assignment{}, dates: map[place]Dates{}, extensions: map[place]Extension{},
	}
	if in.assignmentID == 0 {
		if p.marking, err = loadMarking(ctx, read, query.ListMarkedParams{CourseID: in.course.ID}, in.personID); err != nil {
			return nil, err
		}
	}
	if len(rows) == 0 {
		return p, nil
	}
	p.zone = in.course.Zone()
	// The reads share no snapshot, so a later one may name an assignment that is not here.
	index := map[int64]int{}
	for i, row := range rows {
		index[row.ID] = i
		p.Assignments[i] = Assignment{ID: row.ID, CourseID: row.CourseID, Title: row.Title, Published: row.Published == 1, Rules: Rules{
			Dates:       Dates{fromMillis(row.OpensAt), fromMillis(row.DueAt), fromMillis(row.ClosesAt)},
			LatePenalty: row.LatePenalty, MaxAttempts: int(row.MaxAttempts), Counts: Counts(row.Counts),
			ShowHidden: Release(row.ShowHidden), ShowSolutions: Release(row.ShowSolutions),
		}}
	}
	if err := p.loadItems(ctx, read, in, index); err != nil {
		return nil, err
	}
	if err := p.loadSections(ctx, read, in, index); err != nil {
		return nil, err
	}
	if err := p.loadExams(ctx, read, in, index); err != nil {
		return nil, err
	}
	extensions, err := read.ListExtensions(ctx, query.ListExtensionsParams{CourseID: in.course.ID, Only: in.assignmentID, PersonID: in.personID})
	for _, row := range extensions {
		p.extensions[place{row.AssignmentID, row.PersonID}] = Extension{
			PersonID: row.PersonID, Due: fromMillis(row.DueAt), Closes: fromMillis(row.ClosesAt),
			ExtraAttempts: int(row.ExtraAttempts), Reason: row.Reason,
		}
	}
	return p, err
}

func (p *Plan) loadItems(ctx context.Context, read *query.Queries, in scope, index map[int64]int) error {
	rows, err := read.ListItems(ctx, query.ListItemsParams{CourseID: in.course.ID, Only: in.assignmentID})
	for _, row := range rows {
		if i, ok := index[row.AssignmentID]; ok {
			p.byExercise[row.ID] = &p.Assignments[i]
			p.Assignments[i].Exercises = append(p.Assignments[i].Exercises, Item{
				Entry:  course.Entry{ID: row.ID, CourseID: in.course.ID, Slug: row.Slug, Title: row.Title, Language: row.Language},
				Points: row.Points, Listed: row.Listed == 1,
			})
		}
	}
	return err
}

func (p *Plan) loadSections(ctx context.Context, read *query.Queries, in scope, index map[int64]int) error {
	rows, err := read.ListSectionDates(ctx, query.ListSectionDatesParams{CourseID: in.course.ID, Only: in.assignmentID})
	if err != nil || len(rows) == 0 {
		return err
	}
	members, err := read.ListSectionMembers(ctx, query.ListSectionMembersParams{CourseID: in.course.ID, PersonID: in.personID})
	people := map[int64][]int64{}
	for _, member := range members {
		people[member.SectionID] = append(people[member.SectionID], member.PersonID)
	}
	for _, row := range rows {
		i, ok := index[row.AssignmentID]
		if !ok {
			continue
		}
		a := &p.Assignments[i]
		own := Dates{fromMillis(row.OpensAt), fromMillis(row.DueAt), fromMillis(row.ClosesAt)}
		a.Sections = append(a.Sections, SectionDates{SectionID: row.SectionID, Name: row.Name, Dates: own})
		for _, person := range people[row.SectionID] {
			dates := own.over(a.Dates)
			if other, ok := p.dates[place{a.ID, person}]; ok {
				dates = dates.widest(other)
			}
			p.dates[place{a.ID, person}] = dates
		}
	}
	return err
}
