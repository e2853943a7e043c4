package roster

import (
	"context"
	"database/sql"
	"errors"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster/internal/query"
)

// Offer is what an invitation's holder is told.
type Offer struct {
	CourseTitle string
	Role        course.Role
}

// Welcome is what a new member of staff needs to sign in again.
type Welcome struct {
	account.Admission
	Offer
	Code string
}

// Offer returns what the invitation with the token is for.
func (s *Store) Offer(ctx context.Context, token string) (Offer, error) {
	row, err := s.findInvitation(ctx, query.New(s.db), token)
	return Offer{row.Title, course.Role(row.Role)}, err
}

func (s *Store) findInvitation(ctx context.Context, q *query.Queries, token string) (query.FindInvitationRow, error) {
	row, err := q.FindInvitation(ctx, query.FindInvitationParams{TokenHash: account.HashToken(token), Now: s.db.Now().UnixMilli()})
	if errors.Is(err, sql.ErrNoRows) {
		err = classroom.Errorf(classroom.Forbidden, "This invitation has been used, has expired or was withdrawn. Ask the instructor for a new one.")
	}
	return row, err
}

// Accept uses up an invitation. It adds who to the course's staff, or for the
// zero Person a new account with the name and password in c.
func (s *Store) Accept(ctx context.Context, who account.Person, token string, c account.Credentials) (Welcome, error) {
	invitation, err := s.findInvitation(ctx, query.New(s.db), token)
	if err != nil {
		return Welcome{}, err
	}
	var secret account.Secret
	if who.ID == 0 {
		secret, err = s.accounts.ChosenPassword(ctx, c)
	} else {
		secret, err = s.accounts.OwnPassword(ctx, who, c)
	}
	if err != nil {
		return Welcome{}, err
	}
	role := course.Role(invitation.Role)
	welcome := Welcome{Offer: Offer{invitation.Title, role}, Code: invitation.Code}
	author := view{who: account.Person{ID: invitation.AuthorID}, course: course.Course{ID: invitation.CourseID}}
	err = s.write(ctx, author, func(e edit) error {
		// Only this check, on the one writer, decides a race.
		if _, err = s.findInvitation(ctx, e.q, token); err != nil {
			return err
		}
		if _, err = e.q.DeleteInvitation(ctx, query.DeleteInvitationParams{ID: invitation.ID, CourseID: e.course.ID}); err != nil {
			return err
		}
		if who.ID == 0 {
			welcome.Admission, err = e.addStaff(ctx, c.Name, role, secret)
			who = welcome.Session.Person
		} else {
			welcome.Admission, err = e.promote(ctx, who, role, secret)
		}
		if err != nil {
			return err
		}
		return e.record(ctx, who.ID, "role", "Became an %s by invitation.", role)
	})
	return welcome, err
}

func (e edit) addStaff(ctx context.Context, name string, role course.Role, secret account.Secret) (account.Admission, error) {
	if err := e.enrolment.CheckRoom(ctx, 1); err != nil {
		return account.Admission{}, err
	}
	who, signInName, err := e.enrolment.Add(ctx, name, string(role), secret)
	if err != nil {
		return account.Admission{}, err
	}
	if signInName != who.Name {
		return account.Admission{}, classroom.Errorf(classroom.Conflict, "Somebody in this course already has that name. If it is you, sign in first. If not, add an initial to your name.")
	}
	session, err := e.enrolment.SignIn(ctx, who)
	return account.Admission{CourseID: e.course.ID, SignInName: signInName, Session: session}, err
}

// promote refuses somebody who would gain nothing, so that an author who tries their own link does not spend it.
func (e edit) promote(ctx context.Context, who account.Person, role course.Role, secret account.Secret) (account.Admission, error) {
	m, err := e.member(ctx, who.ID)
	if err != nil && !errors.Is(err, errNoMember) {
		return account.Admission{}, err
	}
	if who.Admin || !m.Removed && (m.Role == role || m.Role == course.Instructor) {
		return account.Admission{}, classroom.Errorf(classroom.Conflict, "You are on this course's staff already. The invitation is still good for somebody else.")
	}
	admission, err := e.enrolment.Enter(ctx, who, string(role), secret)
	if err != nil {
		return account.Admission{}, err
	}
	return admission, e.q.SetRole(ctx, query.SetRoleParams{CourseID: e.course.ID, PersonID: who.ID, Role: string(role)})
}
