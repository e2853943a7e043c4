package lti

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/assignment"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

const (
	// practicePoints is what an exercise outside any assignment is out of.
	practicePoints = 100
	// syncAfterPick leaves the instructor time to save the activity, which makes its column.
	syncAfterPick = 5 * time.Minute
)

// Item is something that a link in an LMS can open.
type Item struct {
	Target
	Title string
	// Points is 0 for what gets no column.
	Points      float64
	Opens, Due  time.Time
	LatePenalty float64
	// Closed says that students cannot reach it as things stand.
	Closed bool
	// Parts are an assignment's exercises.
	Parts []Item

	exerciseID int64
}

// Menu is all that a course offers to link to.
type Menu struct {
	Launch
	Course                Item
	Assignments, Practice []Item

	plan *assignment.Plan
	in   query.LtiContext
}

func (m Menu) find(match func(Item) bool) (Item, bool) {
	all := slices.Concat([]Item{m.Course}, m.Assignments, m.Practice)
	for _, a := range m.Assignments {
		all = append(all, a.Parts...)
	}
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i], true
	}
	return Item{}, false
}

func (m Menu) itemOf(column query.LtiColumn) (Item, bool) {
	return m.find(func(i Item) bool {
		return i.exerciseID == column.ExerciseID.Int64 && i.AssignmentID == column.AssignmentID.Int64
	})
}

func (s *Store) menu(ctx context.Context, courseID int64) (m Menu, err error) {
	q := query.New(s.db)
	row, err := q.FindCourse(ctx, courseID)
	if err != nil {
		return m, err
	}
	m.Course = Item{Title: row.Title}
	if m.plan, err = s.assignments.WholePlan(ctx, course.Course{ID: row.ID, TimeZone: row.TimeZone}); err != nil {
		return m, err
	}
	assigned := map[int64]bool{}
	for _, a := range m.plan.Assignments {
		whole := Item{
			Target: Target{AssignmentID: a.ID}, Title: a.Title, Points: a.Points(),
			Opens: a.Opens, Due: a.Due, LatePenalty: a.LatePenalty, Closed: !a.Published,
		}
		for _, e := range a.Exercises {
			assigned[e.ID] = true
			whole.Parts = append(whole.Parts, Item{
				Target: Target{Slug: e.Slug}, Title: e.Title, Points: e.Points, exerciseID: e.ID,
				Opens: a.Opens, Due: a.Due, LatePenalty: a.LatePenalty, Closed: !a.Published || !e.Listed,
			})
		}
		m.Assignments = append(m.Assignments, whole)
	}
	rows, err := q.ListExercises(ctx, courseID)
	for _, e := range rows {
		if !assigned[e.ID] {
			m.Practice = append(m.Practice, Item{
				Target: Target{Slug: e.Slug}, Title: e.Title, Points: practicePoints, Closed: e.Listed == 0 || e.Practice == 0, exerciseID: e.ID,
			})
		}
	}
	return m, err
}

// Menu returns what the holder of an Arrival's Pick ticket can choose from.
func (s *Store) Menu(ctx context.Context, ticket string) (Menu, error) {
	q := query.New(s.db)
	var l Launch
	if err := s.read(ctx, q, picking, ticket, &l); err != nil {
		return Menu{}, err
	}
	in, err := q.FindContext(ctx, query.FindContextParams{PlatformID: l.PlatformID, RemoteID: l.ContextID})
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoContext
	}
	if err != nil {
		return Menu{}, err
	}
	m, err := s.menu(ctx, in.CourseID)
	m.Launch, m.in = l, in
	return m, err
}

// Pick returns the chosen items of a menu, and uses up its ticket.
func (s *Store) Pick(ctx context.Context, ticket string, targets []Target) (Launch, []Item, error) {
	m, err := s.Menu(ctx, ticket)
	if err != nil {
		return Launch{}, nil, err
	}
	if len(targets) == 0 || len(targets) > 1 && !m.Request.Multiple {
		return Launch{}, nil, classroom.Errorf(classroom.Invalid, "Choose an exercise or an assignment.")
	}
	items := make([]Item, len(targets))
	for i, target := range targets {
		var found bool
		if items[i], found = m.find(func(item Item) bool { return item.Target == target }); !found {
			return Launch{}, nil, classroom.Errorf(classroom.Invalid, "What you chose is no longer in the course. Choose again.")
		}
	}
	return m.Launch, items, s.db.Write(ctx, func(tx *db.Tx) error {
		q := query.New(tx)
		if err := s.redeem(ctx, q, picking, ticket, new(Launch)); err != nil {
			return err
		}
		return q.PlanSync(ctx, query.PlanSyncParams{ID: m.in.ID, At: s.now() + syncAfterPick.Milliseconds()})
	})
}

// Visit lets the holder of a Pick ticket into the course, in a window that does not share the frame's cookies.
func (s *Store) Visit(ctx context.Context, ticket string) (Arrival, error) {
	m, err := s.Menu(ctx, ticket)
	if err != nil {
		return Arrival{}, err
	}
	m.Request, m.Target = nil, Target{}
	return s.Arrive(ctx, m.Launch)
}
