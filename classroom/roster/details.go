package roster

import (
	"context"
	"fmt"
	"strings"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/roster/internal/query"
)

// MaxDetail is the most characters in each of Details.
const MaxDetail = 254

// Details are what a roster says of a member. Any may be empty.
type Details struct {
	First, Last  string
	Login, Email string
	// Number is the school's id for them.
	Number   string
	CanvasID string
}

// field is one of Details.
type field struct {
	label string
	of    func(*Details) *string
	// signsIn says that single sign-on finds a member by it.
	signsIn bool
}

var (
	canvasField = field{"Canvas id", func(d *Details) *string { return &d.CanvasID }, false}
	numberField = field{"student number", func(d *Details) *string { return &d.Number }, false}
	loginField  = field{"login", func(d *Details) *string { return &d.Login }, true}
	emailField  = field{"e-mail address", func(d *Details) *string { return &d.Email }, true}

	// keyFields tell members apart, the surest first.
	keyFields = []field{canvasField, numberField, loginField, emailField}
	fields    = append([]field{
		{"first name", func(d *Details) *string { return &d.First }, false},
		{"last name", func(d *Details) *string { return &d.Last }, false},
	}, keyFields...)
)

// key is the field's value as it is compared.
func (f field) key(d Details) string { return strings.ToLower(*f.of(&d)) }

func (d Details) clean() (_ Details, err error) {
	for _, f := range fields {
		if *f.of(&d), err = cleanText(*f.of(&d), "The "+f.label, MaxDetail); err != nil {
			return Details{}, err
		}
	}
	return d, nil
}

// changesTo describes each difference in a sentence.
func (d Details) changesTo(next Details) (changes []string) {
	for _, f := range fields {
		switch was, now := *f.of(&d), *f.of(&next); {
		case was == now:
		case was == "":
			changes = append(changes, fmt.Sprintf("The %s is set to %s.", f.label, now))
		case now == "":
			changes = append(changes, fmt.Sprintf("The %s %s is cleared.", f.label, was))
		default:
			changes = append(changes, fmt.Sprintf("The %s changes from %s to %s.", f.label, was, now))
		}
	}
	return changes
}

// SetDetails replaces what the roster says of a member. Only instructors may.
func (s *Store) SetDetails(ctx context.Context, who account.Person, courseID, personID int64, d Details) error {
	return s.changeMember(ctx, who, courseID, personID, func(e edit, m Member) error {
		d, err := d.clean()
		if err != nil || d == m.Details {
			return err
		}
		members, err := e.members(ctx, 0)
		if err != nil {
			return err
		}
		for _, f := range keyFields {
			key := f.key(d)
			if key == "" || key == f.key(m.Details) {
				continue
			}
			if f.signsIn && m.Protected != "" {
				return classroom.Errorf(classroom.Forbidden, "You cannot change the %s, since single sign-on goes by it. %s", f.label, m.Protected)
			}
			for _, other := range members {
				if f.key(other.Details) == key {
					return classroom.Errorf(classroom.Conflict, "%s already has the %s %s.", other.Name, f.label, *f.of(&d))
				}
			}
		}
		if err := e.setDetails(ctx, m.ID, d); err != nil {
			return err
		}
		return e.record(ctx, m.ID, "details", "%s", strings.Join(m.changesTo(d), " "))
	})
}

func (e edit) setDetails(ctx context.Context, personID int64, d Details) error {
	return e.q.SetDetails(ctx, query.SetDetailsParams{
		CourseID: e.course.ID, PersonID: personID,
		FirstName: d.First, LastName: d.Last, Login: d.Login, Email: d.Email, StudentNumber: d.Number, CanvasID: d.CanvasID,
	})
}
