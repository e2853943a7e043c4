package roster

import (
	"context"
	"time"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster/internal/query"
)

// Member is a person in a course, as one of its staff sees them.
type Member struct {
	account.Person
	Details
	// SignInName goes with the class code. It is empty for somebody who signs in another way.
	SignInName string
	Role       course.Role
	Sections   []Section
	Joined     time.Time
	Removed    bool
	// Protected says why the viewer cannot change how this person signs in. It is empty if they can.
	Protected string

	secret string
}

var errNoMember = classroom.Errorf(classroom.NotFound, "There is no such person in this course.")

// Member returns one member, removed or not, to the course's staff.
func (s *Store) Member(ctx context.Context, who account.Person, courseID, personID int64) (Member, error) {
	v, err := s.asStaff(ctx, who, courseID)
	if err != nil {
		return Member{}, err
	}
	return v.member(ctx, personID)
}

func (v view) member(ctx context.Context, personID int64) (Member, error) {
	members, err := v.members(ctx, personID)
	if err != nil {
		return Member{}, err
	}
	if personID == 0 || len(members) == 0 {
		return Member{}, errNoMember
	}
	return members[0], nil
}

// members returns one member, or for 0 everybody, oldest account first.
func (v view) members(ctx context.Context, personID int64) ([]Member, error) {
	rows, err := v.q.ListMembers(ctx, query.ListMembersParams{Viewer: v.who.ID, CourseID: v.course.ID, PersonID: personID})
	if err != nil {
		return nil, err
	}
	places, err := v.places(ctx, personID)
	members := make([]Member, len(rows))
	for i, row := range rows {
		members[i] = Member{
			Person: account.Person{ID: row.ID, Name: row.Name, Admin: row.Admin == 1},
			Details: Details{
				First: row.FirstName, Last: row.LastName, Login: row.Login, Email: row.Email, Number: row.StudentNumber, CanvasID: row.CanvasID,
			},
			SignInName: account.SignInName(row.Name, row.SignInName), Role: course.Role(row.Role), Sections: places[row.ID],
			Joined: time.UnixMilli(row.JoinedAt), Removed: row.RemovedAt.Valid, Protected: v.protection(row), secret: row.Secret,
		}
	}
	return members, err
}

// protection keeps staff out of accounts that can do more than they can.
func (v view) protection(row query.ListMembersRow) string {
	switch {
	case row.ID == v.who.ID:
		return ""
	case row.Admin == 1:
		return "This is an administrator's account, which only its owner can change."
	case v.who.Admin:
		return ""
	case row.StaffRoles > 0:
		return "This person is on a course's staff. Ask an administrator."
	case row.Elsewhere > 0:
		return "This person is also in a course that you do not instruct. Ask an administrator."
	}
	return ""
}

// studies reports whether the member is one of the course's present students.
func (m Member) studies() bool { return m.Role == course.Student && !m.Removed && !m.Admin }
