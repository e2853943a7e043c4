package sso

import (
	"context"
	"slices"

	"sparkler/classroom/account"
	"sparkler/classroom/audit"
	"sparkler/classroom/db"
	"sparkler/classroom/sso/internal/query"
)

const linkAdvice = "If it is you, sign in with your password or card, and link single sign-on on your account's page."

// candidate is a person to whom some roster gives the claims' address or login.
type candidate struct {
	account.Person
	courses []int64
	// barred says why the rosters' word is not enough for this account, if it is not.
	barred string
}

func listNamed(ctx context.Context, q *query.Queries, c Claims) (named []candidate, err error) {
	rows, err := q.ListNamed(ctx, query.ListNamedParams{Email: c.verifiedEmail(), Login: c.Login})
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		if len(named) == 0 || named[len(named)-1].ID != row.ID {
			links, err := q.CountLinks(ctx, query.CountLinksParams{PersonID: row.ID, Issuer: c.Issuer})
			if err != nil {
				return nil, err
			}
			next := candidate{Person: account.Person{ID: row.ID, Name: row.Name}}
			if links > 0 {
				next.barred = "The student with your address or login is linked to another account at the provider. " +
					"If it is you, ask your teacher for a new sign-in card, and change the link on your account's page."
			}
			named = append(named, next)
		}
		last := &named[len(named)-1]
		last.courses = append(last.courses, row.CourseID)
		switch {
		case row.Admin == 1 || row.Role != "student":
			last.barred = "Your address or login is that of a member of staff, whom single sign-on never finds by itself. " + linkAdvice
		case last.barred == "" && row.ByEmail == 0 && row.ByLogin == 0:
			// One course's instructor must not be able to give away a place in another's.
			last.barred = "The student with your address or login is also in a course whose class list does not have it. " + linkAdvice
		}
	}
	return named, nil
}

func inCourse(named []candidate, courseID int64) (n int) {
	for _, c := range named {
		if slices.Contains(c.courses, courseID) {
			n++
		}
	}
	return n
}

// attachable returns those candidates who can become one with somebody in the
// given courses, and why one of the others cannot.
func attachable(named []candidate, courses []int64) (free []candidate, barred string) {
	for _, c := range named {
		switch {
		case c.barred != "":
			barred = c.barred
		case slices.ContainsFunc(c.courses, func(id int64) bool { return inCourse(named, id) > 1 || slices.Contains(courses, id) }):
			barred = "Two students on one class list have your address or login. Ask your teacher to merge or correct them."
		default:
			free = append(free, c)
		}
	}
	return free, barred
}

// arrive gives who, or the first student whom the rosters name if who is nobody,
// the link and the other such students' courses, and signs them in.
func (s *Store) arrive(ctx context.Context, tx *db.Tx, who account.Person, c Claims) (Arrival, error) {
	q := query.New(tx)
	named, err := listNamed(ctx, q, c)
	if err != nil {
		return Arrival{}, err
	}
	courses, err := q.ListCourses(ctx, who.ID)
	if err != nil {
		return Arrival{}, err
	}
	free, barred := attachable(named, courses)
	first := who.ID == 0
	switch {
	case first && len(free) == 0:
		return Arrival{Unmatched: unmatched(c, barred)}, nil
	case first:
		who = free[0].Person
	case who.Admin:
		// An administrator instructs every course already.
		free = nil
	}
	for _, student := range free {
		if err := s.attach(ctx, tx, who, student); err != nil {
			return Arrival{}, err
		}
	}
	links, err := q.CountLinks(ctx, query.CountLinksParams{PersonID: who.ID, Issuer: c.Issuer})
	if err != nil {
		return Arrival{}, err
	}
	if err := s.saveLink(ctx, q, who, c); err != nil {
		return Arrival{}, err
	}

	// Whoever put the address on a roster may know that student's password, and
	// staff have seen any card. Neither may follow the owner into other courses,
	// nor make a link that the owner would not notice.
	var arrival Arrival
	enrolment := s.accounts.Enrolment(tx, 0)
	card, err := enrolment.UsesCard(ctx, who.ID)
	switch {
	case err != nil:
	case first || card && (len(free) > 0 || links == 0):
		arrival.PasswordVoided = true
		arrival.Session, err = s.accounts.ReplacePassword(ctx, tx, who, account.Secret{})
	default:
		arrival.Session, err = enrolment.SignIn(ctx, who)
	}
	return arrival, err
}

func (s *Store) attach(ctx context.Context, tx *db.Tx, who account.Person, student candidate) error {
	detail := "Signed in by single sign-on with the roster's address or login, which replaces the password."
	if student.ID != who.ID {
		detail += " The account is now the one that they have in another course."
		if err := unite(ctx, query.New(tx), who.ID, student.ID); err != nil {
			return err
		}
	}
	for _, courseID := range student.courses {
		event := audit.Event{CourseID: courseID, ActorID: who.ID, SubjectID: who.ID, Action: "sso", Detail: detail, At: s.db.Now()}
		if err := audit.Record(ctx, tx, event); err != nil {
			return err
		}
	}
	return nil
}

func unmatched(c Claims, barred string) string {
	switch {
	case barred != "":
		return barred
	case c.Email == "":
		return "The provider gave no e-mail address, so the class lists were not searched for one."
	case !c.EmailVerified:
		return "The provider has not verified your e-mail address, so the class lists were not searched for it."
	}
	return "No class list has your e-mail address."
}
