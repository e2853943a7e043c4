package gradebook

import (
	"cmp"
	"context"
	"slices"

	"sparkler/classroom/account"
)

// PageSize is the most students in a Table.
const PageSize = 50

// By is what a table is sorted by.
type By string

// The orders. Any other sorts by name.
const (
	ByName       By = "name"
	ByLastName   By = "last"
	ByTotal      By = "total"
	ByPercent    By = "percent"
	ByAssignment By = "assignment"
	ByExercise   By = "exercise"
)

// Order sorts a table. Students with equal points stay in order of name.
type Order struct {
	By By
	// ID is the assignment's or the exercise's. One that is not in the table sorts by name.
	ID         int64
	Descending bool
}

// Table is one page of the gradebook.
type Table struct {
	View
	Rows []Row
	// Page counts from 1 to Pages.
	Page, Pages int
}

// Table returns a page of the gradebook, or the nearest that there is. In order
// of name it reads the work of that page's students alone.
func (b *Book) Table(ctx context.Context, who account.Person, f Filter, order Order, page int) (Table, error) {
	s, err := b.pick(ctx, who, f, 0)
	if err != nil {
		return Table{}, err
	}
	if err := s.sort(ctx, order); err != nil {
		return Table{}, err
	}
	t := Table{View: s.View, Pages: max(1, (s.Matched+PageSize-1)/PageSize)}
	t.Page = min(max(page, 1), t.Pages)
	shown := s.students[(t.Page-1)*PageSize : min(t.Page*PageSize, s.Matched)]
	err = s.eachStudent(ctx, shown, func(student Student, line []work) error {
		t.Rows = append(t.Rows, s.row(student, line))
		return nil
	})
	return t, err
}

func (s *selection) sort(ctx context.Context, order Order) error {
	key := s.sortKey(order)
	if key == nil {
		if order.By == ByLastName {
			sortByText(s.students, byLastName)
		}
		if order.Descending {
			slices.Reverse(s.students)
		}
		return nil
	}
	keys := make(map[int64]float64, len(s.students))
	err := s.eachStudent(ctx, s.students, func(student Student, line []work) error {
		keys[student.ID] = key(s.row(student, line))
		return nil
	})
	slices.SortStableFunc(s.students, func(a, b Student) int {
		if order.Descending {
			a, b = b, a
		}
		return cmp.Compare(keys[a.ID], keys[b.ID])
	})
	return err
}

// sortKey returns nil for an order that needs no grades.
func (s *selection) sortKey(order Order) func(Row) float64 {
	// No grade sorts below a grade of 0.
	points := func(t Tally) float64 {
		if !t.Graded {
			return -1
		}
		return t.Points
	}
	switch order.By {
	case ByTotal:
		return func(r Row) float64 { return points(r.Total) }
	case ByPercent:
		return func(r Row) float64 {
			if share, ok := r.Total.Percent(); ok {
				return share
			}
			return -1
		}
	}
	for i, g := range s.Groups {
		if order.By == ByAssignment && g.AssignmentID == order.ID {
			return func(r Row) float64 { return points(r.Groups[i].Tally) }
		}
		for j, e := range g.Exercises {
			if order.By == ByExercise && e.ID == order.ID {
				return func(r Row) float64 { return points(r.Groups[i].Exercises[j]) }
			}
		}
	}
	return nil
}
