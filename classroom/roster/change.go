package roster

import (
	"context"
	"database/sql"

	"sparkler/classroom"
	"sparkler/classroom/account"
	"sparkler/classroom/course"
	"sparkler/classroom/roster/internal/query"
)

func (s *Store) changeMember(ctx context.Context, who account.Person, courseID, personID int64, change func(edit, Member) error) error {
	return s.instruct(ctx, who, courseID, func(e edit) error {
		m, err := e.member(ctx, personID)
		if err != nil {
			return err
		}
		return change(e, m)
	})
}

// changeStudent is changeMember, but lets an assistant change a student.
func (s *Store) changeStudent(ctx context.Context, who account.Person, courseID, personID int64, change func(edit, Member) error) error {
	return s.assist(ctx, who, courseID, func(e edit) error {
		m, err := e.member(ctx, personID)
		if err != nil {
			return err
		}
		if e.course.Role != course.Instructor && m.Role != course.Student {
			return classroom.Errorf(classroom.Forbidden, "Only the course's instructors can do this to one of the staff.")
		}
		return change(e, m)
	})
}

// Rename changes a member's name and the name that they sign in with.
func (s *Store) Rename(ctx context.Context, who account.Person, courseID, personID int64, name string) error {
	return s.changeStudent(ctx, who, courseID, personID, func(e edit, m Member) error {
		if m.Protected != "" {
			return classroom.Errorf(classroom.Forbidden, "You cannot change this name. %s", m.Protected)
		}
		name, err := account.CleanName(name)
		if err != nil || name == m.Name {
			return err
		}
		if err := e.enrolment.Rename(ctx, m.ID, name); err != nil {
			return err
		}
		return e.record(ctx, m.ID, "rename", "Renamed from “%s” to “%s”.", m.Name, name)
	})
}

// SetRole changes a member's role. Only instructors may, and one of them must remain.
func (s *Store) SetRole(ctx context.Context, who account.Person, courseID, personID int64, role course.Role) error {
	return s.changeMember(ctx, who, courseID, personID, func(e edit, m Member) error {
		switch {
		case role != course.Student && !role.Staff():
			return classroom.Errorf(classroom.Invalid, "Choose student, assistant or instructor.")
		case role == m.Role:
			return nil
		case m.Removed:
			return classroom.Errorf(classroom.Conflict, "Restore this person before you change their role.")
		}
		if err := e.stepDown(ctx, m); err != nil {
			return err
		}
		card, err := e.enrolment.UsesCard(ctx, m.ID)
		if err != nil {
			return err
		}
		if card && role == course.Instructor {
			return classroom.Errorf(classroom.Conflict, "This person still uses the password from a sign-in card, which an assistant may have seen. Have them change it first, or send them an invitation.")
		}
		if err := e.q.SetRole(ctx, query.SetRoleParams{CourseID: e.course.ID, PersonID: m.ID, Role: string(role)}); err != nil {
			return err
		}
		return e.record(ctx, m.ID, "role", "The role changed from %s to %s.", m.Role, role)
	})
}

// stepDown prepares for a member to lose their role.
func (e edit) stepDown(ctx context.Context, m Member) error {
	if m.Admin {
		return classroom.Errorf(classroom.Conflict, "An administrator instructs every course, and that cannot be changed here.")
	}
	if m.Role != course.Instructor {
		return nil
	}
	others, err := e.q.CountOtherInstructors(ctx, query.CountOtherInstructorsParams{CourseID: e.course.ID, PersonID: m.ID})
	if err != nil {
		return err
	}
	if others == 0 {
		return classroom.Errorf(classroom.Conflict, "A course must keep an instructor. Make somebody else one first.")
	}
	return e.q.DeleteInvitationsBy(ctx, query.DeleteInvitationsByParams{CourseID: e.course.ID, AuthorID: m.ID})
}

// Remove takes a member out of the course, and keeps their work.
func (s *Store) Remove(ctx context.Context, who account.Person, courseID, personID int64) error {
	return s.changeStudent(ctx, who, courseID, personID, func(e edit, m Member) error {
		if m.ID == who.ID {
			return classroom.Errorf(classroom.Conflict, "You cannot remove yourself. Ask another instructor.")
		}
		return e.remove(ctx, m)
	})
}

func (e edit) remove(ctx context.Context, m Member) error {
	if m.Removed {
		return nil
	}
	if err := e.stepDown(ctx, m); err != nil {
		return err
	}
	now := sql.NullInt64{Int64: e.db.Now().UnixMilli(), Valid: true}
	if err := e.q.SetRemoved(ctx, query.SetRemovedParams{CourseID: e.course.ID, PersonID: m.ID, RemovedAt: now}); err != nil {
		return err
	}
	courses, err := e.q.CountCourses(ctx, m.ID)
	if err == nil && courses == 0 {
		err = e.enrolment.SignOut(ctx, m.ID)
	}
	if err != nil {
		return err
	}
	return e.record(ctx, m.ID, "remove", "Removed from the course, with all work kept.")
}

// Restore undoes Remove: the member has their role, sections and password again.
func (s *Store) Restore(ctx context.Context, who account.Person, courseID, personID int64) error {
	return s.changeStudent(ctx, who, courseID, personID, func(e edit, m Member) error {
		if !m.Removed {
			return nil
		}
		if err := e.enrolment.CheckRoom(ctx, 1); err != nil {
			return err
		}
		if err := e.q.SetRemoved(ctx, query.SetRemovedParams{CourseID: e.course.ID, PersonID: m.ID}); err != nil {
			return err
		}
		return e.record(ctx, m.ID, "restore", "Restored to the course as %s.", m.Role)
	})
}
