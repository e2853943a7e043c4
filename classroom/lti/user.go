package lti

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/db"
	"sparkler/classroom/lti/internal/query"
)

const maxDetail = 254

// User is somebody as a platform describes them in one of its courses. Only Subject is sure to be there.
type User struct {
	Subject                          string
	Name, First, Last, Email, Number string
	// Role is empty for somebody who has none in the course.
	Role course.Role
}

func (u User) name() string {
	for _, name := range []string{u.Name, u.First + " " + u.Last, u.Email, "LMS user " + u.Subject} {
		if name, err := account.CleanName(oneLine(name, account.MaxName)); err == nil {
			return name
		}
	}
	return "LMS user"
}

// enrolment applies a platform's word to one of its courses, within a write.
type enrolment struct {
	*Store
	tx *db.Tx
	q  *query.Queries
	in query.LtiContext
}

func (s *Store) enrolment(tx *db.Tx, in query.LtiContext) enrolment {
	return enrolment{s, tx, query.New(tx), in}
}

func (e enrolment) member(ctx context.Context, personID int64) (query.FindMemberRow, error) {
	return e.q.FindMember(ctx, query.FindMemberParams{CourseID: e.in.CourseID, PersonID: personID})
}

// opens reports whether the platform's word for a subject opens a person's account.
func (e enrolment) opens(ctx context.Context, subject string, personID int64) (bool, error) {
	n, err := e.q.CountOpenings(ctx, query.CountOpeningsParams{PlatformID: e.in.PlatformID, Subject: subject, PersonID: personID})
	return n > 0, err
}

// link returns u's tie to a person in the course, and whether it is new.
func (e enrolment) link(ctx context.Context, u User) (query.LtiUser, bool, error) {
	user, err := e.q.FindUser(ctx, query.FindUserParams{ContextID: e.in.ID, Subject: u.Subject})
	if !errors.Is(err, sql.ErrNoRows) {
		return user, false, err
	}
	personID, err := e.place(ctx, u)
	if err != nil {
		return user, false, err
	}
	user, err = e.q.CreateUser(ctx, query.CreateUserParams{ContextID: e.in.ID, Subject: u.Subject, PersonID: personID, Role: string(u.Role)})
	return user, true, err
}

// place finds the member whom u is, or makes one.
func (e enrolment) place(ctx context.Context, u User) (int64, error) {
	known, err := e.q.ListKnown(ctx, query.ListKnownParams{Subject: u.Subject, PlatformID: e.in.PlatformID, ContextID: e.in.ID})
	if err != nil {
		return 0, err
	}
	var joiner int64
	for _, k := range known {
		member, err := e.member(ctx, k.PersonID)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			opens, err := e.opens(ctx, u.Subject, k.PersonID)
			if err != nil {
				return 0, err
			}
			if opens {
				joiner = cmp.Or(joiner, k.PersonID)
			}
		case err != nil:
			return 0, err
		// A merge in another course can give a student's account a subject, which must not carry over to this one.
		case k.CourseID == e.in.CourseID, u.Role.Staff() && course.Role(member.Role).Staff():
			return k.PersonID, nil
		}
	}
	if u.Role == course.Student {
		listed, err := e.q.ListOnRoster(ctx, query.ListOnRosterParams{CourseID: e.in.CourseID, Email: u.Email, Number: u.Number})
		if err != nil {
			return 0, err
		}
		if len(listed) == 1 {
			return listed[0], e.record(ctx, e.tx, e.in.CourseID, 0, listed[0], "Matched to a user of the LMS by the roster's address or number.")
		}
	}
	return e.add(ctx, u, joiner)
}

// add makes a member of an existing person, or of a new one for 0.
func (e enrolment) add(ctx context.Context, u User, personID int64) (int64, error) {
	members := e.accounts.Enrolment(e.tx, e.in.CourseID)
	err := members.CheckRoom(ctx, 1)
	switch {
	case err != nil:
	case personID == 0:
		var who account.Person
		who, _, err = members.Add(ctx, u.name(), string(u.Role), account.Secret{})
		personID = who.ID
	default:
		if err = e.reclaim(ctx, personID); err == nil {
			err = e.q.AddMember(ctx, query.AddMemberParams{CourseID: e.in.CourseID, PersonID: personID, Role: string(u.Role), Now: e.now()})
		}
	}
	if err != nil {
		return 0, err
	}
	details := query.SetDetailsParams{
		CourseID: e.in.CourseID, PersonID: personID, FirstName: oneLine(u.First, maxDetail), LastName: oneLine(u.Last, maxDetail),
		Email: oneLine(u.Email, maxDetail), StudentNumber: oneLine(u.Number, maxDetail),
	}
	// No two members have the same address or number.
	others, err := e.q.ListDetailsLike(ctx, query.ListDetailsLikeParams{CourseID: e.in.CourseID, Email: details.Email, Number: details.StudentNumber})
	if err != nil {
		return 0, err
	}
	for _, other := range others {
		if strings.EqualFold(other.Email, details.Email) {
			details.Email = ""
		}
		if other.StudentNumber == details.StudentNumber {
			details.StudentNumber = ""
		}
	}
	return personID, e.q.SetDetails(ctx, details)
}

// reclaim comes before an account gains a course, or a student's a role. The staff of its courses may
// know its password or have chosen its single sign-on, even if it is one of the staff by now.
func (e enrolment) reclaim(ctx context.Context, personID int64) error {
	ways, err := e.q.CountOtherWaysIn(ctx, personID)
	if err != nil || ways == 0 {
		return err
	}
	// The session that this starts is handed to nobody.
	if _, err := e.accounts.ReplacePassword(ctx, e.tx, account.Person{ID: personID}, account.Secret{}); err != nil {
		return err
	}
	members := e.accounts.Enrolment(e.tx, e.in.CourseID)
	return errors.Join(members.Reclaim(ctx, personID), members.SignOut(ctx, personID))
}

// follow takes over what has changed in the LMS since it last spoke of a user: that they are
// back, or their role. What staff have changed here stands until then.
func (e enrolment) follow(ctx context.Context, user query.LtiUser, role course.Role) error {
	if user.Dropped == 0 && user.Role == string(role) {
		return nil
	}
	member, err := e.member(ctx, user.PersonID)
	if err != nil {
		return err
	}
	changed := query.UpdateMemberParams{CourseID: e.in.CourseID, PersonID: user.PersonID, Role: member.Role, RemovedAt: member.RemovedAt}
	if user.Dropped == 1 && member.RemovedAt.Valid {
		changed.RemovedAt = sql.NullInt64{}
		if err := e.record(ctx, e.tx, e.in.CourseID, 0, user.PersonID, "Restored, since they are in the LMS's course again."); err != nil {
			return err
		}
	}
	heard := query.UpdateUserParams{ID: user.ID, Role: string(role)}
	if user.Role != string(role) && member.Role != string(role) {
		opens, err := e.opens(ctx, user.Subject, user.PersonID)
		if err == nil && opens && member.Role == string(course.Student) {
			err = e.reclaim(ctx, user.PersonID)
		}
		if err == nil && (opens || !role.Staff() || member.Role == string(course.Instructor)) {
			changed.Role = string(role)
			err = e.record(ctx, e.tx, e.in.CourseID, 0, user.PersonID, fmt.Sprintf("The LMS changed the role from %s to %s.", member.Role, role))
		} else {
			// The promotion stays news, for a launch that opens the account.
			heard.Role = user.Role
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(e.q.UpdateMember(ctx, changed), e.q.UpdateUser(ctx, heard))
}

// enrol takes in a student of the roster, and reports whether they are new or back.
// Staff whom a sync removed come back by a launch alone, since that tells their role.
func (e enrolment) enrol(ctx context.Context, u User) (bool, error) {
	user, added, err := e.link(ctx, u)
	if err != nil || user.Dropped == 0 {
		return added, err
	}
	member, err := e.member(ctx, user.PersonID)
	if err != nil || course.Role(member.Role).Staff() && member.RemovedAt.Valid {
		return false, err
	}
	return true, e.follow(ctx, user, course.Role(user.Role))
}

// drop notes that somebody has left the LMS's course, and removes them unless they
// are in another that leads here, or are the last instructor.
func (e enrolment) drop(ctx context.Context, user query.LtiUser) (removed bool, err error) {
	member, err := e.member(ctx, user.PersonID)
	if err != nil || user.Dropped == 1 || member.RemovedAt.Valid {
		return false, err
	}
	if member.Role == string(course.Instructor) {
		others, err := e.q.CountOtherInstructors(ctx, query.CountOtherInstructorsParams{CourseID: e.in.CourseID, PersonID: user.PersonID})
		if err != nil || others == 0 {
			return false, err
		}
	}
	if err := e.q.UpdateUser(ctx, query.UpdateUserParams{ID: user.ID, Role: user.Role, Dropped: 1}); err != nil {
		return false, err
	}
	places, err := e.q.CountPlaces(ctx, query.CountPlacesParams{PersonID: user.PersonID, CourseID: e.in.CourseID})
	if err != nil || places > 0 {
		return false, err
	}
	return true, errors.Join(
		e.q.UpdateMember(ctx, query.UpdateMemberParams{CourseID: e.in.CourseID, PersonID: user.PersonID, Role: member.Role, RemovedAt: optional(e.now())}),
		e.record(ctx, e.tx, e.in.CourseID, 0, user.PersonID, "Removed, since the LMS no longer lists them. Their work is kept."),
	)
}
